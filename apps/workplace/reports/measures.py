"""What a report can group by, and what it can total."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from decimal import ROUND_HALF_UP, Decimal
from typing import Any

from django.utils import timezone

from apps.workplace import formats
from apps.workplace.models import Row, Staff
from apps.workplace.objects import periods
from apps.workplace.objects.attributes import Attribute, plain
from apps.workplace.objects.cells import UNAVAILABLE, Reader
from apps.workplace.objects.declaration import ObjectType

UNITS = ("day", "week", "month", "quarter", "year")
FUNCTIONS = {"sum": "Sum of", "average": "Average", "min": "Lowest", "max": "Highest"}


@dataclass(frozen=True, order=True)
class Bucket:
    """One value of a grouping. Empty and hidden values sort last."""

    rank: tuple[int, Any]
    key: str
    label: str


@dataclass(frozen=True)
class Grouping:
    attribute: Attribute
    unit: str = ""

    def __str__(self) -> str:
        return f"{self.attribute.name}:{self.unit}".rstrip(":")

    @property
    def label(self) -> str:
        return self.attribute.label + f" ({self.unit})" * bool(self.unit)

    def bucket(self, reader: Reader, record: Row) -> Bucket:
        attribute, value = self.attribute, getattr(record, self.attribute.name)
        if reader.hidden(record, attribute):
            return Bucket((2, 0), "(hidden)", UNAVAILABLE)
        if value in (None, ""):
            return Bucket((3, 0), "(none)", "None")
        if self.unit:
            return self.period(timezone.localdate(value) if isinstance(value, datetime) else value)
        label = attribute.text(record)
        if attribute.kind == "choice" and value in attribute.choices:
            return Bucket((0, list(attribute.choices).index(value)), plain(value), label)
        return Bucket((1, value if attribute.numeric else label.casefold()), plain(value), label)

    def period(self, day: date) -> Bucket:
        first, last = periods.span("today" if self.unit == "day" else f"this_{self.unit}", day)
        labels = {
            "day": formats.day(first),
            "week": f"Week of {formats.day(first)}",
            "month": f"{first:%b %Y}",
            "quarter": f"Q{first.month // 3 + 1} {first.year}",
            "year": str(first.year),
        }
        return Bucket((0, (first, last)), first.isoformat(), labels[self.unit])

    def before(self, bucket: Bucket) -> Bucket:
        return self.period(bucket.rank[1][0] - timedelta(days=1))


@dataclass(frozen=True)
class Total:
    function: str = "count"
    attribute: Attribute | None = None

    def __str__(self) -> str:
        return f"{self.function}:{self.attribute.name}" if self.attribute else self.function

    @property
    def label(self) -> str:
        return f"{FUNCTIONS[self.function]} {self.attribute.label.lower()}" if self.attribute else "Records"

    @property
    def adds_up(self) -> bool:
        return self.function in ("count", "sum")

    @property
    def money(self) -> bool:
        return self.attribute is not None and self.attribute.kind == "money"

    def of(self, records: Sequence[Row], *, in_dollars: bool) -> Decimal | None:
        """Worked out here, because SQLite would add amounts as floats. Empty values are left out."""
        if self.attribute is None:
            return Decimal(len(records))
        values = [
            Decimal(value) * (formats.IN_DOLLARS[currency_of(record)] if in_dollars and self.money else 1)
            for record in records
            if (value := getattr(record, self.attribute.name)) is not None
        ]
        if not values:
            return Decimal(0) if self.adds_up else None
        whole = sum(values, Decimal(0))
        results = {"sum": whole, "average": whole / len(values), "min": min(values), "max": max(values)}
        return results[self.function].quantize(Decimal("0.01"), ROUND_HALF_UP)

    def write(self, value: Decimal | None, currency: str) -> str:
        if value is None:
            return "—"
        return self.attribute.write(value, currency) if self.attribute else formats.number(value)


def currency_of(record: Row) -> str:
    return getattr(record, "currency", "USD")


def groupings(user: Staff, kind: ObjectType) -> dict[str, Grouping]:
    found = [
        Grouping(each, unit)
        for each in sorted(kind.shown(user), key=lambda each: each.label)
        if each.kind not in ("long", "money", "time")
        for unit in (UNITS if each.kind in ("date", "moment") else ("",))
    ]
    return {str(each): each for each in found}


def totals(user: Staff, kind: ObjectType) -> dict[str, Total]:
    found = [Total(function, each) for each in kind.shown(user) if each.numeric for function in FUNCTIONS]
    return {str(each): each for each in (Total(), *found)}
