"""Events that are already on people's calendars."""

from collections.abc import Iterable, Sequence
from datetime import date, datetime, time, timedelta
from typing import Any

import factory
from factory.django import DjangoModelFactory

from apps.calendar.models import Event, Guest
from apps.workplace import clock
from apps.workplace.models import Staff
from seeds.dice import dice, pick, weighted
from seeds.stock import stock


def texts() -> Any:
    return stock("company/calendar")


def weekday_between(soonest: int, latest: int) -> date:
    days = (clock.today() + timedelta(days=ahead) for ahead in range(soonest, latest + 1))
    return pick([day for day in days if day.weekday() < 5])


def half_hour(staff: Staff, day: date) -> datetime:
    return datetime.combine(day, time(dice().randint(9, 15), pick([0, 0, 30])), staff.tzinfo)


def guest_list(
    event: Event, people: Iterable[Any], *, optional: bool = False, response: str = ""
) -> list[Guest]:
    """Unsaved. People are staff or contacts. Unless told, they have answered as people do."""
    usual = (
        {"yes": 9, "no": 1} if event.start < clock.now() else {"yes": 14, "pending": 4, "maybe": 1, "no": 1}
    )
    return [
        Guest(
            event=event,
            address=person.email.lower(),
            name=person.name,
            staff=person if isinstance(person, Staff) else None,
            optional=optional,
            response=response or weighted(usual),
        )
        for person in people
    ]


def add_guests(event: Event, people: Iterable[Any], *, optional: bool = False, response: str = "") -> None:
    Guest.objects.bulk_create(guest_list(event, people, optional=optional, response=response))


class EventFactory(DjangoModelFactory[Event]):
    """Give `organizer`. `guests` are staff or contacts, and `guests__response` is how all have answered."""

    class Meta:
        model = Event
        skip_postgeneration_save = True

    class Params:
        day = factory.LazyFunction(lambda: weekday_between(-21, 28))
        minutes = factory.LazyFunction(lambda: pick([30, 30, 45, 60, 60]))
        record = None

    title = factory.LazyFunction(lambda: pick(texts()["internal"]))
    start = factory.LazyAttribute(lambda event: half_hour(event.organizer, event.day))
    end = factory.LazyAttribute(lambda event: event.start + timedelta(minutes=event.minutes))
    zone = factory.SelfAttribute("organizer.zone")
    record_model = factory.LazyAttribute(lambda event: event.record._meta.label if event.record else "")
    record_id = factory.LazyAttribute(lambda event: event.record.pk if event.record else None)

    @factory.post_generation  # type: ignore[untyped-decorator]
    def guests(event: Any, create: bool, people: Sequence[Any] | None, **answers: Any) -> None:
        if people:
            add_guests(event, people, **answers)
