"""A page for each dashboard."""

from collections import Counter
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path

from apps.registry.models import Benchmark
from apps.registry.surrogates import status
from apps.registry.training import alarms, coverage
from apps.studio import navigation
from apps.studio.access import StudioRequest, requires
from apps.studio.dashboards import activity, agreement, charts, rates
from apps.workplace.responses import is_htmx
from deskgym.spec.calibration import NewCalibration
from deskgym.spec.ledger import Selection

RUNS_A_PAGE = 20


@requires()
def runs(request: StudioRequest) -> HttpResponse:
    asked = request.GET.get("span", "")
    span = asked if asked in activity.SPANS else activity.fitting_span()
    page = Paginator(activity.runs(), RUNS_A_PAGE).get_page(request.GET.get("page"))
    finished, chart = activity.finished(activity.SPANS[span])
    context = {
        "span": span,
        "spans": [(name, each.label) for name, each in activity.SPANS.items()],
        "period": activity.SPANS[span],
        "live": activity.live(),
        "finished": dict(finished),
        "total": finished.total(),
        "chart": chart,
        "page": page,
        "standings": activity.standings(list(page)),
        "paused": "paused" in request.GET,
    }
    return _show(request, "runs_live" if is_htmx(request) else "runs", context)


@requires()
def pass_rates(request: StudioRequest) -> HttpResponse:
    sheet = rates.sheet(request.GET.get("lineage"), request.GET.get("way"))
    if sheet is None:
        return _show(request, "pass_rates", {})
    checkpoint, task = request.GET.get("checkpoint"), request.GET.get("task")
    if checkpoint not in sheet.checkpoints:
        checkpoint = sheet.checkpoints[-1]
    if task not in sheet.by_task():
        task = None
    tasks = rates.tasks_at(sheet, checkpoint)
    context = {
        "sheet": sheet,
        "task": task,
        "chart": sheet.chart_of_task(task) if task else sheet.chart("train", "regression", "parked"),
        "checkpoint": checkpoint,
        "checkpoints": [(name, name or "No checkpoint") for name in reversed(sheet.checkpoints)],
        "tasks": tasks,
        "sides": dict(Counter(each.side for each in tasks)),
    }
    return _show(request, "pass_rates", context)


@requires()
def rewards(request: StudioRequest) -> HttpResponse:
    sheet = rates.sheet(request.GET.get("lineage"), request.GET.get("way"), continuous=True)
    by_task = sheet.by_task() if sheet else {}
    curves = {task: charts.rewards([*rows.values()]) for task, rows in by_task.items()}
    return _show(request, "rewards", {"sheet": sheet, "curves": curves})


@requires("admin")
def held_out(request: StudioRequest) -> HttpResponse:
    sheet = rates.sheet(request.GET.get("lineage"), request.GET.get("way"))
    if sheet is None:
        return _show(request, "held_out", {})
    context = {
        "sheet": sheet,
        "chart": sheet.chart("train", "held-out"),
        "gaps": rates.gaps(sheet),
        "alarms": alarms.raised(sheet.lineage),
        "benchmarks": Benchmark.objects.filter(checkpoint__in=sheet.checkpoints).order_by("name", "-id"),
    }
    return _show(request, "held_out", context)


@requires()
def calibration(request: StudioRequest) -> HttpResponse:
    sheet = agreement.sheet(request.GET.get("subject"))
    context = {
        "sheet": sheet,
        "standings": dict(Counter(line.standing for line in sheet.lines)) if sheet else {},
        "surrogates": status.every(),
        "alarms": status.alarms(None),
        "threshold": NewCalibration.model_fields["threshold"].default,
    }
    return _show(request, "calibration", context)


@requires()
def covered(request: StudioRequest) -> HttpResponse:
    report = coverage.report(Selection())
    tasks = sum(each.tasks for each in report.workflows)
    context = {
        "report": report,
        "tasks": tasks,
        "most": max((each.tasks for each in report.workflows), default=1),
        "played": sum(each.played for each in report.workflows),
        "traced": tasks - len(report.untraced),
        "pages": report.pages - len(report.unexercised_pages),
        "services": report.services - len(report.unexercised_services),
    }
    return _show(request, "coverage", context)


def _show(request: StudioRequest, name: str, context: dict[str, Any]) -> HttpResponse:
    return render(request, f"studio/dashboards/{name}.html", {"dashboard": name, **context})


navigation.add(navigation.Tab("Dashboards", "/studio/dashboards/", "chart-line", 80))
urlpatterns = [
    path("", runs, name="dashboards"),
    path("pass-rates/", pass_rates, name="dashboard-pass-rates"),
    path("rewards/", rewards, name="dashboard-rewards"),
    path("held-out/", held_out, name="dashboard-held-out"),
    path("calibration/", calibration, name="dashboard-calibration"),
    path("coverage/", covered, name="dashboard-coverage"),
]
