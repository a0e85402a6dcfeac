"""Accept an invitation that fits, or decline it and propose the next time that does."""

from datetime import datetime, timedelta

from django.utils import timezone

from apps.calendar import availability, guests
from apps.calendar.availability import Span
from apps.calendar.models import Event, Guest, Notice
from apps.calendar.occurrences import Occurrence
from apps.simulation import hours
from apps.workplace import clock, formats
from apps.workplace.models import Staff

SPANS_OFFERED = 3


def consider(notice: Notice, address: str) -> None:
    """A series is judged by its first occurrence."""
    event, person = notice.event, hours.person_at(address)
    guest = event.guests.filter(address=address, response=Guest.Response.PENDING).first()
    if not (guest and person) or event.cancelled_at or event.end <= clock.now() or not _is_current(notice):
        return
    spans, length = _free(person, event), event.end - event.start
    if event.all_day or any(opens <= event.start and event.end <= closes for opens, closes in spans):
        guests.answer(guest, response=Guest.Response.YES)
        return
    roomy = [(opens, closes) for opens, closes in spans if closes - opens >= length]
    # Times from the day that was asked for come first.
    day = event.start.astimezone(event.tzinfo).date()
    offered = sorted(roomy, key=lambda span: span[0].astimezone(event.tzinfo).date() < day)[:SPANS_OFFERED]
    with timezone.override(event.tzinfo):
        others = "; ".join(f"{formats.moment(a)} to {formats.clock_time(b)}" for a, b in offered)
        zone = f"{timezone.localtime(event.start):%Z}"
    note = "Sorry, I can't make that." + (f" I am free on {others} ({zone})." if offered else "")
    proposed = (offered[0][0], offered[0][0] + length) if offered else None
    guests.answer(guest, response=Guest.Response.NO, note=note, proposed=proposed)


def _is_current(notice: Notice) -> bool:
    """Nobody answers for a time that they were not told of."""
    event = notice.event
    with timezone.override(event.tzinfo):
        return Occurrence(event, event.start, event.end).when in notice.message.body_text


def _free(person: Staff, event: Event) -> list[Span]:
    character, now = hours.character_at(person.email), clock.now()
    since = max(now, event.start - timedelta(days=7))
    if character and character.free is not None:
        given = [(datetime.fromisoformat(a), datetime.fromisoformat(b)) for a, b in character.free]
        spans = [(max(a, now), b) for a, b in given if b > now]
    else:
        spans = hours.at_work(person, since)
    for taken in availability.busy(person, since, since + hours.LOOKAHEAD) if person.pk else ():
        if taken.event.pk != event.pk:
            spans = availability.less(spans, taken)
    return sorted(spans)
