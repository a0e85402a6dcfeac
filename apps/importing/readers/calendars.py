"""iCalendar files."""

from datetime import date, datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from django.core.exceptions import ValidationError

from apps.calendar import ics
from apps.calendar.details import MAX_GUESTS, ZONES, Details
from apps.calendar.occurrences import DAY
from apps.importing.batch import Attendee, Batch, Meeting
from apps.importing.errors import Refused
from apps.importing.masking.words import tidy
from apps.inbox import markup
from apps.inbox.addresses import Address

MAX_EVENTS = 2000
_RESPONSES = {"ACCEPTED": "yes", "DECLINED": "no", "TENTATIVE": "maybe"}


def read(name: str, content: bytes, batch: Batch, zone: ZoneInfo) -> None:
    """`zone` is for times that name none."""
    if len(batch.meetings) + content.upper().count(b"BEGIN:VEVENT") > MAX_EVENTS:
        raise Refused(f"An import can hold {MAX_EVENTS:,} events. Export a shorter period.")
    components = ics.events_in(content)
    if not components:
        raise Refused("It has no events. It may have been cut short.")
    moved: dict[str, list[date]] = {}
    for component in components:
        if isinstance(day := getattr(component.get("recurrence-id"), "__dict__", {}).get("dt"), date):
            moved.setdefault(str(component.get("uid")), []).append(day)
    for number, component in enumerate(components, 1):
        where = f"{name}, event {number}"
        try:
            batch.meetings.append(_meeting(where, component, zone, moved.get(str(component.get("uid")), [])))
        except ValidationError as error:
            batch.skip(where, " ".join(error.messages))
        except (ValueError, OverflowError, TypeError, AttributeError) as error:
            batch.skip(where, str(error) if isinstance(error, ValueError) else "Its times can't be read.")
        else:
            if "rdate" in component:
                batch.skip(f"{where}, RDATE", "Extra dates of a series are left out.")
            if "attach" in component:
                batch.skip(
                    f"{where}, attachment", "Attachments are left out: names in them can't be replaced."
                )


def _meeting(where: str, component: Any, home: ZoneInfo, moved: list[date]) -> Meeting:
    if _text(component, "status").upper() == "CANCELLED":
        raise ValueError("It was cancelled.")
    if "dtstart" not in component or {name for name, _ in component.errors} & {"DTSTART", "DTEND", "RRULE"}:
        raise ValueError("Its start, end or repetition can't be read.")
    named = getattr(getattr(component.start, "tzinfo", None), "key", "UTC")
    zone = ZoneInfo(named) if named in ZONES and named != "UTC" else home
    start, end = ics.moment_of(component.start, zone), ics.moment_of(component.end, zone)
    all_day, description = not isinstance(component.start, datetime), _text(component, "description")
    if "</" in description or "<br" in description:
        description = markup.to_text(markup.sanitise(description.replace("\n", "<br>")))
    details = Details(
        title=" ".join(_text(component, "summary").split()) or "(no title)",
        start=start,
        end=end if end != start else start + (DAY if all_day else timedelta(minutes=30)),
        zone=zone.key,
        all_day=all_day,
        location=_text(component, "location"),
        description=description,
        private=_text(component, "class").upper() in ("PRIVATE", "CONFIDENTIAL"),
        show_as="free" if _text(component, "transp").upper() == "TRANSPARENT" else "busy",
        **ics.repetition(component.get("rrule"), start.astimezone(zone)),
    )
    details.columns()
    guests = [
        Attendee(who, each.params.get("ROLE") == "OPT-PARTICIPANT", _response(each))
        for each in _listed(component, "attendee")
        if (who := _party(each)) and each.params.get("CUTYPE") not in ("ROOM", "RESOURCE")
    ]
    if len(guests) > MAX_GUESTS:
        raise ValueError(f"It has more than {MAX_GUESTS} guests.")

    def day_of(moment: date) -> date:
        return ics.moment_of(moment, zone).astimezone(zone).date()

    return Meeting(
        where=where,
        uid=_text(component, "uid") or f"{details.title} {start}",
        details=details,
        host=next(filter(None, map(_party, _listed(component, "organizer"))), None),
        guests=guests,
        skips=set(map(day_of, [*component.exdates, *moved])) if details.repeats else set(),
        replaces=day_of(component["recurrence-id"].dt) if "recurrence-id" in component else None,
    )


def _listed(component: Any, name: str) -> list[Any]:
    found = component.get(name, [])
    return found if isinstance(found, list) else [found]


def _text(component: Any, name: str) -> str:
    return tidy("".join(map(str, _listed(component, name)[:1]))[:20_000]).strip()


def _response(attendee: Any) -> str:
    return _RESPONSES.get(str(attendee.params.get("PARTSTAT")).upper(), "pending")


def _party(value: Any) -> Address | None:
    address, shown = str(value.params.get("EMAIL") or value).lower(), tidy(str(value.params.get("CN", "")))
    party = Address(address.removeprefix("mailto:"), "" if "@" in shown else shown[:120])
    return party if party.valid and not party.domain.endswith("calendar.google.com") else None
