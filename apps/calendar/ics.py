"""iCalendar files, in and out."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

import icalendar
from django.core.exceptions import ValidationError

from apps.calendar import booking, occurrences
from apps.calendar.details import ZONES
from apps.calendar.models import Event, Skip
from apps.calendar.occurrences import DAY
from apps.calendar.patterns import Pattern
from apps.workplace import clock
from apps.workplace.models import Export, Organization, Staff
from apps.workplace.transactions import service, writing

MAX_BYTES = 2**20
MAX_EVENTS = 500
_STATUS = {"pending": "NEEDS-ACTION", "yes": "ACCEPTED", "no": "DECLINED", "maybe": "TENTATIVE"}
# Spaces before a folded line's continuation belong to its text.
_PADDING = re.compile(rb"(?<![ \t])[ \t]++(?=\n(?![ \t])|\Z)")
_FOLLOW_THE_START = {"BYMONTHDAY": "day", "BYMONTH": "month"}


@dataclass
class Imported:
    events: list[Event] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)


@service
def export(user: Staff, events: Iterable[Event]) -> bytes:
    calendar, listed = icalendar.Calendar(), list(events)
    calendar.add("prodid", "-//Desk//Calendar//EN")
    calendar.add("version", "2.0")
    domain = Organization.objects.get().domain
    for event in listed:
        calendar.add_component(_component(event, domain))
    calendar.add_missing_timezones()
    Export.objects.create(
        staff=user, model=Event._meta.label, record_ids=sorted(event.pk for event in listed)
    )
    return bytes(calendar.to_ical())


@service
def import_file(user: Staff, content: bytes) -> Imported:
    """Add a file's events to the user's own calendar. Nobody is invited."""
    if len(content) > MAX_BYTES:
        raise ValidationError({"file": f"A calendar file can be {MAX_BYTES // 2**20} MB at most."})
    components = events_in(content)
    if not 0 < len(components) <= MAX_EVENTS:
        raise ValidationError({"file": f"It has {len(components)} events. A file needs 1 to {MAX_EVENTS}."})
    result = Imported()
    for component in components:
        try:
            with writing():
                result.events.append(_add(user, component, components))
        except (ValidationError, ValueError, OverflowError) as error:
            cause = " ".join(error.messages) if isinstance(error, ValidationError) else str(error)
            result.skipped.append(f"{_title(component)}: {cause[:200]}")
    return result


def events_in(content: bytes) -> list[Any]:
    try:
        calendars = icalendar.Calendar.from_ical(
            _PADDING.sub(b"", b"\n".join(content.splitlines())), multiple=True
        )
    except (ValueError, TypeError, IndexError):
        raise ValidationError({"file": "That is not an iCalendar (.ics) file."}) from None
    return [component for calendar in calendars for component in calendar.walk("VEVENT")]


def _component(event: Event, domain: str) -> icalendar.Event:
    def local(moment: datetime) -> date:
        there = moment.astimezone(event.tzinfo)
        return there.date() if event.all_day else there

    component = icalendar.Event()
    where = ", ".join(str(place) for place in (event.room, event.location) if place)
    properties = {
        "uid": f"{event.pk}@{domain}",
        "dtstamp": clock.now(),
        "summary": event.title,
        "dtstart": local(event.start),
        "dtend": local(event.end),
        "location": where,
        "description": event.description,
        "class": "PRIVATE" if event.private else "",
        "transp": "TRANSPARENT" if event.show_as == Event.ShowAs.FREE else "",
        "organizer": f"mailto:{event.host.address}",
        "exdate": [local(occurrences.falling_on(event, skip.day).start) for skip in event.skips.all()],
    }
    for name, value in properties.items():
        if value:
            component.add(name, value)
    if event.pattern:
        rule = icalendar.vRecur.from_ical(event.pattern)
        if event.until:
            last = occurrences.falling_on(event, event.until)
            rule["UNTIL"] = [last.day if event.all_day else last.start.astimezone(UTC)]
        component.add("rrule", rule)
    for guest in event.guests.all():
        role = "OPT-PARTICIPANT" if guest.optional else "REQ-PARTICIPANT"
        component.add(
            "attendee", f"mailto:{guest.address}", {"ROLE": role, "PARTSTAT": _STATUS[guest.response]}
        )
    return component


def _title(component: Any) -> str:
    return str(component.get("summary") or "(no title)")[:200]


def _add(user: Staff, component: Any, siblings: list[Any]) -> Event:
    if str(component.get("status", "")).upper() == "CANCELLED":
        raise ValueError("It was cancelled.")
    if "dtstart" not in component or component.errors:
        raise ValueError("Its start or end can't be read.")
    named = getattr(getattr(component.start, "tzinfo", None), "key", "UTC")
    zone = ZoneInfo(named if named in ZONES and named != "UTC" else user.zone)
    start, end = moment_of(component.start, zone), moment_of(component.end, zone)
    all_day = not isinstance(component.start, datetime)
    title = " ".join(_title(component).split())
    if Event.objects.filter(organizer=user, title=title, start=start).exists():
        raise ValueError("It is on your calendar already.")
    event = booking.book(
        user,
        title=title,
        start=start,
        end=end if end != start else start + (DAY if all_day else timedelta(minutes=30)),
        zone=zone.key,
        all_day=all_day,
        location=str(component.get("location", ""))[:200],
        description=str(component.get("description", ""))[:8000],
        private=str(component.get("class", "")).upper() in ("PRIVATE", "CONFIDENTIAL"),
        show_as="free" if str(component.get("transp", "")).upper() == "TRANSPARENT" else "busy",
        **repetition(component.get("rrule"), start.astimezone(zone)),
    )
    if event.pattern:
        moved = [
            s["recurrence-id"].dt
            for s in siblings
            if "recurrence-id" in s and s.get("uid") == component.get("uid")
        ]
        days = {moment_of(moment, zone).astimezone(zone).date() for moment in [*component.exdates, *moved]}
        Skip.objects.bulk_create(Skip(event=event, day=day) for day in sorted(days))
    return event


def moment_of(value: date, zone: ZoneInfo) -> datetime:
    if not isinstance(value, datetime):
        return datetime.combine(value, time(), zone)
    return value if value.tzinfo else value.replace(tzinfo=zone)


def repetition(rule: Any, start: datetime) -> dict[str, Any]:
    if rule is None:
        return {}
    if not isinstance(rule, icalendar.vRecur):
        raise ValueError("Desk can repeat an event by one rule only.")
    parts = {name: list(values) for name, values in rule.items() if name != "WKST"}
    until, count = parts.pop("UNTIL", [None])[0], parts.pop("COUNT", [None])[0]
    for name, attribute in _FOLLOW_THE_START.items():
        if [int(value) for value in parts.get(name, [])] == [getattr(start, attribute)]:
            del parts[name]
    if parts.get("FREQ") == ["DAILY"] and "BYDAY" in parts and parts.get("INTERVAL", [1]) == [1]:
        parts["FREQ"] = ["WEEKLY"]
    if len(parts.get("BYSETPOS", [])) == len(parts.get("BYDAY", [])) == 1:
        parts["BYDAY"] = [f"{parts.pop('BYSETPOS')[0]}{parts['BYDAY'][0]}"]
    names = sorted(parts, key=lambda name: (name != "FREQ", name != "INTERVAL"))
    text = ";".join(f"{name}={','.join(map(str, parts[name]))}" for name in names).upper()
    if isinstance(until, datetime):
        last = until.astimezone(start.tzinfo) if until.tzinfo else until
        until = last.date() - DAY * (last.time() < start.time())
    return {"repeats": Pattern.read(text), "until": until, "count": count}
