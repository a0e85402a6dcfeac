"""How a series repeats, in one canonical spelling of an RRULE."""

import re
from dataclasses import dataclass, replace
from datetime import date, datetime, time
from typing import Literal, Self

from dateutil import rrule

CODES = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
WORKDAYS = frozenset(range(5))
UNITS = {"DAILY": "day", "WEEKLY": "week", "MONTHLY": "month", "YEARLY": "year"}
ORDINALS = ("first", "second", "third", "fourth", "fifth")
MAX_INTERVAL = 99

Monthly = Literal["day", "nth", "last"]
_SHAPE = re.compile(
    r"FREQ=(?P<frequency>DAILY|WEEKLY|MONTHLY|YEARLY)(;INTERVAL=(?P<interval>[1-9]\d?))?"
    r"(;BYDAY=((?P<nth>-1|\+?[1-5])(DAY)|(?P<days>(DAY)(,(DAY))*)))?".replace("(DAY)", f"({'|'.join(CODES)})")
)


@dataclass(frozen=True)
class Pattern:
    """Whatever is not given here follows from the first day, so moving that day moves the series."""

    frequency: str
    interval: int = 1
    weekdays: frozenset[int] = frozenset()
    monthly: Monthly = "day"

    @classmethod
    def read(cls, text: str) -> Self:
        match = _SHAPE.fullmatch(text)
        frequency = match["frequency"] if match else ""
        if (
            not match
            or (match["nth"] and frequency != "MONTHLY")
            or (match["days"] and frequency != "WEEKLY")
        ):
            raise ValueError(f"Desk can't repeat an event by the rule {text[:80]}.")
        weekdays = frozenset(map(CODES.index, match["days"].split(","))) if match["days"] else frozenset()
        monthly: Monthly = "last" if match["nth"] == "-1" else "nth" if match["nth"] else "day"
        return cls(frequency, int(match["interval"] or 1), weekdays, monthly)

    def text(self, first: date) -> str:
        if len(self.weekdays) == 7 and self.interval == 1:
            return "FREQ=DAILY"
        if self.frequency == "DAILY" and self.interval % 7 == 0:
            return replace(self, frequency="WEEKLY", interval=self.interval // 7).text(first)
        text = f"FREQ={self.frequency}" + (f";INTERVAL={self.interval}" if self.interval > 1 else "")
        if self.frequency == "WEEKLY" and self.weekdays - {first.weekday()}:
            return f"{text};BYDAY={','.join(CODES[day] for day in sorted(self.weekdays))}"
        if self.frequency == "MONTHLY" and self.monthly != "day":
            return f"{text};BYDAY={-1 if self.monthly == 'last' else _nth(first)}{CODES[first.weekday()]}"
        return text

    def days(self, first: date) -> rrule.rrule:
        """Midnight of each day on which it occurs, with no end."""
        rule = rrule.rrulestr(f"{self.text(first)};WKST=MO", dtstart=datetime.combine(first, time()))
        assert isinstance(rule, rrule.rrule)
        return rule

    def in_words(self, first: date) -> str:
        if self.weekdays == WORKDAYS and self.interval == 1:
            return "Every weekday"
        plain = "Annually" if self.frequency == "YEARLY" else self.frequency.capitalize()
        often = f"Every {self.interval} {UNITS[self.frequency]}s" if self.interval > 1 else plain
        if self.frequency == "WEEKLY":
            return (
                f"{often} on {', '.join(WEEKDAYS[day] for day in sorted(self.weekdays or [first.weekday()]))}"
            )
        if self.frequency == "MONTHLY" and self.monthly != "day":
            place = "last" if self.monthly == "last" else ORDINALS[_nth(first) - 1]
            return f"{often} on the {place} {WEEKDAYS[first.weekday()]}"
        detail = {"MONTHLY": f" on day {first.day}", "YEARLY": f" on {first:%B} {first.day}"}
        return often + detail.get(self.frequency, "")


def _nth(day: date) -> int:
    return (day.day - 1) // 7 + 1
