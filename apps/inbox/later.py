"""The moments that Snooze and Schedule send offer."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from django.core.exceptions import ValidationError
from django.utils import timezone

from apps.workplace import clock, formats


@dataclass(frozen=True)
class Choice:
    label: str
    moment: datetime

    @property
    def key(self) -> int:
        return int(self.moment.timestamp())

    @property
    def detail(self) -> str:
        return f"{self.moment:%a, %b} {self.moment.day}, {formats.clock_time(self.moment)}"


def at(day: date, moment: time) -> datetime:
    return timezone.make_aware(datetime.combine(day, moment))


def from_key(key: str) -> datetime:
    if not (key.isascii() and key.isdigit() and len(key) < 11):
        raise ValidationError("Choose a date and a time.")
    return datetime.fromtimestamp(int(key), timezone.get_current_timezone())


def for_snoozing() -> list[Choice]:
    weekday = clock.today().weekday()
    return _offered(
        ("Later today", 0, 18),
        ("Tomorrow", 1, 8),
        ("This weekend", 5 - weekday, 8),
        ("Next week", 7 - weekday, 8),
    )


def for_sending() -> list[Choice]:
    monday = 7 - clock.today().weekday()
    return _offered(("Tomorrow morning", 1, 8), ("Tomorrow afternoon", 1, 13), ("Monday morning", monday, 8))


def _offered(*wanted: tuple[str, int, int]) -> list[Choice]:
    today, now = clock.today(), clock.now()
    choices = [Choice(label, at(today + timedelta(days=days), time(hour))) for label, days, hour in wanted]
    return [choice for choice in choices if choice.moment > now]
