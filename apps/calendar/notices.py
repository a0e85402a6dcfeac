"""The mail that goes to guests and organizers."""

from collections.abc import Sequence
from datetime import datetime

from django.utils import timezone

from apps.calendar.models import Event, Guest, Notice
from apps.calendar.occurrences import Occurrence
from apps.calendar.patterns import Pattern
from apps.inbox import delivery
from apps.inbox.addresses import Address
from apps.workplace import formats
from apps.workplace.transactions import derived

_ANSWERS = {"yes": "Accepted", "no": "Declined", "maybe": "Tentatively accepted"}


def repetition(event: Event) -> str:
    if not event.pattern:
        return ""
    words = Pattern.read(event.pattern).in_words(event.first_day)
    return f"{words}, until {formats.day(event.until)}" if event.until else words


def send(
    event: Event,
    kind: Notice.Kind,
    *,
    about: Occurrence | None = None,
    to: Sequence[str] | None = None,
    remark: str = "",
    at: datetime | None = None,
) -> None:
    guests = [Address(guest.address, guest.name) for guest in event.guests.all()]
    recipients = guests if to is None else [Address(address) for address in to]
    if not recipients:
        return
    when = _when(about or Occurrence(event, event.start, event.end))
    facts = {"When": when, "Organizer": event.host.name or event.host.address}
    if kind != Notice.Kind.CANCELLED:
        facts |= {
            "Repeats": repetition(event),
            "Where": ", ".join(str(place) for place in (event.room, event.location) if place),
            "Guests": ", ".join(guest.name or guest.address for guest in guests),
        }
        remark = event.description
    lines = "\n".join(f"{name}: {value}" for name, value in facts.items() if value)
    with derived():
        message = delivery.deliver(
            sender=event.host,
            to=recipients,
            subject=f"{kind.label}: {event.title} @ {when}"[:255],
            text="\n\n".join(filter(None, [event.title, lines, remark])),
            at=at,
            automatic=True,
        )
    Notice.objects.create(event=event, kind=kind, message=message)


def tell_organizer(guest: Guest) -> None:
    event, verb = guest.event, _ANSWERS[guest.response]
    when = _when(Occurrence(event, event.start, event.end))
    lines = [f"{guest} has {verb.lower()} {event.title} on {when}.", guest.note]
    if guest.proposed_start and guest.proposed_end:
        verb = "New time proposed"
        lines.append(f"Proposed time: {_when(Occurrence(event, guest.proposed_start, guest.proposed_end))}")
    with derived():
        delivery.deliver(
            sender=Address(guest.address, guest.name),
            to=event.host,
            subject=f"{verb}: {event.title}"[:255],
            text="\n\n".join(filter(None, lines)),
            automatic=True,
        )


def _when(occurrence: Occurrence) -> str:
    """In the event's own zone, and naming it: one mail goes to people in several."""
    event = occurrence.event
    with timezone.override(event.tzinfo):
        return occurrence.when + ("" if event.all_day else f" ({timezone.localtime(occurrence.start):%Z})")
