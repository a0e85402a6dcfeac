"""Values that are slightly wrong, the nearest first, and texts that say the same in other words."""

import re
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any

from django.db import models

from apps.workplace import formats
from deskgym.spec import Task
from graders import rows, values
from graders.matching import live

LOOKALIKES = 3
# Texts with a grammar, which a misspelling would break and no page could store.
_WELL_FORMED = {
    ("calendar.Event", "pattern"): ["FREQ=DAILY", "FREQ=YEARLY"],
    ("calendar.Event", "zone"): ["Asia/Tokyo", "UTC"],
    ("workplace.Staff", "zone"): ["Asia/Tokyo", "UTC"],
}


def wrong_values(task: Task, label: str, name: str, right: Any) -> list[Any]:
    field = rows.fields_of(label)[name]
    if field.is_relation:
        related: Any = field.related_model
        return [*lookalikes(task, related._meta.label, right), *([None] if field.null and right else [])]
    if options := _WELL_FORMED.get((label, name)) or [value for value, _ in field.flatchoices]:
        return [value for value in options if value != right]
    match right:
        case bool():
            return [not right]
        case datetime():
            return [right + timedelta(minutes=minutes) for minutes in (15, -15, 24 * 60, 400 * 24 * 60)]
        case date():
            return [right + timedelta(days=days) for days in (1, -1, 400, -400)]
        case time():
            return [right.replace(hour=(right.hour + hours) % 24) for hours in (1, 12)]
        case int() | Decimal():
            return [right + 1, right * 10 + 7, *([right * 0] if right else [])]
        case list():
            return [right[1:] if right else [0]]
        case str() if not isinstance(field, models.BinaryField):
            return [misspelt(right), "Something else"]
    return []


def lookalikes(task: Task, label: str, pk: int | None) -> list[int]:
    """Other rows of the model: those that the task planted, or else any."""
    others = live(label).exclude(pk=pk).order_by("pk")
    planted = [entry.pk for entry in task.setup if entry.model == label]
    found = [*others.filter(pk__in=planted).values_list("pk", flat=True)[:LOOKALIKES]]
    return [*found, *others.exclude(pk__in=planted).values_list("pk", flat=True)[: 1 if found else 2]]


def misspelt(text: str) -> str:
    """A longer value that has the right one in it, or a number with another last digit."""
    if "@" in text:
        return f"jo{text}"
    return f"{text[:-1]}{(int(text[-1]) + 1) % 10}" if text[-1:] in "0123456789" and text else f"{text}son"


def misstated(text: str) -> Iterator[tuple[str, str]]:
    """For each amount, date and time in a text: its spelling, and that spelling a little off."""
    numbers = [number for number in values.PHONE.findall(text) if number.startswith("+")]
    yield from ((number, misspelt(number)) for number in numbers)
    for spelling, value in values.spellings(re.sub("|".join(map(re.escape, numbers)) or "$", " ", text)):
        match value:
            case values.Day():
                yield (
                    spelling,
                    formats.day(date(value.year or 2001, value.month, min(value.day, 28) % 28 + 1)),
                )
            case time():
                yield spelling, formats.clock_time(value.replace(hour=(value.hour + 1) % 24))
            case values.Amount() if value.value is not None:
                yield spelling, f"{value.value * 10 + 7:f}"


def respelled(text: str) -> str:
    """The same amounts, dates and times, written another way."""
    for spelling, value in values.spellings(text):
        match value:
            case values.Day(year=int(year)):
                other = f"{value.day} {date(year, value.month, 1):%B} {year}"
            case time():
                other = f"{value:%H:%M}"
            case values.Amount(value=Decimal() as amount, currency=str(currency)):
                other = f"{amount:.2f} {currency}"
            case _:
                continue
        text = swapped(text, spelling, other)
    return text


def swapped(text: str, old: str, new: str) -> str:
    return re.sub(rf"(?<![\w.,]){re.escape(old)}(?!\w|[.,]\d)", lambda _: new, text, flags=re.IGNORECASE)
