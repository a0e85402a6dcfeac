"""The day, week, month and agenda pages. Their state lives in the URL."""

from datetime import date, time
from typing import Any

from dateutil.relativedelta import relativedelta
from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_GET

from apps.calendar import layout
from apps.calendar.details import YEARS
from apps.calendar.models import Room
from apps.calendar.occurrences import DAY
from apps.workplace import clock, formats
from apps.workplace.fields import whole_numbers
from apps.workplace.models import Staff
from apps.workplace.requests import DeskRequest

AGENDA_DAYS = 14
STRIDES = {
    "day": relativedelta(days=1),
    "week": relativedelta(weeks=1),
    "month": relativedelta(months=1),
    "agenda": relativedelta(days=AGENDA_DAYS),
}
NAMED_HOURS = range(8, 18)
"""Only these slots are in the accessibility tree, which stays small. The editor reaches every other time."""


def asked_day(text: str | None, default: date) -> date:
    try:
        day = date.fromisoformat(text or "")
    except ValueError:
        return default
    return day if day.year in YEARS else default


@require_GET
def calendar(request: DeskRequest) -> HttpResponse:
    today, user = clock.today(), request.staff
    view = request.GET.get("view", "") if request.GET.get("view") in STRIDES else "week"
    day = asked_day(request.GET.get("date"), today)
    colleagues = list(Staff.objects.filter(active=True).exclude(pk=user.pk))
    rooms, ticked = list(Room.objects.all()), whole_numbers(request.GET.getlist("with"))
    everything: list[Staff | Room] = [*colleagues, *rooms]
    others = [each for each in everything if each.pk in ticked]
    tones = {each.pk: layout.tone_of(position) for position, each in enumerate(others)}
    first, count = _range(view, day)
    context = {
        "view": view,
        "views": list(STRIDES),
        "day": day,
        "today": today,
        "heading": _heading(view, day, first, first + DAY * (count - 1)),
        "previous": day - STRIDES[view],
        "next": day + STRIDES[view],
        "days": layout.lay_out(user, others, first, count),
        "hours": [(hour, f"{time(hour):%I %p}".lstrip("0"), hour in NAMED_HOURS) for hour in range(24)],
        "now_minute": layout.minute_of(clock.now(), today),
        "zone": f"{timezone.localtime(clock.now()):%Z}",
        "groups": [
            (name, [(each, tones.get(each.pk)) for each in members])
            for name, members in (("Colleagues", colleagues), ("Rooms", rooms))
        ],
        "mini": _mini_month(asked_day(request.GET.get("month"), day)),
    }
    return render(request, "calendar/page.html", context)


def _range(view: str, day: date) -> tuple[date, int]:
    if view == "month":
        first, last = day.replace(day=1), day + relativedelta(day=31)
        monday = first - DAY * first.weekday()
        return monday, (last - monday).days + 7 - last.weekday()
    if view == "week":
        return day - DAY * day.weekday(), 7
    return day, AGENDA_DAYS if view == "agenda" else 1


def _heading(view: str, day: date, first: date, last: date) -> str:
    if view == "day":
        return f"{day:%A}, {formats.day(day)}"
    if view == "month":
        return f"{day:%B %Y}"
    opening = formats.day(first) if first.year != last.year else f"{first:%b} {first.day}"
    return f"{opening} – {formats.day(last)}"


def _mini_month(month: date) -> dict[str, Any]:
    first, count = _range("month", month)
    return {
        "month": month,
        "previous": month - STRIDES["month"],
        "next": month + STRIDES["month"],
        "days": [first + DAY * n for n in range(count)],
    }
