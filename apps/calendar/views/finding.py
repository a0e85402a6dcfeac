"""What the editor looks up: people, records, and when everyone is free."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any
from zoneinfo import ZoneInfo

from django.db.models.functions import Lower
from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_GET

from apps.calendar import availability, links, occurrences
from apps.calendar.availability import Span
from apps.calendar.details import Details
from apps.calendar.forms import EventForm
from apps.calendar.layout import minute_of
from apps.calendar.models import Event, Room
from apps.calendar.occurrences import DAY, Occurrence, midnight
from apps.inbox import directory
from apps.workplace import clock, formats
from apps.workplace.fields import whole_numbers
from apps.workplace.models import Staff
from apps.workplace.requests import DeskRequest
from apps.workplace.responses import Option, options

FIRST_HOUR, LAST_HOUR = 6, 21


@dataclass(frozen=True)
class Stretch:
    """A part of the drawn hours, in percent of their width."""

    text: str
    left: float
    width: float


@require_GET
def people(request: DeskRequest) -> HttpResponse:
    found = directory.suggest(request.staff, request.GET.get("q", "")[:200])
    return options(
        Option(p.address, p.name or p.address, " · ".join(filter(None, [p.address, p.detail]))) for p in found
    )


@require_GET
def records(request: DeskRequest) -> HttpResponse:
    return options(links.suggest(request.staff, request.GET.get("q", "")[:200]))


@require_GET
def find_a_time(request: DeskRequest) -> HttpResponse:
    user = request.staff
    form = EventForm(user, Details(title="", start=clock.now(), end=clock.now(), zone=user.zone), request.GET)
    form.is_valid()
    given = form.cleaned_data
    with timezone.override(ZoneInfo(given.get("zone", user.zone))):
        context = (
            _schedule(user, given, whole_numbers(request.GET.getlist("event"))) if "date" in given else {}
        )
        return render(request, "calendar/find_a_time.html", context)


def _schedule(user: Staff, given: dict[str, Any], edited: list[int]) -> dict[str, Any]:
    day, addresses = given["date"], [*given.get("guests", []), *given.get("optional", [])]
    span = midnight(day), midnight(day + DAY)
    colleagues = Staff.objects.alias(at=Lower("email")).filter(at__in=addresses).exclude(pk=user.pk)
    taken = occurrences.between(Event.objects.exclude(pk__in=edited), *span)
    days_off = availability.holidays(day - DAY, day + DAY)
    rows = [
        {
            "name": staff.name,
            "hours": _stretches(day, "Works", availability.working_hours(staff, *span, days_off)),
            "busy": _busy(day, (each for each in taken if availability.blocks(staff, each.event))),
        }
        for staff in [user, *colleagues]
    ]
    room: Room | None = given.get("room")
    if room:
        bookings = _busy(day, (each for each in taken if each.event.room_id == room.pk))
        rows.append({"name": room.name, "hours": _stretches(day, "Open", [span]), "busy": bookings})
    times = [given.get("start_time"), given.get("end_time")]
    chosen = [datetime.combine(day, time, span[0].tzinfo) for time in times if time]
    return {
        "day": day,
        "zone": f"{span[0]:%Z}",
        "holiday": days_off.get(day),
        "hours": [f"{hour % 12 or 12}{'a' if hour < 12 else 'p'}" for hour in range(FIRST_HOUR, LAST_HOUR)],
        "rows": rows,
        "unknown": sorted(set(addresses) - {staff.email.lower() for staff in [user, *colleagues]}),
        "chosen": _stretches(day, "", [(chosen[0], chosen[1])] if len(chosen) == 2 else []),
    }


def _busy(day: date, taken: Iterable[Occurrence]) -> list[Stretch]:
    return [
        stretch
        for each in taken
        for stretch in _stretches(
            day, "Out of office" if each.event.show_as == "away" else "Busy", [(each.start, each.end)]
        )
    ]


def _stretches(day: date, word: str, spans: Iterable[Span]) -> list[Stretch]:
    def percent(moment: datetime) -> float:
        share = (minute_of(moment, day) / 60 - FIRST_HOUR) / (LAST_HOUR - FIRST_HOUR)
        return round(100 * min(max(share, 0), 1), 2)

    def text(start: datetime, end: datetime) -> str:
        whole = start <= midnight(day) and end >= midnight(day + DAY)
        return (
            f"{word} all day" if whole else f"{word} {formats.clock_time(start)} – {formats.clock_time(end)}"
        )

    return [
        Stretch(text(start, end), percent(start), max(percent(end) - percent(start), 0))
        for start, end in spans
    ]
