"""A list's conditions. Each is written `field:operator:value` in URLs and in saved views."""

from dataclasses import dataclass
from datetime import date
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.db.models import Q

from apps.workplace import access, clock, fields, formats
from apps.workplace.models import Staff
from apps.workplace.objects import periods
from apps.workplace.objects.attributes import NUMERIC, WORDY, Attribute, plain
from apps.workplace.objects.cells import prepared
from apps.workplace.objects.declaration import OBJECTS, ObjectType
from apps.workplace.objects.forms import form_field

MAX_CONDITIONS = 10

_EMPTINESS = {"empty": "is empty", "filled": "is not empty"}
_EQUALITY = {"is": "is", "not": "is not"}
_WORDS = {"has": "contains", "lacks": "does not contain", "starts": "starts with", **_EQUALITY}
_AMOUNTS = {"gte": "is at least", "gt": "is more than", "lte": "is at most", "lt": "is less than"}
_DATES = {"during": "is within", "is": "is on", "lt": "is before", "gt": "is after"}
_OPERATORS: dict[str, dict[str, str]] = {
    **dict.fromkeys(WORDY, _WORDS | _EMPTINESS),
    **dict.fromkeys(NUMERIC, _AMOUNTS | _EQUALITY | _EMPTINESS),
    **dict.fromkeys(
        ("date", "moment"), _DATES | {"lte": "is on or before", "gte": "is on or after"} | _EMPTINESS
    ),
    "time": {"is": "is", "lt": "is before", "gt": "is after"},
    "choice": _EQUALITY | {"in": "is one of", "out": "is none of"} | _EMPTINESS,
    "link": _EQUALITY | {"has": "contains"} | _EMPTINESS,
    "flag": {"is": "is"},
}
_OPPOSITES = {"not": "is", "lacks": "has", "out": "in", "filled": "empty"}
_LOOKUPS = {"has": "icontains", "starts": "istartswith", "is": "exact"}


def operators(attribute: Attribute) -> dict[str, str]:
    found = _OPERATORS[attribute.kind]
    unsearchable = attribute.kind == "link" and attribute.target not in OBJECTS
    return {key: text for key, text in found.items() if not (unsearchable and key == "has")}


def value_field(user: Staff, attribute: Attribute, operator: str) -> forms.Field | None:
    """The input for a condition's value, which also reads that value from a URL."""
    choices = list(attribute.choices.items())
    if operator in _EMPTINESS:
        return None
    if operator == "during":
        return forms.ChoiceField(choices=periods.PERIODS.items(), initial="this_month")
    if operator in ("in", "out"):
        return forms.MultipleChoiceField(choices=choices, widget=forms.CheckboxSelectMultiple)
    if attribute.kind in ("choice", "flag"):
        return forms.ChoiceField(choices=choices or [("yes", "Yes"), ("no", "No")])
    if attribute.kind in WORDY or operator == "has":
        return forms.CharField(max_length=200)
    if attribute.numeric:
        return fields.AmountField(max_digits=18)
    field = form_field(user, attribute)
    if isinstance(field, fields.LookupField):
        # Someone who has left can no longer be given a record, but their records can be looked for.
        field.queryset = access.visible(user, attribute.target)
        field.widget.source += "?every=1"
    return field


@dataclass(frozen=True)
class Condition:
    attribute: Attribute
    operator: str
    value: Any = None

    @classmethod
    def read(cls, user: Staff, kind: ObjectType, written: str) -> "Condition":
        name, operator, text, *_ = [*written.split(":", 2), "", ""]
        attribute = next(iter(kind.shown(user, [name])), None)
        if attribute is None or operator not in operators(attribute):
            raise ValidationError("There is no such field or operator.")
        field = value_field(user, attribute, operator)
        given = text.split("|") if operator in ("in", "out") else text
        return cls(attribute, operator, field.clean(given) if field else None)

    def __str__(self) -> str:
        value = "|".join(self.value) if isinstance(self.value, list) else plain(self.value)
        return f"{self.attribute.name}:{self.operator}:{value}"

    @property
    def predicate(self) -> str:
        """The condition in words, after the field's label."""
        attribute, value = self.attribute, self.value
        if self.operator == "during":
            return f"is {periods.PERIODS[value].lower()}"
        if isinstance(value, list):
            value = ", ".join(attribute.choices[each] for each in value)
        elif attribute.kind == "flag":
            value = value.capitalize()
        elif isinstance(value, date):
            value = formats.day(value)
        else:
            value = formats.number(value) if attribute.kind == "money" and value else attribute.write(value)
        return f"{operators(attribute)[self.operator]} {value}".strip()

    def query(self, user: Staff) -> Q:
        operator = _OPPOSITES.get(self.operator, self.operator)
        return ~self._test(user, operator) if self.operator in _OPPOSITES else self._test(user, operator)

    def _test(self, user: Staff, operator: str) -> Q:
        name, kind, value = self.attribute.lookup, self.attribute.kind, self.value
        if operator == "empty":
            return Q((f"{name}__isnull", True)) | (Q((name, "")) if kind in (*WORDY, "choice") else Q())
        if kind == "link" and operator == "has":
            target = OBJECTS[self.attribute.target]
            rows = prepared(target, access.visible(user, target.model), [])
            return Q((f"{name}__in", rows.filter(Q((f"{target.title.lookup}__icontains", value)))))
        if kind == "moment":
            name += "__date"
        if operator == "during":
            return Q((f"{name}__range", periods.span(value, clock.today())))
        lookup = "iexact" if kind in WORDY and operator == "is" else _LOOKUPS.get(operator, operator)
        return Q((f"{name}__{lookup}", value == "yes" if kind == "flag" else value))
