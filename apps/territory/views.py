"""The territory's pages: this week, and the books."""

from datetime import datetime
from typing import Any, cast

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_http_methods, require_safe

from apps.simulation import waiting
from apps.territory import managing, statements
from apps.territory.economy.market import WEEKS
from apps.territory.economy.overview import Shown
from apps.territory.forms import WeekForm
from apps.territory.standing import Standing, manages
from apps.workplace import clock
from apps.workplace.extensions import HomePanel, Tab, register
from apps.workplace.requests import DeskRequest
from apps.workplace.responses import go, sent, show_form, toast

URL = "/territory/"


def plug_in() -> None:
    register(
        Tab("Territory", URL, "map", visible=manages, order=1),
        HomePanel("territory/home.html", _home, order=0),
    )


@require_http_methods(["GET", "HEAD", "POST"])
def this_week(request: DeskRequest) -> HttpResponse:
    shown = Standing.of(request.staff).overview()
    form = WeekForm(sent(request), shown)
    if form.is_valid():
        with form.catching():
            managing.manage(request.staff, **form.decisions())
            if "then-wait" in request.POST:
                return _wait_for_next_week(request)
            return toast(go(request, URL), "Done. Customers decide when the week closes.")
    products = {each["name"]: each for each in shown["products"]}
    for each in shown["enquiries"]:
        each["goods"] = products[each["product"]]
    return show_form(request, "territory/week.html", {**shown, "form": form})


def _wait_for_next_week(request: DeskRequest) -> HttpResponse:
    week, staff = Standing.of(request.staff).week, request.staff
    waiting.wait(
        datetime.combine(timezone.localdate(week.closes), staff.day_starts, staff.tzinfo) - clock.now()
    )
    return toast(go(request, URL), f"Week {week.number} has closed.")


@require_safe
def books(request: DeskRequest) -> HttpResponse:
    standing = Standing.of(request.staff)
    shown = standing.overview() | statements.books(standing)
    return render(request, "territory/books.html", shown | {"bars": _bars(shown["closed_weeks"])})


def _bars(weeks: list[Shown]) -> list[Shown]:
    """Each week's profit or loss, placed in percent of the chart's height."""
    profits = [each["profit"] for each in weeks]
    top, bottom = max([0, *profits]), min([0, *profits])
    scale = 100 / (top - bottom or 1)
    return [
        {
            "week": number,
            "profit": profit / 1000 if number <= len(profits) else None,
            "below": round((min(profit, 0) - bottom) * scale, 1),
            "size": round(abs(profit) * scale, 1),
        }
        for number, profit in enumerate(profits + [0] * (WEEKS - len(profits)), start=1)
    ]


def _home(request: HttpRequest) -> dict[str, Any] | None:
    staff = cast(DeskRequest, request).staff
    return Standing.of(staff).overview() if manages(staff) else None
