"""Working time: when people are at their desks, and how long they take to answer."""

from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from apps.calendar.models import Holiday
from seeds.dice import dice
from seeds.factories.memory import remembered

OPENS, CLOSES = time(8), time(17, 30)


@remembered
def _holidays() -> set[date]:
    return set(Holiday.objects.values_list("day", flat=True))


def is_workday(day: date) -> bool:
    return day.weekday() < 5 and day not in _holidays()


def in_office(moment: datetime, zone: str) -> datetime:
    """That moment, or else one in the next working morning."""
    local = moment.astimezone(ZoneInfo(zone)).replace(microsecond=0)
    if is_workday(local.date()) and OPENS <= local.time() < CLOSES:
        return local
    day = local.date() + timedelta(days=local.time() >= OPENS)
    while not is_workday(day):
        day += timedelta(days=1)
    return datetime.combine(day, OPENS, local.tzinfo) + timedelta(seconds=dice().randrange(4 * 3600))


def a_while_after(moment: datetime, zone: str) -> datetime:
    """Usually an hour or two."""
    return in_office(moment + timedelta(seconds=300 + min(dice().lognormvariate(8.4, 1), 80_000)), zone)


def minutes_after(moment: datetime) -> datetime:
    return moment + timedelta(seconds=dice().randint(120, 1200))
