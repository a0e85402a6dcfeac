"""ORM lookups that compare text as a reader would. They replace `contains`, which lets 120 pass for 12.

`name__same="acme ltd"` ignores case, accents and spacing, as `name__among=[...]` does for any of several.
`phone__digits="..."` compares digits alone.
`body__mentions=[...]` needs every fact, and `body__omits=[...]` none. A fact is a phrase of whole words,
`{"money": "1200"}`, `{"number": "12"}`, `{"date": "2026-10-21"}`, `{"time": "14:30"}`,
`{"phone": "555 0142"}` or `{"any": [...]}`.
`start__within=[[from, to], ...]` holds for a moment inside any of the spans.
"""

import json
import re
from collections.abc import Callable
from datetime import date, time
from decimal import Decimal, InvalidOperation
from typing import Any

from django.db.backends.signals import connection_created
from django.db.models import CharField, DateTimeField, Lookup, TextField
from django.db.models.lookups import Range
from django.dispatch import receiver

from graders import values

SPARE_VALUES = {"money": 6, "number": 6, "date": 3, "time": 3, "phone": 2}
"""How many other values of a kind a text may hold. Past that it is guessing, and states nothing."""


def check_fact(fact: Any) -> None:
    """Raise a `ValueError` unless this is a fact."""
    if isinstance(fact, str) and values.words(fact):
        return
    try:
        ((kind, value),) = fact.items()
        if kind == "any" and isinstance(value, list) and value:
            for option in value:
                check_fact(option)
        else:
            _PARSERS[kind](value)
    except (AttributeError, KeyError, TypeError, ValueError, InvalidOperation):
        raise ValueError(f"{fact!r} is no phrase, money, number, date, time, phone or any.") from None


def states(text: str, fact: Any) -> bool:
    if isinstance(fact, str):
        return values.has_phrase(text, fact)
    ((kind, value),) = fact.items()
    if kind == "any":
        return any(states(text, option) for option in value)
    wanted, found = _PARSERS[kind](value), _found(text, kind)
    return any(day.fits(wanted) for day in found) if kind == "date" else wanted in found


def _found(text: str, kind: str) -> set[Any]:
    if kind == "phone":
        return values.phones(text)
    reading = values.read(text)
    if kind in ("date", "time"):
        return set(reading.days if kind == "date" else reading.times)
    return {amount.value for amount in reading.amounts}


def _mentions(text: str, facts: list[Any]) -> bool:
    kinds = [kind for fact in facts if isinstance(fact, dict) for kind in fact if kind in SPARE_VALUES]
    guessing = any(len(_found(text, kind)) > len(kinds) + SPARE_VALUES[kind] for kind in kinds)
    return not guessing and all(states(text, fact) for fact in facts)


_PARSERS: dict[str, Callable[[str], Any]] = {
    "money": Decimal,
    "number": Decimal,
    "date": date.fromisoformat,
    "time": time.fromisoformat,
    "phone": lambda number: min(values.phones(number)),
}
_TESTS: dict[str, Callable[[str, Any], bool]] = {
    "same": lambda text, wanted: values.fold(text) == values.fold(wanted),
    "among": lambda text, wanted: values.fold(text) in map(values.fold, wanted),
    "digits": lambda text, wanted: re.sub(r"\D", "", text) == re.sub(r"\D", "", wanted),
    "mentions": _mentions,
    "omits": lambda text, facts: not any(states(text, fact) for fact in facts),
}


class _Reads(Lookup):
    prepare_rhs = False

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, tuple[Any, ...]]:
        column, params = self.process_lhs(compiler, connection)
        if (
            self.lookup_name == "mentions"
            and str(getattr(self.lhs, "target", "")) == "inbox.Message.body_text"
        ):
            # A new mail may state a fact in its subject. A reply's subject is someone else's.
            table = compiler.quote_name_unless_alias(self.lhs.alias)
            column = f"iif({table}.parent_id IS NULL, {table}.subject, '') || ' ; ' || {column}"
        return f"reads_as({column}, %s, %s)", (*params, self.lookup_name, json.dumps(self.rhs))


@DateTimeField.register_lookup
class _Within(Lookup):
    lookup_name = "within"
    prepare_rhs = False

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, tuple[Any, ...]]:
        spans = [compiler.compile(Range(self.lhs, span)) for span in self.rhs]
        return f"({' OR '.join(sql for sql, _ in spans)})", tuple(
            value for _, values in spans for value in values
        )


for _name in _TESTS:
    for _field in (CharField, TextField):
        _field.register_lookup(type(_name, (_Reads,), {"lookup_name": _name}))


@receiver(connection_created)
def _teach_sqlite(connection: Any, **details: Any) -> None:
    if connection.vendor == "sqlite":
        connection.connection.create_function(
            "reads_as", 3, lambda text, test, wanted: _TESTS[test](text or "", json.loads(wanted))
        )
