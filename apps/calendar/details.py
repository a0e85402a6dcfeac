"""What an organizer says about an event, checked and put in canonical form."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from datetime import date, datetime, time, timedelta
from typing import Any, Self
from zoneinfo import ZoneInfo, available_timezones

from django.core.exceptions import ValidationError

from apps.calendar.models import Event, Room
from apps.calendar.occurrences import DAY, HORIZON, LONGEST_REPEAT, Occurrence
from apps.calendar.patterns import Pattern
from apps.inbox.addresses import Address

MAX_GUESTS = 100
MAX_COUNT = 730
YEARS = range(1990, 2100)
ZONES = frozenset(available_timezones())


@dataclass(frozen=True, kw_only=True)
class Details:
    title: str
    start: datetime
    end: datetime
    zone: str
    all_day: bool = False
    repeats: Pattern | None = None
    until: date | None = None
    count: int | None = None
    """Another way to give `until`."""
    location: str = ""
    room: Room | None = None
    description: str = ""
    show_as: str = Event.ShowAs.BUSY
    private: bool = False
    reminder: int | None = None
    record_model: str = ""
    record_id: int | None = None
    guests: Sequence[str] = ()
    optional: Sequence[str] = ()

    @classmethod
    def of(cls, occurrence: Occurrence) -> Self:
        event, guests = occurrence.event, occurrence.event.guests.all()
        own: dict[str, Any] = {name: getattr(event, name) for name in _COLUMNS}
        return cls(
            **{**own, "start": occurrence.start, "end": occurrence.end},
            repeats=Pattern.read(event.pattern) if event.pattern else None,
            guests=[guest.address for guest in guests if not guest.optional],
            optional=[guest.address for guest in guests if guest.optional],
        )

    @property
    def first_day(self) -> date:
        return self.start.astimezone(ZoneInfo(self.zone)).date()

    def moved_by(self, days: timedelta) -> Self:
        zone = ZoneInfo(self.zone)
        return replace(self, start=self.start.astimezone(zone) + days, end=self.end.astimezone(zone) + days)

    def columns(self) -> dict[str, Any]:
        """The event's fields, with a series starting and ending on days on which it occurs."""
        self.check()
        settled, pattern = replace(self, until=None, title=" ".join(self.title.split())), ""
        if self.repeats:
            days = self.repeats.days(self.first_day)
            first, last = days[0].date(), days[self.count - 1] if self.count else None
            if self.until and not self.count:
                last = days.before(datetime.combine(self.until, time()), inc=True)
                if last is None:
                    raise ValidationError({"until": "The series would end before it first occurs."})
            settled = replace(settled.moved_by(first - self.first_day), until=last.date() if last else None)
            pattern = self.repeats.text(first)
        return {**{name: getattr(settled, name) for name in _COLUMNS}, "pattern": pattern}

    def check(self) -> None:
        length, addresses = self.end - self.start, [*self.guests, *self.optional]
        wrong = [address for address in addresses if not Address(address).valid]
        faults = [
            ("title", not self.title.strip(), "Give the event a title."),
            ("zone", self.zone not in ZONES, "That is not a time zone."),
            ("start", self.start.year not in YEARS, f"Choose a year from {YEARS[0]} to {YEARS[-1]}."),
            ("end", length <= timedelta(), "The end must be after the start."),
            ("end", length > HORIZON, "An event can last a year at most."),
            ("end", self.repeats and length > LONGEST_REPEAT, "A repeating event can last a week at most."),
            ("until", self.until and self.until.year not in YEARS, f"End the series by {YEARS[-1]}."),
            ("count", self._too_many(), f"End the series by {YEARS[-1]}."),
            ("guests", len(addresses) > MAX_GUESTS, f"Invite at most {MAX_GUESTS} guests."),
            ("guests", wrong, f"“{''.join(wrong[:1])[:60]}” is not an email address."),
        ]
        if errors := {name: message for name, faulty, message in reversed(faults) if faulty}:
            raise ValidationError(errors)

    def _too_many(self) -> bool:
        if not self.repeats or not self.count:
            return False
        days = {"DAILY": 1, "WEEKLY": 7, "MONTHLY": 31, "YEARLY": 366}[self.repeats.frequency]
        room = (date(YEARS.stop, 1, 1) - self.start.date()) // DAY
        return not 0 < self.count <= MAX_COUNT or self.count * self.repeats.interval * days > room


_COLUMNS = [f.name for f in fields(Details) if f.name not in ("repeats", "count", "guests", "optional")]
