"""The occurrences of events within a span of time."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone

from apps.calendar.models import Event
from apps.calendar.patterns import Pattern
from apps.workplace import formats

DAY = timedelta(days=1)
LONGEST_REPEAT = 7 * DAY
HORIZON = 366 * DAY
"""How far ahead an endless series is checked for clashes, or searched for its next occurrence."""


@dataclass(frozen=True)
class Occurrence:
    event: Event
    start: datetime
    end: datetime

    @property
    def day(self) -> date:
        """Its date in the event's own zone, which names it within its series."""
        return self.start.astimezone(self.event.tzinfo).date()

    @property
    def query(self) -> str:
        return f"?on={self.day}" if self.event.pattern else ""

    @property
    def url(self) -> str:
        return f"{self.event.get_absolute_url()}{self.query}"

    @property
    def dates(self) -> tuple[date, date]:
        """The first and last date that the viewer sees it on. A whole day is the same day everywhere."""
        zone = self.event.tzinfo if self.event.all_day else timezone.get_current_timezone()
        return self.start.astimezone(zone).date(), (self.end - timedelta(seconds=1)).astimezone(zone).date()

    @property
    def hours(self) -> str:
        if self.event.all_day:
            return "All day"
        return f"{formats.clock_time(self.start)} – {formats.clock_time(self.end)}"

    @property
    def when(self) -> str:
        first, last = self.dates
        if first == last:
            return f"{first:%a}, {formats.day(first)}, {self.hours}"
        if self.event.all_day:
            return f"{formats.day(first)} – {formats.day(last)}"
        return f"{formats.moment(self.start)} – {formats.moment(self.end)}"

    def overlaps(self, start: datetime, end: datetime) -> bool:
        return self.start < end and start < self.end


def midnight(day: date) -> datetime:
    """The start of a day in the viewer's zone."""
    return datetime.combine(day, time(), timezone.get_current_timezone())


def falling_on(event: Event, day: date) -> Occurrence:
    """The event at its local time on a day, whether or not it occurs then."""
    start, end = (
        moment.astimezone(event.tzinfo) + (day - event.first_day) for moment in (event.start, event.end)
    )
    return Occurrence(event, start.astimezone(UTC), end.astimezone(UTC))


def of(event: Event, start: datetime, end: datetime) -> Iterator[Occurrence]:
    if not event.pattern:
        found = [Occurrence(event, event.start, event.end)]
    else:
        skipped = {skip.day for skip in event.skips.all()} if event.pk else set()
        earliest, latest = (
            (start - LONGEST_REPEAT - DAY).date(),
            min((end + DAY).date(), event.until or date.max),
        )
        span = [datetime.combine(day, time()) for day in (earliest, latest)]
        days = Pattern.read(event.pattern).days(event.first_day).between(span[0], span[1], inc=True)
        found = [falling_on(event, day.date()) for day in days if day.date() not in skipped]
    return (occurrence for occurrence in found if occurrence.overlaps(start, end))


def on(event: Event, day: date) -> Occurrence | None:
    wanted = falling_on(event, day)
    return next((found for found in of(event, wanted.start, wanted.end) if found.day == day), None)


def nearest(event: Event, moment: datetime) -> Occurrence:
    """The one under way or next at `moment`, or else the last."""
    ahead = max(moment, event.start)
    upcoming = next(of(event, ahead, ahead + HORIZON), None)
    return upcoming or falling_on(event, event.until or event.first_day)


def between(events: QuerySet[Event], start: datetime, end: datetime) -> list[Occurrence]:
    running = Q(until=None) | Q(until__gte=(start - LONGEST_REPEAT - DAY).date())
    near = events.filter(Q(pattern="", end__gt=start) | (~Q(pattern="") & running), start__lt=end)
    loaded = near.select_related("organizer", "room").prefetch_related("skips", "guests")
    return in_order(occurrence for event in loaded for occurrence in of(event, start, end))


def in_order(occurrences: Iterable[Occurrence]) -> list[Occurrence]:
    return sorted(
        occurrences, key=lambda each: (each.start, each.start - each.end, each.event.title, each.event.pk)
    )
