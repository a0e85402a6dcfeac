"""Checks on the calendar."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from typing import Any

from apps.calendar.availability import Span
from apps.calendar.occurrences import Occurrence
from deskgym.spec import checks as spec
from graders.matching import INVITED
from seeds.authoring.checks import AnyOf, Changed, Created
from seeds.authoring.mail import Person, address_of


def Booked(
    name: str,
    /,
    *,
    start: datetime | None = None,
    end: datetime | None = None,
    during: Sequence[Span] = (),
    length: timedelta = timedelta(),
    guests: Iterable[Person] = (),
    optional: Iterable[Person] = (),
    may_invite: Iterable[Person] = (),
    invited: bool = True,
    **values: Any,
) -> spec.Created:
    """One event with all and only these guests, each of whom got an invitation unless `invited` is false.

    Give `start` and `end`; or `length` and the spans that it may be anywhere `during`; or `occurrences`.
    """
    if start:
        values |= {"start": start, "end": end}
    elif length:
        values["end"] = {"field": "start", "plus_minutes": length // timedelta(minutes=1)}
    if during:
        values["start__within"] = [(first, last - length) for first, last in during if last - first >= length]
    people = [(guests, False), (optional, True)]
    wanted = [_guest(person, invited) | {"optional": spare} for group, spare in people for person in group]
    spare = {"guests": [_guest(person, False) | {"optional__in": [True, False]} for person in may_invite]}
    return Created(name, "calendar.Event", guests=wanted, spare=spare, **values)


def Recurs(name: str, starts: Sequence[datetime], length: timedelta, /, **details: Any) -> spec.Check:
    """Meetings at exactly these times, as one series or as separate events."""
    singles = [
        Booked(f"{name}: {start:%b %d}", start=start, end=start + length, **details) for start in starts
    ]
    return AnyOf(
        name, Booked(f"{name}: a series", occurrences=list(starts), length=length, **details), singles
    )


def Moved(name: str, occurrence: Occurrence, /, *, start: datetime, end: datetime) -> spec.Check:
    """This occurrence alone is at another time, with all else as it was, and its guests were told."""
    event, guests = occurrence.event, list(occurrence.event.guests.all())
    if not event.pattern:
        told: dict[str, Any] = {"notices__kind": "updated"} if guests else {}
        return Changed(name, event, start=start, end=end, **told)
    skips = [{"day": day} for day in [*event.skips.values_list("day", flat=True), occurrence.day]]
    kept = {field: getattr(event, field) for field in ("room", "show_as", "private", "record_id")}
    replacement = Booked(
        f"{name}: its new time",
        start=start,
        end=end,
        guests=[guest.address for guest in guests if not guest.optional],
        optional=[guest.address for guest in guests if guest.optional],
        title__same=event.title,
        **kept,
    )
    return AnyOf(name, [Changed(f"{name}: its old time", event, skips=skips), replacement])


def _guest(person: Person, invited: bool) -> dict[str, Any]:
    mailed = {INVITED: address_of(person)} if invited else {}
    return {"address": address_of(person), **mailed}
