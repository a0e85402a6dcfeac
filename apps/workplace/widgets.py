"""The form widgets that static/js brings to life."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, time
from decimal import Decimal
from typing import Any

from django import forms
from django.forms.utils import flatatt
from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe

from apps.workplace import formats

COMBOBOX = {"role": "combobox", "aria-expanded": "false", "aria-autocomplete": "list"}


@dataclass(frozen=True)
class Picked:
    """What a lookup or chips sent: the chosen values, and text that was typed but not chosen."""

    values: Sequence[str]
    text: str = ""


class PageWidget(forms.Widget):
    """Renders through the project's templates, which Django's form renderer cannot see."""

    template_name: str
    fixed_attrs: Mapping[str, str] = {}

    def parts(self, value: Any) -> dict[str, Any]:
        return {"text": value or ""}

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        every = {**self.fixed_attrs, **self.build_attrs(self.attrs, attrs)}
        context = {"name": name, "attrs": flatatt(every), **self.parts(value)}
        return mark_safe(render_to_string(self.template_name, context))


class DateInput(PageWidget):
    template_name = "widgets/date.html"

    def parts(self, value: Any) -> dict[str, Any]:
        return super().parts(formats.day(value) if isinstance(value, date) else value)


class TimeInput(PageWidget):
    template_name = "widgets/time.html"
    fixed_attrs = COMBOBOX

    def parts(self, value: Any) -> dict[str, Any]:
        return super().parts(formats.clock_time(value) if isinstance(value, time) else value)


class AmountInput(PageWidget):
    template_name = "widgets/input.html"
    fixed_attrs = {"inputmode": "decimal"}

    def parts(self, value: Any) -> dict[str, Any]:
        return super().parts(formats.number(value) if isinstance(value, Decimal | int) else value)


class PickingWidget(PageWidget):
    """Its field sets `source`, the URL of the suggestions, and `labels`, which names chosen values."""

    fixed_attrs = COMBOBOX
    source = ""
    labels: Callable[[Sequence[str]], dict[str, str]]

    def value_from_datadict(self, data: Any, files: Any, name: str) -> Picked:
        values = data.getlist(name) if hasattr(data, "getlist") else data.get(name)
        return Picked(picked(values).values, data.get(f"{name}_text", "").strip())


class LookupInput(PickingWidget):
    template_name = "widgets/lookup.html"

    def parts(self, value: Any) -> dict[str, Any]:
        given = picked(value)
        chosen, text = next(iter(self.labels(given.values).items()), ("", given.text))
        return {"source": self.source, "chosen": chosen, "text": text}


class ChipsInput(PickingWidget):
    template_name = "widgets/chips.html"
    addresses = False
    domain = ""

    def parts(self, value: Any) -> dict[str, Any]:
        given = picked(value)
        chosen = [{"value": key, "label": label} for key, label in self.labels(given.values).items()]
        settings = {"source": self.source, "addresses": self.addresses, "domain": self.domain}
        return {**settings, "chosen": json.dumps(chosen), "text": given.text}


def picked(value: Any) -> Picked:
    """Initial values are records, keys or lists of them; sent values are already `Picked`."""
    if isinstance(value, Picked):
        return value
    many = [value] if isinstance(value, str) or not hasattr(value, "__iter__") else value
    return Picked([str(getattr(each, "pk", each)) for each in many if each not in (None, "")])
