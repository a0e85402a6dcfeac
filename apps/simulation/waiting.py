"""Letting time pass, by the `wait` action or by the top bar's menu."""

from datetime import datetime, timedelta
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from apps.simulation import deciding, hours
from apps.simulation.models import Surroundings
from apps.workplace import clock, formats
from apps.workplace.extensions import BarItem, register
from apps.workplace.requests import DeskRequest
from apps.workplace.responses import refresh, toast
from apps.workplace.transactions import writing

SPANS = {
    "15m": ("15 minutes", 15),
    "1h": ("1 hour", 60),
    "4h": ("4 hours", 240),
    "1d": ("1 day", 1440),
    "1w": ("1 week", 10_080),
}
MORNING = "morning"


def plug_in() -> None:
    register(BarItem("simulation/wait.html", _menu))


def wait(span: timedelta) -> datetime:
    with writing("world"):
        if surroundings := Surroundings.objects.first():
            deciding.take_up(surroundings.persona)
        return clock.advance(span)


@require_POST
def wait_from_menu(request: DeskRequest, key: str) -> HttpResponse:
    if key not in (*SPANS, MORNING) or not Surroundings.objects.exists():
        raise Http404
    now = clock.now()
    if key == MORNING:
        span = next(opens for opens, _ in hours.at_work(request.staff, now) if opens > now) - now
    else:
        span = timedelta(minutes=SPANS[key][1])
    return toast(refresh(request), f"It is now {formats.moment(wait(span))}.")


def _menu(request: HttpRequest) -> dict[str, Any] | None:
    choices = {key: label for key, (label, _) in SPANS.items()} | {MORNING: "Until the next working day"}
    return {"choices": choices} if Surroundings.objects.exists() else None
