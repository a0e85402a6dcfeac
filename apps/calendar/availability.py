"""When people and rooms are free."""

from collections.abc import Iterable, Iterator
from datetime import date, datetime, timedelta

from apps.calendar import occurrences
from apps.calendar.models import Event, Guest, Holiday, Room, involving
from apps.calendar.occurrences import DAY, Occurrence
from apps.workplace.models import Staff

Span = tuple[datetime, datetime]


def attends(staff: Staff, event: Event) -> bool:
    """Whether the event is on this person's calendar, and not declined."""
    invited = (g.staff_id == staff.pk and g.response != Guest.Response.NO for g in event.guests.all())
    return event.organizer_id == staff.pk or any(invited)


def blocks(staff: Staff, event: Event) -> bool:
    return event.show_as != Event.ShowAs.FREE and attends(staff, event)


def busy(staff: Staff, start: datetime, end: datetime) -> list[Occurrence]:
    found = occurrences.between(Event.objects.filter(involving(staff)), start, end)
    return [occurrence for occurrence in found if blocks(staff, occurrence.event)]


def booked(room: Room, start: datetime, end: datetime) -> list[Occurrence]:
    return occurrences.between(Event.objects.filter(room=room), start, end)


def holidays(first: date, last: date) -> dict[date, str]:
    return dict(Holiday.objects.filter(day__range=(first, last)).values_list("day", "name"))


def working_hours(staff: Staff, start: datetime, end: datetime, days_off: Iterable[date]) -> Iterator[Span]:
    """The parts of a span in which someone works: weekdays in their own zone, less holidays."""
    day, closed = start.astimezone(staff.tzinfo).date(), set(days_off)
    while (opens := datetime.combine(day, staff.day_starts, staff.tzinfo)) < end:
        closes = datetime.combine(day, staff.day_ends, staff.tzinfo)
        if day.weekday() < 5 and day not in closed and closes > start:
            yield max(opens, start), min(closes, end)
        day += DAY


def less(spans: Iterable[Span], taken: Occurrence) -> list[Span]:
    pieces = [piece for a, b in spans for piece in ((a, min(b, taken.start)), (max(a, taken.end), b))]
    return [(a, b) for a, b in pieces if a < b]


def free_spans(people: Iterable[Staff], start: datetime, end: datetime) -> list[Span]:
    """The parts of a span in which all of these people are at work and free."""
    spans, days_off = [(start, end)], holidays(start.date() - DAY, end.date() + DAY)
    for staff in people:
        hours = list(working_hours(staff, start, end, days_off))
        spans = [(max(a, opens), min(b, closes)) for a, b in spans for opens, closes in hours]
        for taken in busy(staff, start, end):
            spans = less(spans, taken)
    return sorted((a, b) for a, b in spans if a < b)


def free_starts(
    people: Iterable[Staff], start: datetime, end: datetime, length: timedelta, step: timedelta
) -> list[datetime]:
    """Each moment from `start`, a step apart, at which all are at work and free for `length`."""
    starts = [start + step * n for n in range((end - length - start) // step + 1)]
    spans = free_spans(people, start, end)
    return [moment for moment in starts if any(a <= moment and moment + length <= b for a, b in spans)]
