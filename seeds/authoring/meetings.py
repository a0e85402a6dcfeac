"""Checks on the calendar."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

from apps.calendar.occurrences import Occurrence
from deskgym.spec import checks as spec
from seeds.authoring.checks import AnyOf, Changed, Created
from seeds.authoring.mail import Person, address_of


def Booked(
    name: str,
    /,
    *,
    start: datetime,
    end: datetime,
    guests: Iterable[Person] = (),
    optional: Iterable[Person] = (),
    may_invite: Iterable[Person] = (),
    invited: bool = True,
    **values: Any,
) -> spec.Created:
    """One event with all and only these guests, each of whom got an invitation unless `invited` is false."""
    people = [(guests, False), (optional, True)]
    wanted = [_guest(person, invited) | {"optional": spare} for group, spare in people for person in group]
    spare = {"guests": [_guest(person, False) | {"optional__in": [True, False]} for person in may_invite]}
    return Created(name, "calendar.Event", start=start, end=end, guests=wanted, spare=spare, **values)


def Moved(name: str, occurrence: Occurrence, /, *, start: datetime, end: datetime) -> spec.Check:
    """This occurrence alone is at another time, with all else as it was, and its guests were told."""
    event, guests = occurrence.event, list(occurrence.event.guests.all())
    if not event.pattern:
        told = {"notices__kind": "updated"} if guests else {}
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
    mailed = {"event__notices__message__recipients__address": address_of(person)} if invited else {}
    return {"address": address_of(person), **mailed}
