"""Rooms, holidays, standing meetings, and seven weeks of events among the staff."""

from datetime import datetime, time, timedelta
from typing import Any

from dateutil.rrule import rrulestr

from apps.calendar.models import Holiday, Room
from apps.workplace.models import Staff
from seeds.company.diary import Diary
from seeds.company.plan import Plan
from seeds.company.rows import Rows
from seeds.dice import chance, dice, pick
from seeds.factories.business import with_own
from seeds.factories.calendar import texts, weekday_between

EARLIEST, LATEST = -21, 28
ONE_TO_ONES = 4


def fill_calendars(plan: Plan) -> None:
    Room.objects.bulk_create(Room(**room) for room in texts()["rooms"])
    new_year = datetime.combine(plan.now.date().replace(year=plan.now.year - 1, month=1, day=1), time())
    for name, rule in texts()["holidays"].items():
        days = rrulestr(f"FREQ=YEARLY;COUNT=3;{rule}", dtstart=new_year)
        Holiday.objects.bulk_create(Holiday(name=name, day=day.date()) for day in days)
    rows = Rows()
    staff, diary, span = list(Staff.objects.prefetch_related("reports")), Diary(rows), (EARLIEST, LATEST)
    _standing_meetings(diary, staff)
    for person in dice().sample(staff, len(staff) * 3 // 5):
        _leave(diary, person)
    for _ in range(190 * plan.size):
        organizer, *guests = dice().sample(staff, dice().randint(2, 5))
        title, agenda = pick(with_own("company/calendar", "internal")), pick(texts()["internal_agendas"])
        diary.book(organizer, guests, room=chance(0.6), days=span, title=title, description=agenda)
    for _ in range(125 * plan.size):
        diary.book(
            pick(staff), days=span, title=pick(texts()["alone"]), show_as=pick(["busy", "busy", "free"])
        )
    for _ in range(40 * plan.size):
        diary.book(pick(staff), days=span, title=pick(texts()["private"]), private=True)
    rows.flush()


def _leave(diary: Diary, staff: Staff) -> None:
    start = datetime.combine(weekday_between(EARLIEST, LATEST), time(), staff.tzinfo)
    end = start + timedelta(days=min(pick([1, 1, 2, 5]), 5 - start.weekday()))
    diary.enter(staff, [], title=pick(texts()["away"]), start=start, end=end, all_day=True, show_as="away")


def _standing_meetings(diary: Diary, staff: list[Staff]) -> None:
    began: dict[str, Any] = {"days": (-70, -36), "response": "yes"}
    for manager in staff:
        reports = list(manager.reports.all())
        if len(reports) > 1:
            for title in dice().sample(texts()["team_meetings"][manager.department], 2):
                diary.book(manager, reports, room=True, title=title, pattern="FREQ=WEEKLY", **began)
        for report in reports[:ONE_TO_ONES]:
            title = f"{manager.first_name} / {report.first_name} 1:1"
            pattern = pick(["FREQ=WEEKLY", "FREQ=WEEKLY;INTERVAL=2"])
            diary.book(manager, [report], title=title, pattern=pattern, minutes=30, **began)
