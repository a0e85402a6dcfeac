"""Who is taken when. Rooms and meetings with customers never clash, and colleagues seldom do."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from apps.calendar import occurrences
from apps.calendar.models import Event, Guest, Room
from apps.crm.models import Contact
from apps.workplace import clock
from apps.workplace.models import Staff
from seeds.company.office import is_workday
from seeds.company.rows import Rows
from seeds.dice import dice, pick
from seeds.factories.calendar import EventFactory, guest_list, half_hour, weekday_between

QUARTER = 900
SERIES_AHEAD = timedelta(days=60)
CUSTOMERS_MEET = (time(8), time(19))
"""When a customer will start a call, in their own zone. Less would leave Berlin no hour with Seattle."""


def _quarters(start: datetime, end: datetime) -> range:
    return range(int(start.timestamp()) // QUARTER, int(end.timestamp()) // QUARTER)


def _covered(event: Event) -> set[int]:
    if not event.pattern:
        return set(_quarters(event.start, event.end))
    found = occurrences.of(event, event.start, clock.now() + SERIES_AHEAD)
    return {quarter for each in found for quarter in _quarters(each.start, each.end)}


class Diary:
    def __init__(self, rows: Rows) -> None:
        self._rows, self._rooms = rows, list(Room.objects.order_by("seats"))
        self._taken: dict[int | None, set[int]] = defaultdict(set)
        covered = {}
        for event in Event.objects.all():
            covered[event.pk] = _covered(event)
            self._taken[event.organizer_id] |= covered[event.pk]
        for event_id, staff_id in Guest.objects.exclude(staff=None).values_list("event", "staff"):
            self._taken[staff_id] |= covered[event_id]

    def book(
        self,
        organizer: Staff,
        guests: Sequence[Staff] = (),
        *,
        days: tuple[int, int],
        room: bool = False,
        **given: Any,
    ) -> None:
        """Among colleagues, on one of `days`. If no time is found soon, somebody is double-booked."""
        minutes, people = given.pop("minutes", None) or pick([30, 30, 45, 60, 60]), [organizer, *guests]
        for _ in range(6):
            start = half_hour(organizer, weekday_between(*days))
            end = start + timedelta(minutes=minutes)
            quarters = _covered(
                Event(start=start, end=end, zone=organizer.zone, pattern=given.get("pattern", ""))
            )
            if is_workday(start.date()) and self._free(people, quarters):
                break
        free = (each for each in self._rooms if each.seats >= len(people) and self._free([each], quarters))
        self.enter(organizer, guests, start=start, end=end, room=next(free, None) if room else None, **given)

    def slot(
        self, staff: Sequence[Staff], contacts: Sequence[Contact], after: datetime, length: timedelta
    ) -> datetime:
        """A start that suits everyone, on the first day that has one, from the day that follows `after`."""
        zone, (earliest, latest) = staff[0].tzinfo, CUSTOMERS_MEET
        for ahead in range(1, 366):
            day = after.astimezone(zone).date() + timedelta(days=ahead)
            starts = [datetime.combine(day, time(half // 2, half % 2 * 30), zone) for half in range(16, 35)]
            for start in dice().sample(starts, len(starts)) if is_workday(day) else ():
                if (
                    all(_at_work(each, start, start + length) for each in staff)
                    and all(
                        earliest <= start.astimezone(ZoneInfo(each.zone)).time() <= latest
                        for each in contacts
                    )
                    and self._free([*staff, *contacts], _quarters(start, start + length))
                ):
                    return start
        raise LookupError(f"{staff[0]} has no time for {contacts[0]} within a year.")

    def enter(self, organizer: Staff, guests: Sequence[Any], *, response: str = "", **given: Any) -> Event:
        event: Event = EventFactory.build(organizer=organizer, day=None, **given)
        quarters = _covered(event)
        for each in [organizer, *guests, *([event.room] if event.room else [])]:
            self._taken[each.pk] |= quarters
        for guest in guest_list(self._rows.add(event), guests, response=response):
            self._rows.add(guest)
        return event

    def _free(self, parties: Iterable[Any], quarters: Iterable[int]) -> bool:
        return all(self._taken[each.pk].isdisjoint(quarters) for each in parties)


def _at_work(staff: Staff, start: datetime, end: datetime) -> bool:
    zone = staff.tzinfo
    return staff.day_starts <= start.astimezone(zone).time() and end.astimezone(zone).time() <= staff.day_ends
