"""Who is invited, and how they answer."""

from datetime import datetime

from django.core.exceptions import ValidationError
from django.db.models.functions import Lower

from apps.calendar import availability, notices
from apps.calendar.details import Details
from apps.calendar.models import Event, Guest, Reply
from apps.calendar.occurrences import Occurrence
from apps.inbox import directory
from apps.workplace.access import Denied
from apps.workplace.models import Staff
from apps.workplace.transactions import derived, service

UNANSWERED = {"response": Guest.Response.PENDING, "note": "", "proposed_start": None, "proposed_end": None}


def listed(event: Event, wanted: Details) -> dict[str, bool]:
    """Each guest's address, and whether they are optional. The organizer is no guest."""
    everyone = {address.lower(): True for address in wanted.optional}
    everyone |= {address.lower(): False for address in wanted.guests}
    return {address: everyone[address] for address in sorted(everyone) if address != event.host.address}


def invite(event: Event, wanted: Details, earlier: Occurrence | None) -> None:
    """Make the guest list as wanted. Answers stand as long as the time does."""
    wishes = listed(event, wanted)
    same_time = earlier is not None and (earlier.start, earlier.end) == (event.start, event.end)
    answers = {guest.address: guest.response for guest in earlier.event.guests.all()} if earlier else {}
    event.guests.exclude(address__in=wishes).delete()
    people = directory.people(list(wishes))
    colleagues = {s.email.lower(): s for s in Staff.objects.alias(at=Lower("email")).filter(at__in=wishes)}
    for address, optional in wishes.items():
        known = {"name": people[address].name if address in people else "", "staff": colleagues.get(address)}
        guest, new = event.guests.update_or_create(address=address, defaults={"optional": optional, **known})
        with derived():
            row = Guest.objects.filter(pk=guest.pk)
            if same_time and address in answers:
                row.update(response=answers[address])
            elif new or not same_time:
                row.update(**UNANSWERED | _away_reply(guest, event))
    event.refresh_from_db()


@service
def respond(
    user: Staff,
    event: Event,
    *,
    response: str,
    note: str = "",
    proposed: tuple[datetime, datetime] | None = None,
) -> Guest:
    guest = event.guests.filter(staff=user).first()
    if guest is None:
        raise Denied("Only a guest can answer an invitation.")
    return answer(guest, response=response, note=note, proposed=proposed)


@service
def answer(
    guest: Guest, *, response: str, note: str = "", proposed: tuple[datetime, datetime] | None = None
) -> Guest:
    """Record any guest's answer, and tell the organizer. It checks no right."""
    if response not in (Guest.Response.YES, Guest.Response.NO, Guest.Response.MAYBE):
        raise ValidationError({"response": "Answer yes, no or maybe."})
    if proposed and proposed[1] <= proposed[0]:
        raise ValidationError({"end": "The end must be after the start."})
    if guest.response == response and not note and not proposed:
        return guest
    guest.response, guest.note = response, note
    guest.proposed_start, guest.proposed_end = proposed or (None, None)
    guest.clean_fields(exclude=["id", "event", "staff", "proposed_start", "proposed_end"])
    guest.save()
    if note or proposed:
        Reply.objects.create(guest=guest)
    notices.tell_organizer(guest)
    return guest


def _away_reply(guest: Guest, event: Event) -> dict[str, str]:
    taken = (
        availability.busy(guest.staff, event.start, event.end) if guest.staff and not event.pattern else []
    )
    away = any(other.event.show_as == Event.ShowAs.AWAY and other.event.pk != event.pk for other in taken)
    return {"response": Guest.Response.NO, "note": "Out of office"} if away else {}
