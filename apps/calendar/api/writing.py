"""Booking, changing, cancelling and answering events."""

from datetime import date, datetime, time
from typing import Annotated, Any, Literal, TypedDict, Unpack
from zoneinfo import ZoneInfo

from django.core.exceptions import ValidationError
from pydantic import Field

from apps.calendar import booking, guests, links, occurrences
from apps.calendar.api.reading import Day, described, occurrence_of, room_named
from apps.calendar.booking import Scope
from apps.calendar.details import MAX_COUNT, ZONES
from apps.calendar.forms import PRESETS
from apps.calendar.models import Event
from apps.calendar.occurrences import DAY, Occurrence
from apps.calendar.patterns import Pattern
from apps.workplace import access
from apps.workplace.api.choices import choose
from apps.workplace.api.tools import Result, tool
from apps.workplace.fields import AddressField
from apps.workplace.models import Staff

Notify = Annotated[bool, "Whether the guests are sent mail about it."]
Reach = Annotated[Scope | None, "How much of a series is meant. A series needs it."]


class Particulars(TypedDict, total=False):
    all_day: Annotated[bool, "If so, start and end are its first and last day."]
    zone: Annotated[str, "The zone whose clock a series follows."]
    guests: Annotated[list[str], "Addresses: the whole list."]
    optional: Annotated[list[str], "Addresses of optional guests."]
    room: Annotated[str | None, "A room's name."]
    location: str
    description: str
    repeats: Annotated[str | None, f"{', '.join(PRESETS)}, or such as FREQ=WEEKLY;INTERVAL=3;BYDAY=MO,TH."]
    until: Annotated[date | None, "A series' last day."]
    count: Annotated[int, Field(ge=1, le=MAX_COUNT), "Or its number of occurrences."]
    show_as: Literal["busy", "free", "away"]
    private: bool
    reminder: Annotated[int | None, "Minutes before: 0, 5, 10, 30, 60 or 1440."]
    record: Annotated[int | None, "The id of the record that it is about."]


class Changes(Particulars, total=False):
    title: str
    start: Annotated[datetime, "Without end, the event keeps its length."]
    end: datetime


@tool("POST", "calendar/events")
def book_event(
    user: Staff,
    title: str,
    start: datetime,
    end: datetime,
    notify: Notify = True,
    **more: Unpack[Particulars],
) -> Result:
    """Put an event or a series on your calendar, and invite its guests."""
    details = _details(user, {"title": title, "start": start, "end": end, **more}, None)
    event = booking.book(user, notify=notify, **details)
    return described(user, Occurrence(event, event.start, event.end))


@tool("PATCH", "calendar/events/{event}")
def change_event(
    user: Staff,
    event: Event,
    on: Day = None,
    scope: Reach = None,
    notify: Notify = True,
    **changes: Unpack[Changes],
) -> Result:
    """Move or change an event that you organize. What you leave out stays as it is."""
    access.require(user, "edit", event)
    occurrence = _meant(event, on, scope)
    if event.pattern and scope == "one" and changes.keys() & {"repeats", "until", "count"}:
        raise ValidationError({"scope": "One occurrence can't change how its series repeats."})
    details = _details(user, dict(changes), occurrence)
    changed = booking.change(user, occurrence, scope=scope or "one", notify=notify, **details)
    return described(user, occurrences.nearest(changed, details.get("start", occurrence.start)))


@tool("DELETE", "calendar/events/{event}")
def cancel_event(
    user: Staff, event: Event, on: Day = None, scope: Reach = None, notify: Notify = True
) -> Result:
    """Delete an event that you organize. To decline someone else's, use respond_to_event."""
    access.require(user, "delete", event)
    booking.cancel(user, _meant(event, on, scope), scope=scope or "one", notify=notify)
    return {"id": event.pk, "cancelled": scope if event.pattern else "all"}


@tool("POST", "calendar/events/{event}/response")
def respond_to_event(
    user: Staff,
    event: Event,
    response: Literal["yes", "no", "maybe"],
    note: str = "",
    proposed_start: datetime | None = None,
    proposed_end: datetime | None = None,
) -> Result:
    """Answer an invitation, for the whole of a series. A note or another time is mailed to the organizer."""
    if proposed_end and not proposed_start:
        raise ValidationError({"proposed_start": "A proposed time needs a start."})
    length = event.end - event.start
    proposed = (proposed_start, proposed_end or proposed_start + length) if proposed_start else None
    guests.respond(user, event, response=response, note=note.strip(), proposed=proposed)
    return described(user, occurrence_of(event, None))


def _meant(event: Event, on: date | None, scope: Scope | None) -> Occurrence:
    """A page always has one occurrence open, and asks how far to go. A call has to say both."""
    if event.pattern and scope is None:
        raise ValidationError({"scope": "This is a series. Choose from: one, following, all."})
    if event.pattern and on is None and scope != "all":
        raise ValidationError({"on": "This is a series. Give the day of the occurrence that you mean."})
    return occurrence_of(event, on)


def _details(user: Staff, given: dict[str, Any], before: Occurrence | None) -> dict[str, Any]:
    """Keywords for `Details`."""
    details: dict[str, Any] = {
        name: value.strip() if isinstance(value, str) else value for name, value in given.items()
    }
    if "zone" in given:
        details["zone"] = choose("time zone", given["zone"], {zone: zone for zone in sorted(ZONES)})
    if "room" in given:
        details["room"] = room_named(given["room"]) if given["room"] else None
    for name in given.keys() & {"guests", "optional"}:
        details[name] = [AddressField().clean(address) for address in given[name]]
    if "repeats" in given:
        details["repeats"] = _pattern(details["repeats"]) if given["repeats"] else None
    if (given.get("until") or given.get("count")) and not details.get(
        "repeats", before and before.event.pattern
    ):
        raise ValidationError({"repeats": "Only an event that repeats has a last day or a count."})
    if "record" in given:
        pk = details.pop("record")
        record = links.find(user, pk or 0)
        if pk is not None and record is None:
            raise ValidationError({"record": "That record doesn't exist, or isn't shared with you."})
        details |= {"record_model": record._meta.label if record else "", "record_id": pk}
    if given.keys() & {"start", "end", "all_day", "zone"}:
        zone = ZoneInfo(details.get("zone") or (before.event.zone if before else user.zone))
        details["start"], details["end"] = _span(given, before, zone)
    return details


def _span(given: dict[str, Any], before: Occurrence | None, zone: ZoneInfo) -> tuple[datetime, datetime]:
    if not given.get("all_day", before and before.event.all_day):
        if before is None:
            return given["start"], given["end"]
        start = given.get("start", before.start)
        return start, given.get("end", start + (before.end - before.start))
    was = before.dates if before else (date.min, date.min)
    first = given["start"].date() if "start" in given else was[0]
    last = given["end"].date() if "end" in given else first + (was[1] - was[0])
    return datetime.combine(first, time(), zone), datetime.combine(last + DAY, time(), zone)


def _pattern(text: str) -> Pattern:
    if "=" not in text:
        return choose("way to repeat named", text, PRESETS)[1]
    try:
        return Pattern.read(text.upper().removeprefix("RRULE:"))
    except ValueError as error:
        raise ValidationError({"repeats": f"{error} Give its end as until or count."}) from None
