"""The week's decisions as one form, with a field in each row of the overview's tables."""

from typing import Any, get_args

from django import forms
from django.http import QueryDict

from apps.territory.economy.business import Remedy
from apps.territory.economy.overview import Shown
from apps.workplace import fields

_REMEDIES = [("", "Not yet"), *((each, each.capitalize()) for each in get_args(Remedy))]


class WeekForm(fields.Form):
    """It adds `field`, and for buyers `visit_field`, to the rows of `shown` that still take a decision."""

    week = forms.IntegerField(widget=forms.HiddenInput)

    def __init__(self, data: QueryDict | None, shown: Shown) -> None:
        super().__init__(data, initial={"week": shown["week"]})
        self._week, self._subjects = shown["week"], dict[str, tuple[str, str]]()
        if not shown["over"]:
            self._add_fields(shown)

    def _add_fields(self, shown: Shown) -> None:
        for row in shown["enquiries"]:
            if row["quoted"] is None:
                row["field"] = self._add("quotes", row["customer"], "Price for", fields.AmountField)
        for row in shown["products"]:
            row["field"] = self._add("orders", row["name"], "Order of", fields.WholeNumberField, min_value=0)
        for row in shown["segments"]:
            row["field"] = self._add(
                "campaigns", row["name"], "Campaign for", fields.AmountField, min_value=0
            )
        for row in shown["cases"]:
            if row["answer"] is None:
                row["field"] = self._add(
                    "answers", row["customer"], "Answer to", forms.ChoiceField, choices=_REMEDIES
                )
        for row in [*shown["enquiries"], *shown["customers"]]:
            if not row["visit"] and ("visits", row["customer"]) not in self._subjects.values():
                row["visit_field"] = self._add("visits", row["customer"], "Visit", forms.BooleanField)

    def _add(
        self, kind: str, subject: str, verb: str, field: type[forms.Field], **options: Any
    ) -> forms.BoundField:
        # Named by its subject, since rows come and go between drawing the form and sending it.
        name, label = f"{kind}-{subject.replace(' ', '-')}", f"{verb} {subject}"
        self.fields[name] = field(label=label, required=False, **options)
        self.fields[name].widget.attrs["aria-label"] = label
        self._subjects[name] = kind, subject
        return self[name]

    def clean_week(self) -> int:
        if self.cleaned_data["week"] != self._week:
            raise forms.ValidationError("That week has closed, so nothing was done. Reload the page.")
        return int(self._week)

    def decisions(self) -> dict[str, Any]:
        made: dict[str, Any] = {kind: {} for kind in ("quotes", "orders", "campaigns", "visits", "answers")}
        for name, (kind, subject) in self._subjects.items():
            value = self.cleaned_data[name]
            if value is not None and value is not False and value != "":
                made[kind][subject] = value
        return made | {"visits": list(made["visits"])}
