"""Days whose meetings are all the task's own."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from django.db.models import Q

from apps.calendar import occurrences
from apps.calendar.availability import holidays
from apps.calendar.models import Event, Skip, involving
from apps.calendar.occurrences import DAY, Occurrence
from apps.crm.models import Contact
from apps.workplace import clock
from apps.workplace.formats import clock_time, day
from apps.workplace.models import Staff
from deskgym.spec import Check
from graders.matching import INVITED
from seeds.authoring import Changed
from seeds.dice import chance, dice, pick
from seeds.factories.calendar import EventFactory
from seeds.families.over_time.scenes import at

HOUR = timedelta(hours=1)
CUSTOMER_MEETINGS = [
    "Check-in",
    "Progress call",
    "Planning session",
    "Catch-up",
    "Status call",
    "Walkthrough",
]


def clear(people: Sequence[Staff], first: date, last: date | None = None, *, rooms: bool = False) -> None:
    """Empty these days of whatever the people had on, and with `rooms` of whatever held a room."""
    theirs = Q(room__isnull=False) if rooms else Q()
    for each in people:
        theirs |= involving(each)
    span = at(people[0], first, 0), at(people[0], (last or first) + DAY, 0)
    for found in occurrences.between(Event.objects.filter(theirs), *span):
        if found.event.pattern:
            Skip.objects.create(event=found.event, day=found.day)
        else:
            Event.objects.filter(pk=found.event.pk).update(cancelled_at=clock.now())


def cancel_leave(*people: Staff) -> None:
    Event.objects.filter(organizer__in=people, show_as="away").update(cancelled_at=clock.now())


def meeting(organizer: Staff, start: datetime, minutes: int = 60, **details: Any) -> Occurrence:
    """Its guests have said yes, unless `guests__response` says otherwise."""
    answers = {"guests__response": "yes"} if "guests" in details else {}
    event = EventFactory.create(organizer=organizer, start=start, minutes=minutes, **answers | details)
    return occurrences.nearest(event, start)


def leave(me: Staff, first: date, last: date) -> Occurrence:
    title, end = pick(["Annual leave", "Time off", "Vacation"]), at(me, last + DAY, 0)
    return meeting(me, at(me, first, 0), end=end, title=title, all_day=True, show_as="away")


def working_day(start: date, steps: int) -> date:
    """So many working days later, or earlier."""
    closed, step = holidays(start - 60 * DAY, start + 60 * DAY), DAY if steps > 0 else -DAY
    for _ in range(abs(steps)):
        start += step
        while start.weekday() > 4 or start in closed:
            start += step
    return start


def their_time(contact: Contact, moment: datetime) -> str:
    return clock_time(moment.astimezone(ZoneInfo(contact.zone)).time())


@dataclass(frozen=True)
class Offer:
    """Three hours that a customer offers, and the first of them that is free."""

    words: str
    right: datetime
    wrong: datetime


def offer(contact: Contact, people: Sequence[Staff], on: date) -> Offer:
    clear(people, on)
    spare, *starts = (at(people[0], on, hour) for hour in dice().sample(range(10, 16), 4))
    right = pick(starts)
    for start in [*starts, spare]:
        earlier = start in starts[: starts.index(right)]
        if earlier or (start != right and chance(0.5)):
            meeting(pick(people), start)
    first, second, third = (their_time(contact, start) for start in starts)
    words = f"on {day(on)}: [ideally|best of all] at {first}, else at {second}, or failing that at {third}"
    return Offer(words, right, pick([start for start in starts if start != right]))


def Invited(name: str, event: Event, *people: Staff | Contact) -> Check:
    """These people, and no others, have joined the guests, and were told."""
    staying = [{"address": guest.address} for guest in event.guests.all()]
    addresses = [each.email.lower() for each in people]
    joining = [{"address": each, INVITED: each, "optional__in": [True, False]} for each in addresses]
    return Changed(name, event, guests=[*staying, *joining], free=["description"])


def Responded(name: str, me: Staff, event: Event, response: str) -> Check:
    free = ["note", "proposed_start", "proposed_end"]
    return Changed(name, event.guests.get(staff=me), response=response, free=free)
