"""The values of an object that pages show: what each is called, and how it is written."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, time
from decimal import Decimal
from typing import Any, Literal

from django.db import models

from apps.workplace import formats
from apps.workplace.models import Row
from apps.workplace.picklists import PicklistField

Kind = Literal[
    "text", "long", "email", "url", "choice", "flag", "number", "money", "percent", "date", "time",
    "moment", "link",
]  # fmt: skip
NUMERIC = ("number", "money", "percent")
WORDY = ("text", "long", "email", "url")

_KINDS: tuple[tuple[type[Any], Kind], ...] = (
    (models.ForeignKey, "link"),
    (models.BooleanField, "flag"),
    (models.DateTimeField, "moment"),
    (models.DateField, "date"),
    (models.TimeField, "time"),
    (models.DecimalField, "money"),
    (models.IntegerField, "number"),
    (models.EmailField, "email"),
    (models.TextField, "long"),
)


def kind_of(field: "models.Field[Any, Any]") -> Kind:
    return next((kind for base, kind in _KINDS if isinstance(field, base)), "text")


@dataclass(frozen=True, eq=False)
class Attribute:
    """A model's field, or a property with the `expression` that sorts and filters by it."""

    name: str
    label: str
    kind: Kind
    choices: Mapping[str, str]
    tones: Mapping[str, str]
    field: Any = None
    expression: Any = None

    @property
    def numeric(self) -> bool:
        return self.kind in NUMERIC

    @property
    def editable(self) -> bool:
        return self.field is not None and self.field.editable and self.kind != "moment"

    @property
    def offered(self) -> Mapping[str, str]:
        """The choices that can be newly picked. A retired one can still be shown and looked for."""
        return self.field.offered() if isinstance(self.field, PicklistField) else self.choices

    @property
    def target(self) -> type[Row]:
        target: type[Row] = self.field.related_model
        return target

    @property
    def lookup(self) -> str:
        """Its name in a query."""
        return self.name if self.field else f"computed_{self.name}"

    def text(self, record: Row) -> str:
        return self.write(getattr(record, self.name), getattr(record, "currency", "USD"))

    def write(self, value: Any, currency: str = "USD") -> str:
        if value in (None, ""):
            return ""
        match self.kind:
            case "choice":
                return str(self.choices.get(value, value))
            case "flag":
                return "Yes" if value else "No"
            case "money":
                return formats.money(value, currency)
            case "number" | "percent":
                return formats.number(value) + "%" * (self.kind == "percent")
            case "date":
                return formats.day(value)
            case "time":
                return formats.clock_time(value)
            case "moment":
                return formats.moment(value)
        return str(value)


def plain(value: Any) -> str:
    """A value as one canonical string, for URLs and for telling whether it changed."""
    if isinstance(value, models.Model):
        return str(value.pk)
    if isinstance(value, Decimal):
        return f"{value.normalize():f}"
    if isinstance(value, date | time):
        return value.isoformat()
    return "" if value is None else str(value).replace("\r\n", "\n").strip()
