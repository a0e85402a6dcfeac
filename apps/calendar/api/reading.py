"""Anyone's events, and when people and rooms are free."""

from collections import Counter
from datetime import date, datetime, timedelta
from typing import Annotated

from django.core.exceptions import ValidationError
from django.db.models import Q
from django.http import Http404
from pydantic import Field

from apps.calendar import availability, links, notices, occurrences
from apps.calendar.models import Event, Room, involving
from apps.calendar.occurrences import DAY, Occurrence, midnight
from apps.workplace import access, clock
from apps.workplace.api.choices import choose
from apps.workplace.api.paging import Limit, Offset, paged
from apps.workplace.api.tools import Result, tool
from apps.workplace.models import Staff

MAX_DAYS = 92
MAX_FREE_DAYS = 14

Day = Annotated[date | None, "Which occurrence of a series, as list_events gave it."]


def room_named(name: str) -> Room:
    return choose("room", name, {room.name: room for room in Room.objects.all()})


def occurrence_of(event: Event, on: date | None) -> Occurrence:
    if not event.pattern or on is None:
        return occurrences.nearest(event, clock.now())
    if found := occurrences.on(event, on):
        return found
    raise Http404("This event doesn't occur on that day. It may have been moved or deleted.")


@tool("GET", "calendar/events")
def list_events(
    user: Staff,
    first_day: Annotated[date | None, "Today if left out."] = None,
    last_day: Annotated[date | None, "first_day if left out."] = None,
    person: Annotated[str | None, "A colleague's address, in place of your own calendar."] = None,
    room: Annotated[str | None, "A room's name, in place of your own calendar."] = None,
    limit: Limit = 50,
    offset: Offset = 0,
) -> Result:
    """The events on your calendar, a colleague's or a room's, with each occurrence of a series."""
    if person and room:
        raise ValidationError("Give a person or a room, not both.")
    first, last = _days(first_day, last_day, MAX_DAYS)
    whose = _colleague(person) if person else user
    events = Event.objects.filter(Q(room=room_named(room)) if room else involving(whose))
    found = [
        each
        for each in occurrences.between(events, midnight(first - DAY), midnight(last + 2 * DAY))
        if each.dates[0] <= last and each.dates[1] >= first
        if room or whose == user or availability.attends(whose, each.event)
    ]
    page, about = paged(found, offset, limit)
    seen = access.among(user, "read", Event, {each.event.pk for each in page})
    return about | {
        "events": [
            _brief(user, each) if each.event.pk in seen else {"title": "Busy", **_times(each)}
            for each in page
        ],
        "holidays": availability.holidays(first, last),
    }


@tool("GET", "calendar/events/{event}")
def get_event(user: Staff, event: Event, on: Day = None) -> Result:
    """An event's details, with its guests and their answers."""
    return described(user, occurrence_of(event, on))


@tool("GET", "calendar/availability")
def get_availability(
    user: Staff,
    first_day: date,
    last_day: date | None = None,
    people: Annotated[list[str] | None, Field(max_length=20), "Colleagues' addresses, besides yours."] = None,
    with_rooms: Annotated[bool, "Also list every room, with its seats and bookings."] = False,
) -> Result:
    """When you and others are at work, and when each is busy. Working hours are converted to your zone."""
    first, last = _days(first_day, last_day, MAX_FREE_DAYS)
    span, days_off = (midnight(first), midnight(last + DAY)), availability.holidays(first - DAY, last + DAY)
    result: Result = {
        "people": [
            {"name": staff.name, "address": staff.email, "zone": staff.zone}
            | {"working": list(availability.working_hours(staff, *span, days_off))}
            | {"busy": _spans(availability.busy(staff, *span))}
            for staff in dict.fromkeys([user, *map(_colleague, people or [])])
        ],
        "holidays": availability.holidays(first, last),
    }
    if with_rooms:
        result["rooms"] = [
            {"name": room.name, "seats": room.seats, "floor": room.floor, "equipment": room.equipment}
            | {"busy": _spans(availability.booked(room, *span))}
            for room in Room.objects.all()
        ]
    return result


def described(user: Staff, occurrence: Occurrence) -> Result:
    event = occurrence.event
    link = links.linked(user, event)
    guests = [
        {"address": guest.address, "name": guest.name, "response": guest.response}
        | _filled(optional=guest.optional, note=guest.note, proposed_start=guest.proposed_start)
        | _filled(proposed_end=guest.proposed_end)
        for guest in event.guests.all()
    ]
    return (
        _brief(user, occurrence)
        | {"zone": event.zone, "guests": guests, "reminder": event.reminder}
        | _filled(description=event.description, private=event.private)
        | _filled(record=link and {"object": link[0].slug, "id": link[1].pk, "name": str(link[1])})
    )


def _brief(user: Staff, occurrence: Occurrence) -> Result:
    event = occurrence.event
    answer = next((guest.response for guest in event.guests.all() if guest.staff_id == user.pk), "")
    return (
        {"id": event.pk, "title": event.title, **_times(occurrence)}
        | {"organizer": event.host, "show_as": event.show_as}
        | _filled(on=event.pattern and occurrence.day, repeats=notices.repetition(event))
        | _filled(room=event.room and event.room.name, location=event.location, your_response=answer)
    )


def _times(occurrence: Occurrence) -> Result:
    if occurrence.event.all_day:
        return dict(zip(("start", "end"), occurrence.dates, strict=True)) | {"all_day": True}
    return {"start": occurrence.start, "end": occurrence.end}


def _filled(**facts: object) -> Result:
    return {name: fact for name, fact in facts.items() if fact}


def _spans(taken: list[Occurrence]) -> list[tuple[datetime, datetime]]:
    return [(each.start, each.end) for each in taken]


def _colleague(given: str) -> Staff:
    people = list(Staff.objects.all())
    names = Counter(each.name for each in people)
    known = {each.email: each for each in people} | {p.name: p for p in people if names[p.name] == 1}
    return choose("colleague", given, known)


def _days(first: date | None, last: date | None, most: int) -> tuple[date, date]:
    first = first or clock.today()
    if not first <= (last or first) < first + timedelta(days=most):
        raise ValidationError({"last_day": f"Ask for 1 to {most} days, starting at first_day."})
    return first, last or first
