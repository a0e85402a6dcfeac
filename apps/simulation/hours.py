"""Who is behind an address, and when they get round to things."""

from datetime import datetime, timedelta

from apps.calendar import availability
from apps.crm.models import Contact, Lead
from apps.simulation.models import USUAL_DELAY, Character
from apps.workplace import clock
from apps.workplace.models import Organization, Staff

LOOKAHEAD = timedelta(days=60)


def person_at(address: str) -> Staff | None:
    """A colleague, or an unsaved stand-in who keeps office hours in an outsider's zone."""
    if colleague := Staff.objects.filter(email__iexact=address).first():
        return colleague if colleague.active else None
    contact = Contact.objects.filter(email__iexact=address).first()
    if contact or character_at(address) or Lead.objects.filter(email__iexact=address).exists():
        return Staff(email=address, zone=(contact and contact.zone) or Organization.objects.get().zone)
    return None


def character_at(address: str) -> Character | None:
    return Character.objects.filter(address=address.lower()).first()


def at_work(person: Staff, start: datetime) -> list[availability.Span]:
    end = start + LOOKAHEAD
    closed = availability.holidays(start.date() - timedelta(days=1), end.date())
    return list(availability.working_hours(person, start, end, closed))


def gets_to_it(person: Staff) -> datetime:
    """Their delay from now, counted in their working hours."""
    character = character_at(person.email)
    left = timedelta(minutes=character.delay if character else USUAL_DELAY)
    for opens, closes in at_work(person, clock.now()):
        if opens + left <= closes:
            return opens + left
        left -= closes - opens
    return clock.now() + LOOKAHEAD
