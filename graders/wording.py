"""Rows, fields and changes in the words that the workplace's pages use."""

import json
from collections.abc import Iterable
from datetime import datetime
from decimal import Decimal
from typing import Any

from django.core.exceptions import ObjectDoesNotExist, ValidationError
from django.db import models
from django.utils import timezone
from django.utils.text import Truncator, capfirst

from graders import rows
from graders.netting import NetChange
from graders.rows import Key

_RELATIONS = {
    "gt": "more than",
    "gte": "at least",
    "lt": "less than",
    "lte": "at most",
    "in": "one of",
    "among": "one of",
    "range": "between",
}


def kind(label: str) -> str:
    return str(capfirst(rows.model_of(label)._meta.verbose_name))


def field(label: str, name: str) -> str:
    known = rows.fields_of(label).get(name)
    return str(known.verbose_name) if known else name.replace("__", "'s ").replace("_", " ")


def record(key: Key) -> str:
    found = rows.model_of(key[0])._base_manager.filter(pk=key[1]).first()
    return f"{kind(key[0])}{_title(found)}"


def row(change: NetChange) -> str:
    fields = rows.fields_of(change.model)
    stand_in = rows.model_of(change.model)(
        pk=change.pk, **{fields[n].attname: v for n, v in change.values.items()}
    )
    whole = f" of {record(change.whole)}" if change.whole else ""
    return f"{kind(change.model)}{_title(stand_in)}{whole}"


def value(label: str, name: str, given: Any) -> str:
    known = rows.fields_of(label).get(name)
    if given is None or given == "":
        return "empty"
    if known and isinstance(known.related_model, type):
        return _title(known.related_model._base_manager.filter(pk=given).first()).strip() or "another record"
    if known and not isinstance(known, models.JSONField):
        try:
            given = known.to_python(given)
        except ValidationError:
            return _quoted(given)
        if labelled := dict(known.flatchoices).get(given):
            return str(labelled)
    if isinstance(given, bool):
        return "yes" if given else "no"
    if isinstance(given, datetime):
        return f"{timezone.localtime(given):%Y-%m-%d %H:%M %Z}"
    if isinstance(given, Decimal):
        return f"{given.normalize():,f}"
    return _quoted(given) if isinstance(given, str) else Truncator(str(given)).chars(80)


def change(change: NetChange, names: Iterable[str] | None = None) -> str:
    """The whole change, or just the named fields of it."""
    if names is None and change.op != "changed":
        return f"{row(change)} {change.op}"
    moves = []
    for name in change.fields if names is None else names:
        old, new = (value(change.model, name, side) for side in change.fields[name])
        moves.append(f"{field(change.model, name)} {old} → {new}")
    return f"{row(change)}: {'; '.join(moves)}"


def wanted(label: str, lookup: str, expected: Any) -> str:
    """What a lookup asks of its field, as it would follow "should"."""
    name, _, test = lookup.rpartition("__")
    if test in ("mentions", "omits"):
        return f"{'mention' if test == 'mentions' else 'not mention'} {', '.join(map(fact, expected))}"
    if test in _RELATIONS:
        options = expected if isinstance(expected, list) else [expected]
        joint = " and " if test == "range" else ", "
        return f"be {_RELATIONS[test]} {joint.join(value(label, name, option) for option in options)}"
    if test == "within":
        spans = [" to ".join(value(label, name, end) for end in span) for span in expected]
        return f"be within {', '.join(spans[:4])}{' and others' if spans[4:] else ''}"
    if lookup == "occurrences":
        return f"be at {', '.join(value(label, 'start', moment) for moment in expected)}"
    if isinstance(expected, dict) and "plus_minutes" in expected:
        return f"be {expected['plus_minutes']} minutes after its {field(label, expected['field'])}"
    if test == "isnull":
        return "be empty" if expected else "be filled in"
    return f"be {value(label, name if test in ('same', 'digits') else lookup, expected)}"


def fact(stated: Any) -> str:
    if isinstance(stated, str):
        return _quoted(stated)
    ((sort, given),) = stated.items()
    return " or ".join(map(fact, given)) if sort == "any" else str(given)


def _title(found: models.Model | None) -> str:
    if found is None or type(found).__str__ is models.Model.__str__:
        return ""
    try:
        return f" {_quoted(str(found))}"
    except ObjectDoesNotExist:
        return ""


def _quoted(text: Any) -> str:
    return json.dumps(Truncator(" ".join(str(text).split())).chars(80), ensure_ascii=False)
