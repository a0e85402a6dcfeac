"""One condition on one field, as a form shows it and as a check's lookups hold it."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from django import forms
from django.core.exceptions import FieldDoesNotExist, ValidationError
from django.db import models
from django.utils.text import capfirst

from apps.studio.authoring import facts, sentences
from apps.studio.authoring.forms import inputs
from apps.studio.authoring.forms.inputs import Column, Shaped
from apps.workplace import clock, fields
from apps.workplace.objects.declaration import OBJECTS
from deskgym.spec.checks import Lookups
from graders import rows, wording
from seeds.authoring.checks import stored

_SHOWN_AS = {"same": "exact", "digits": "exact", "among": "in", "gte": "range", "lte": "range"}
_TESTS = {
    "exact": "Exactly",
    "in": "Any of",
    "range": "In a range",
    "after": "A set time after the start",
    "mentions": "Mentions",
    "omits": "Does not mention",
    "filled": "Filled in",
    "empty": "Empty",
}
_MAX_MINUTES = 366 * 24 * 60
_FACTS = "One on each line. Amounts and dates count in any spelling. Write a | b for either."


@dataclass(frozen=True)
class Condition:
    path: str
    test: str = "exact"
    value: Any = None
    """For a range: its two ends, either of which may be None."""

    @classmethod
    def of(cls, lookup: str, value: Any) -> "Condition":
        path, test = sentences.split(lookup)
        if test == "isnull" or (test in ("", "gt") and value in ("", None)):
            return cls(path, "empty" if value is True or not test else "filled")
        if isinstance(value, dict) and value.get("field") == "start" and not test:
            return cls(path, "after", value.get("plus_minutes"))
        ends = {"gte": [value, None], "lte": [None, value]}
        return cls(path, _SHOWN_AS.get(test, test or "exact"), ends.get(test, value))


def column_at(label: str, path: str) -> Column | None:
    """None where a form can't say what it should hold."""
    found: Any = None
    model: Any = rows.model_of(label)
    for name in path.split("__"):
        try:
            found = model._meta.get_field(name)
        except (FieldDoesNotExist, AttributeError):
            return None
        model = found.related_model
    plain = isinstance(found, models.Field) and not isinstance(found, models.JSONField | models.BinaryField)
    return found if plain else None


def askable(label: str) -> list[tuple[str, str]]:
    names = (name for name in rows.judged_fields(label) if column_at(label, name) and "_html" not in name)
    return sorted(
        ((name, capfirst(sentences.subject(label, name))) for name in names), key=lambda each: each[1]
    )


def ask(form: Shaped, column: Column, was: Condition, also: dict[str, str] | None = None) -> str:
    """Add the picklist of tests, and the inputs of the one that is picked."""
    form.initial = {"test": was.test, **form.initial}
    test = form.choose(
        "test", "It must be", ({t: _TESTS[t] for t in _tests_for(column)} | (also or {})).items()
    )
    given = was.value if isinstance(was.value, list) else [] if was.value is None else [was.value]
    name, work = _name(was.path, test), form.work
    if test in ("mentions", "omits"):
        form.fields[name] = inputs.LinesField(
            label="Facts", help_text=_FACTS, initial=[*map(facts.as_line, given)]
        )
        return test
    shown = [_shown(column, each) for each in given if was.test not in ("mentions", "omits", "after")]
    if test == "after":
        minutes = was.value if was.test == test else None
        form.fields[name] = fields.WholeNumberField(
            label="Minutes", min_value=1, max_value=_MAX_MINUTES, initial=minutes
        )
    elif test == "exact" and inputs.is_link(column):
        form.fields[name] = _any_record(form, next(iter(shown), None))
    elif test == "exact":
        form.fields[name] = inputs.one_of(work, column, label="Value", initial=next(iter(shown), None))
    elif test == "in":
        form.fields[name] = inputs.several_of(work, column, label="Values", initial=[*filter(None, shown)])
    elif test == "range":
        ends = shown or [None]
        form.fields[name] = inputs.one_of(work, column, label="From", initial=ends[0], required=False)
        form.fields[f"{name}-to"] = inputs.one_of(work, column, label="To", initial=ends[-1], required=False)
    return test


def lookups(form: Shaped, column: Column, path: str) -> Lookups:
    """What the valid form asks of the field at `path`."""
    test, text = form.cleaned_data["test"], inputs.is_text(column)
    name = _name(path, test)
    value = form.cleaned_data.get(name)
    if test in ("mentions", "omits"):
        return {f"{path}__{test}": [facts.of_line(line, clock.today()) for line in value or []]}
    if test == "after":
        return {path: {"field": "start", "plus_minutes": value}}
    if test == "range":
        return stored(_between(path, value, form.cleaned_data[f"{name}-to"]))
    if test == "in":
        return stored({f"{path}__{'among' if text else 'in'}": value})
    if test == "exact":
        return {f"{path}__{facts.test_of_text(column.name)}": value} if text else stored({path: value})
    if text:
        return {path: ""} if test == "empty" else {f"{path}__gt": ""}
    return {f"{path}__isnull": test == "empty"}


def _any_record(form: Shaped, id: int | None) -> forms.Field:
    linked = sentences.key_of_record(id)
    form.initial = {"linked": linked[0] if linked else "", **form.initial}
    labels = sorted((model._meta.label for model in OBJECTS), key=wording.kind)
    label = form.choose("linked", "Kind of linked record", [(each, wording.kind(each)) for each in labels])
    return inputs.record(form.work, label, label="Value", initial=id if linked == (label, id) else None)


def _between(path: str, low: Any, high: Any) -> dict[str, Any]:
    if low is None and high is None:
        raise ValidationError("Give at least one end of the range.")
    if low is None or high is None:
        return {f"{path}__lte": high} if low is None else {f"{path}__gte": low}
    if low > high:
        raise ValidationError("The range ends before it begins.")
    return {f"{path}__range": [low, high]}


def _tests_for(column: Column) -> list[str]:
    if inputs.is_text(column):
        return ["exact", "in", "mentions", "omits", "filled", "empty"]
    if isinstance(column, models.BooleanField):
        return ["exact"]
    if inputs.is_link(column):
        return ["exact", *(["filled", "empty"] * column.null)]
    several = ["after"] * (column.name == "end") if isinstance(column, models.DateTimeField) else ["in"]
    return ["exact", *several, *(["range"] * inputs.is_ordered(column)), *(["filled", "empty"] * column.null)]


def _name(path: str, test: str) -> str:
    """What was typed for one test is not carried over to another."""
    return f"{path}-{test}"


def _shown(column: Column, value: Any) -> Any:
    with suppress(forms.ValidationError, TypeError):
        return column.to_python(value)
    return None


def fits(column: Column, was: Condition) -> bool:
    """Whether the form can show this condition. A family in code can ask for more than it offers."""
    return was.test in _tests_for(column) and not isinstance(was.value, dict)
