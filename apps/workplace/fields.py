"""Forms and fields that take what people type, say what is wrong, and keep the input."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date, time
from typing import Any, TypeVar

from django import forms
from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.db.models import Model, QuerySet

from apps.workplace import clock, parsing, widgets

MAX_CHIPS = 100

Parsed = TypeVar("Parsed")


class Form(forms.Form):
    """Its ids carry its class's name, so that a dialog's form cannot clash with the page's."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        kwargs.setdefault("auto_id", f"{type(self).__name__.lower()}-%s")
        kwargs.setdefault("label_suffix", "")
        super().__init__(*args, **kwargs)

    def labels_in_error(self) -> list[str]:
        return [str(field.label) for field in self.visible_fields() if field.errors]

    @contextmanager
    def catching(self) -> Iterator[None]:
        """Turn a service's `ValidationError` into this form's errors, and carry on after the block."""
        try:
            yield
        except ValidationError as error:
            named = error.message_dict if hasattr(error, "error_dict") else {NON_FIELD_ERRORS: error.messages}
            for name, messages in named.items():
                self.add_error(name if name in self.fields else None, ValidationError(messages))


def _read(parse: Callable[[str], Parsed], value: Any) -> Parsed | None:
    text = "" if value is None else str(value).strip()
    try:
        return parse(text) if text else None
    except ValueError as error:
        raise ValidationError(str(error), code="invalid") from None


class DateField(forms.Field):
    widget = widgets.DateInput

    def to_python(self, value: Any) -> date | None:
        return _read(lambda text: parsing.parse_date(text, clock.today()), value)


class TimeField(forms.Field):
    widget = widgets.TimeInput

    def to_python(self, value: Any) -> time | None:
        return _read(parsing.parse_time, value)


class AmountField(forms.DecimalField):
    widget = widgets.AmountInput

    def to_python(self, value: Any) -> Any:
        return _read(parsing.parse_amount, value)


class WholeNumberField(forms.IntegerField):
    widget = widgets.AmountInput

    def to_python(self, value: Any) -> Any:
        return super().to_python(_read(parsing.parse_amount, value))


class AddressField(forms.CharField):
    """One email address, pasted with or without a name."""

    def to_python(self, value: Any) -> str:
        return _read(parsing.parse_address, value) or ""


def whole_numbers(texts: Sequence[str]) -> list[int]:
    """The keys among what a request sent."""
    return [int(text) for text in texts if text.isascii() and text.isdigit() and len(text) < 19]


class PickingField(forms.Field):
    """Chooses among `queryset`. `source` is a URL that answers `?q=` with `responses.options`."""

    def __init__(self, queryset: QuerySet[Any], source: str, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.queryset = queryset
        self.widget.source = source
        self.widget.labels = self.labels

    def __deepcopy__(self, memo: dict[int, Any]) -> Any:
        # A form narrows the queryset of its own copy, and the widget must follow that copy.
        copy = super().__deepcopy__(memo)
        copy.widget.labels = copy.labels
        return copy

    def find(self, values: Sequence[str]) -> list[Model]:
        keys = list(dict.fromkeys(whole_numbers(values[:MAX_CHIPS])))
        found = {each.pk: each for each in self.queryset.filter(pk__in=keys)}
        return [found[key] for key in keys if key in found]

    def labels(self, values: Sequence[str]) -> dict[str, str]:
        return {str(each.pk): str(each) for each in self.find(values)}

    def chosen(self, given: widgets.Picked) -> list[Model]:
        found = self.find(given.values)
        if len(found) < len(set(given.values)):
            raise ValidationError("That choice is no longer available. Search again.", code="invalid")
        return found


def _not_chosen(text: str) -> ValidationError:
    return ValidationError(f"Pick “{text[:60]}” from the suggestions, or clear it.", code="invalid")


class LookupField(PickingField):
    """One record. Typed text is not a selection."""

    widget = widgets.LookupInput

    def to_python(self, value: Any) -> Model | None:
        given = widgets.picked(value)
        if given.text and not given.values:
            raise _not_chosen(given.text)
        return next(iter(self.chosen(given)), None)


class ChipsField(PickingField):
    """A list of records."""

    widget = widgets.ChipsInput

    def to_python(self, value: Any) -> list[Model]:
        given = widgets.picked(value)
        if given.text:
            raise _not_chosen(given.text)
        return self.chosen(given)


class AddressesField(forms.Field):
    """A list of email addresses, typed, pasted or suggested. Those outside `domain` are flagged."""

    widget = widgets.ChipsInput

    def __init__(self, source: str = "", domain: str = "", **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.widget.source, self.widget.domain, self.widget.addresses = source, domain, True
        self.widget.labels = lambda values: {value: value for value in values}

    def to_python(self, value: Any) -> list[str]:
        given = widgets.picked(value)
        entries = [*given.values, *parsing.split_addresses(given.text[: MAX_CHIPS * 320])]
        if len(entries) > MAX_CHIPS:
            raise ValidationError(f"Give at most {MAX_CHIPS} addresses.", code="invalid")
        addresses = (_read(parsing.parse_address, entry) for entry in entries)
        return list(dict.fromkeys(address for address in addresses if address))
