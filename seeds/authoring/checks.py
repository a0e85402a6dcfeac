"""Write checks with records and Python values. Each function gives the plain document that is stored."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any, Literal, cast

from django.db.models import Model
from pydantic import JsonValue

from deskgym.spec import checks as spec
from graders import rows
from graders.values import PHONE

Wants = Mapping[str, Sequence[Mapping[str, Any]]]
Moment = spec.Check | spec.Happening


def Created(
    name: str, model: str, /, *, free: Sequence[str] = (), spare: Wants | None = None, **values: Any
) -> spec.Created:
    """A keyword is a lookup, or a relation with a list of all and only its rows."""
    return spec.Created(name=name, model=model, free=list(free), **_split(model, values, spare))


def Changed(
    name: str, record: Model, /, *, free: Sequence[str] = (), spare: Wants | None = None, **values: Any
) -> spec.Changed:
    label = record._meta.label
    return spec.Changed(name=name, model=label, pk=record.pk, free=list(free), **_split(label, values, spare))


def Deleted(name: str, record: Model, /) -> spec.Deleted:
    return spec.Deleted(name=name, model=record._meta.label, pk=record.pk)


def State(name: str, model: str, /, *, count: int, **where: Any) -> spec.State:
    return spec.State(name=name, model=model, where=stored(where), count=count)


def Visited(name: str, page: Model | str, /) -> spec.Visited:
    return spec.Visited(name=name, path=page if isinstance(page, str) else cast(Any, page).get_absolute_url())


def Happening(model: str, /, field: str | None = None, **where: Any) -> spec.Happening:
    return spec.Happening(model=model, where=stored(where), field=field)


def Before(name: str, first: Moment, then: Moment, /) -> spec.Before:
    return spec.Before(name=name, first=_named(first), then=_named(then))


def Deadline(
    name: str, what: Moment, /, *, by: datetime | None = None, not_before: datetime | None = None
) -> spec.Deadline:
    return spec.Deadline(name=name, what=_named(what), by=by, not_before=not_before)


def Each(name: str, records: Iterable[Model], /, **values: Any) -> spec.AnyOf:
    """All of these records are changed so. The closed world sees to it that no other is."""
    return AllOf(name, *(Changed(f"{name}: {record}", record, **values) for record in records))


def AllOf(name: str, /, *checks: spec.Check) -> spec.AnyOf:
    return AnyOf(name, checks)


def AnyOf(name: str, /, *options: spec.Check | Sequence[spec.Check]) -> spec.AnyOf:
    return spec.AnyOf(name=name, options=[list(o) if isinstance(o, Sequence) else [o] for o in options])


def Answer(
    name: str,
    value: Decimal | int | date | str | Model | Collection[str | Model] | None,
    /,
    *,
    currency: str | None = None,
    aliases: Mapping[str, Sequence[str]] | None = None,
) -> spec.Answer:
    """The value's type is the answer's. A currency makes it money, and an empty set is "none"."""
    sort: Literal["money", "number", "date", "name", "set", "none"]
    key: str | list[str] | None
    if isinstance(value, Decimal | int):
        sort, key = "money" if currency else "number", f"{Decimal(value):f}"
    elif isinstance(value, date):
        sort, key = "date", value.isoformat()
    elif isinstance(value, str | Model):
        sort, key = "name", str(value)
    else:
        sort, key = ("set", sorted(map(str, value))) if value else ("none", None)
    spellings = {right: list(others) for right, others in (aliases or {}).items()}
    return spec.Answer(name=name, type=sort, value=key, currency=currency, aliases=spellings)


def MayCreate(model: str, /, *, limit: int = 1, spare: Wants | None = None, **where: Any) -> spec.Allowed:
    split = _split(model, where, spare)
    return spec.Allowed(model=model, change="created", where=split.pop("values"), limit=limit, **split)


def MayChange(record: Model, /, *fields: str, **where: Any) -> spec.Allowed:
    """The named fields may change, as long as the record ends up matching `where`."""
    lookups = stored({"pk": record.pk, **where})
    return spec.Allowed(model=record._meta.label, change="changed", where=lookups, fields=list(fields))


def MayDelete(record: Model, /) -> spec.Allowed:
    return spec.Allowed(model=record._meta.label, change="deleted", where={"pk": record.pk})


def fact(value: Any) -> JsonValue:
    """A value as `mentions` and `omits` take it. A tuple means any one of its members."""
    match value:
        case tuple():
            return {"any": [fact(option) for option in value]}
        case datetime():
            raise TypeError("State a moment as two facts, a date and a time, in the reader's zone.")
        case date():
            return {"date": value.isoformat()}
        case time():
            return {"time": value.isoformat("minutes")}
        case Decimal():
            return {"money": f"{value:f}"}
        case int():
            return {"number": str(value)}
        case str() if value.startswith("+") and PHONE.fullmatch(value):
            return {"phone": value}
        case dict():
            return value
        case _:
            return str(value)


def stored(lookups: Mapping[str, Any]) -> spec.Lookups:
    return {
        name: [fact(item) for item in value] if name.endswith(("__mentions", "__omits")) else _plain(value)
        for name, value in lookups.items()
    }


def _named(moment: Moment) -> str | spec.Happening:
    return moment if isinstance(moment, spec.Happening) else moment.name


def _plain(value: Any) -> JsonValue:
    match value:
        case Model():
            return int(value.pk)
        case date() | time():
            return value.isoformat()
        case Decimal():
            return f"{value:f}"
        case str():
            return str(value)
        case set() | frozenset():
            return sorted(map(_plain, value), key=str)
        case list() | tuple():
            return [_plain(item) for item in value]
        case _:
            plain: JsonValue = value
            return plain


def _split(label: str, given: Mapping[str, Any], spare: Wants | None) -> dict[str, Any]:
    try:
        relations = rows.parts_of(label)
    except (LookupError, ValueError):
        # Validation names the nearest model, and the check that asked for this one.
        relations = {}
    return {
        "values": stored({name: value for name, value in given.items() if name not in relations}),
        "parts": {
            name: [stored(want) for want in wants] for name, wants in given.items() if name in relations
        },
        "spare_parts": {name: [stored(want) for want in wants] for name, wants in (spare or {}).items()},
    }
