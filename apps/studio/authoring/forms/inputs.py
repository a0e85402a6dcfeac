"""Inputs for any field of the workplace, and a form that grows with the choices made in it."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.db import models
from django.http import QueryDict
from django.utils import timezone
from django.utils.html import format_html
from django.utils.safestring import SafeString

from apps.studio.authoring import sentences
from apps.studio.authoring.drafts import Work
from apps.workplace import fields, widgets
from graders.matching import live

MAX_LINES = 50
Column = models.Field


class Shaped(fields.Form):
    """A picklist made by `choose` sends the form with a `step`, and it is drawn again, unchecked."""

    def __init__(
        self, posted: QueryDict | None, work: Work, initial: Mapping[str, Any] | None = None
    ) -> None:
        self.work = work
        redrawn = posted is not None and "step" in posted
        kept = {**(initial or {}), **(posted.dict() if posted else {})}
        super().__init__(None if redrawn else posted, initial=kept)

    def choose(self, name: str, label: str, choices: Iterable[tuple[str, str]]) -> str:
        known = dict(choices)
        if self.initial.get(name) not in known:
            self.initial = {**self.initial, name: next(iter(known))}
        widget = forms.Select({"data-redraw": True})
        self.fields[name] = forms.ChoiceField(label=label, choices=known, widget=widget)
        return str(self.initial[name])


class MomentInput(forms.Widget):
    def value_from_datadict(self, data: Any, files: Any, name: str) -> tuple[str, str]:
        return data.get(name, "").strip(), data.get(f"{name}-time", "").strip()

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        if isinstance(value, datetime):
            local = timezone.localtime(value)
            value = local.date(), local.time()
        day, time = value if isinstance(value, tuple) else (value, "")
        return format_html(
            '<div class="row">{}{}</div>',
            widgets.DateInput().render(name, day, attrs),
            widgets.TimeInput().render(
                f"{name}-time", time, {"id": f"{attrs['id']}-time", "aria-label": "Time"}
            ),
        )


class MomentField(forms.Field):
    """A day and a time, in the persona's zone."""

    widget = MomentInput

    def to_python(self, value: Any) -> datetime | None:
        if not any(value):
            return None
        day, time = fields.DateField().to_python(value[0]), fields.TimeField().to_python(value[1])
        if day is None or time is None:
            raise ValidationError("Give both a day and a time.")
        return timezone.make_aware(datetime.combine(day, time))


class LinesField(forms.CharField):
    """Several values, one on each line."""

    def __init__(self, each: forms.Field | None = None, **kwargs: Any) -> None:
        super().__init__(widget=forms.Textarea({"rows": 3}), **kwargs)
        self.each = each or forms.CharField(max_length=500)

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(map(str, value)) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[Any]:
        lines = [line for line in super().clean(value).splitlines() if line.strip()]
        if lines[MAX_LINES:]:
            raise ValidationError(f"Give {MAX_LINES} lines at most.")
        return [self.each.clean(line) for line in lines]


def text(rows: int, **options: Any) -> forms.CharField:
    return forms.CharField(widget=forms.Textarea({"rows": rows}), **options)


def record(work: Work, label: str, /, many: bool = False, **options: Any) -> forms.Field:
    kind = fields.ChipsField if many else fields.LookupField
    return kind(live(label), f"{work.url}options/{label}/", **options)


def addresses(work: Work, **options: Any) -> forms.Field:
    return fields.AddressesField(f"{work.url}addresses/", **options)


def is_text(column: Column) -> bool:
    return isinstance(column, models.CharField | models.TextField) and not column.flatchoices


def is_link(column: Column) -> bool:
    """Whether it holds the id of a record of any kind."""
    return column.name == sentences.LINK


def is_ordered(column: Column) -> bool:
    kinds = models.DecimalField | models.IntegerField | models.DateField | models.TimeField
    return isinstance(column, kinds) and not column.flatchoices


def one_of(work: Work, column: Column, **options: Any) -> forms.Field:
    """Takes one value of this column."""
    if isinstance(column.related_model, type):
        return record(work, column.related_model._meta.label, **options)
    if isinstance(column, models.BooleanField):
        choices = {"True": "Yes", "False": "No"}
        return forms.TypedChoiceField(choices=choices, coerce=lambda given: given == "True", **options)
    if column.flatchoices:
        return forms.TypedChoiceField(choices=column.flatchoices, coerce=column.to_python, **options)
    typed: dict[type, type[forms.Field]] = {
        models.DateTimeField: MomentField,
        models.DateField: fields.DateField,
        models.TimeField: fields.TimeField,
        models.DecimalField: fields.AmountField,
        models.IntegerField: fields.WholeNumberField,
    }
    for kind, input in typed.items():
        if isinstance(column, kind):
            return input(**options)
    if isinstance(column, models.TextField):
        return text(3, max_length=10_000, **options)
    return forms.CharField(max_length=column.max_length, **options)


def several_of(work: Work, column: Column, **options: Any) -> forms.Field:
    if isinstance(column.related_model, type):
        return record(work, column.related_model._meta.label, many=True, **options)
    if column.flatchoices:
        return forms.TypedMultipleChoiceField(
            choices=column.flatchoices,
            coerce=column.to_python,
            widget=forms.CheckboxSelectMultiple,
            **options,
        )
    return LinesField(one_of(work, column), help_text="One on each line.", **options)
