"""Rooms, holidays, standing meetings, and seven weeks of everything else."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime, time, timedelta
from typing import Any

from dateutil.rrule import rrulestr

from apps.calendar import occurrences
from apps.calendar.models import Event, Holiday, Room
from apps.crm.models import Deal
from apps.workplace import clock
from apps.workplace.models import Staff
from seeds.company.plan import Plan
from seeds.dice import chance, dice, pick
from seeds.factories.calendar import EventFactory, half_hour, texts, weekday_between

EARLIEST, LATEST = -21, 28
QUARTER = timedelta(minutes=15)


class _Diary:
    """Who is taken when, so that rooms never clash and people seldom do."""

    def __init__(self) -> None:
        self.taken: dict[int, set[datetime]] = defaultdict(set)
        self.rooms = list(Room.objects.order_by("seats"))
        self.closed = set(Holiday.objects.values_list("day", flat=True))

    def book(
        self,
        organizer: Staff,
        guests: Sequence[Any] = (),
        *,
        room: bool = False,
        days: tuple[int, int],
        **given: Any,
    ) -> None:
        minutes = given.pop("minutes", None) or pick([30, 30, 45, 60, 60])
        people = [organizer, *(guest for guest in guests if isinstance(guest, Staff))]
        for _ in range(6):
            start = half_hour(organizer, weekday_between(*days))
            draft = Event(start=start, end=start + timedelta(minutes=minutes), zone=organizer.zone)
            draft.pattern = given.get("pattern", "")
            quarters = self._quarters(draft)
            if start.date() not in self.closed and not any(quarters & self.taken[each.pk] for each in people):
                break
        free = [
            each for each in self.rooms if each.seats >= len(people) and not quarters & self.taken[each.pk]
        ]
        place = free[0] if room and free else None
        for each in [*people, *([place] if place else [])]:
            self.taken[each.pk] |= quarters
        EventFactory.create(
            organizer=organizer, start=start, minutes=minutes, room=place, guests=guests, **given
        )

    def leave(self, staff: Staff) -> None:
        start = datetime.combine(weekday_between(EARLIEST, LATEST), time(), staff.tzinfo)
        end = start + timedelta(days=min(pick([1, 1, 2, 5]), 5 - start.weekday()))
        title = pick(texts()["away"])
        event = EventFactory.create(
            organizer=staff, title=title, start=start, end=end, all_day=True, show_as="away"
        )
        self.taken[staff.pk] |= self._quarters(event)

    @staticmethod
    def _quarters(event: Event) -> set[datetime]:
        found = occurrences.of(event, event.start, clock.now() + timedelta(days=LATEST + 7))
        return {each.start + QUARTER * n for each in found for n in range((each.end - each.start) // QUARTER)}


def fill_calendars(plan: Plan) -> None:
    Room.objects.bulk_create(Room(**room) for room in texts()["rooms"])
    new_year = datetime.combine(plan.now.date().replace(year=plan.now.year - 1, month=1, day=1), time())
    for name, rule in texts()["holidays"].items():
        days = rrulestr(f"FREQ=YEARLY;COUNT=3;{rule}", dtstart=new_year)
        Holiday.objects.bulk_create(Holiday(name=name, day=day.date()) for day in days)
    staff, diary, span = list(Staff.objects.prefetch_related("reports")), _Diary(), (EARLIEST, LATEST)
    _standing_meetings(diary, staff)
    for person in dice().sample(staff, 15):
        diary.leave(person)
    _customer_meetings(diary, 400 * plan.size)
    for _ in range(190):
        organizer, *guests = dice().sample(staff, dice().randint(2, 5))
        agenda = pick(texts()["internal_agendas"])
        diary.book(organizer, guests, room=chance(0.6), days=span, description=agenda)
    for _ in range(125):
        diary.book(
            pick(staff), days=span, title=pick(texts()["alone"]), show_as=pick(["busy", "busy", "free"])
        )
    for _ in range(40):
        diary.book(pick(staff), days=span, title=pick(texts()["private"]), private=True)


def _standing_meetings(diary: _Diary, staff: list[Staff]) -> None:
    began: dict[str, Any] = {"days": (-70, -36), "guests__response": "yes"}
    for manager in staff:
        reports = list(manager.reports.all())
        if len(reports) > 1:
            for title in dice().sample(texts()["team_meetings"][manager.department], 2):
                diary.book(manager, reports, room=True, title=title, pattern="FREQ=WEEKLY", **began)
        for report in reports:
            title = f"{manager.first_name} / {report.first_name} 1:1"
            pattern = pick(["FREQ=WEEKLY", "FREQ=WEEKLY;INTERVAL=2"])
            diary.book(manager, [report], title=title, pattern=pattern, minutes=30, **began)


def _customer_meetings(diary: _Diary, count: int) -> None:
    recent = clock.today() + timedelta(days=3 * EARLIEST)
    deals = Deal.objects.filter(close_date__gte=recent).select_related("account", "owner__manager")
    for deal in dice().choices(list(deals.prefetch_related("contact_roles__contact")), k=count):
        contacts = [role.contact for role in deal.contact_roles.all()]
        values = {"account": deal.account.name, "contact": contacts[0].name, "deal": deal.name}
        diary.book(
            deal.owner,
            [*contacts[: dice().randint(1, 2)], *([deal.owner.manager] if chance(0.12) else [])],
            days=(max(EARLIEST, (deal.created_at - clock.now()).days + 2), LATEST),
            title=pick(texts()["with_customers"][deal.stage]).format(**values),
            description=pick(texts()["customer_agendas"]).format(**values),
            location=pick(texts()["locations"]),
            record=deal,
        )
