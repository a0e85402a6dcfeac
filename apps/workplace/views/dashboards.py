"""A dashboard, which runs each of its reports as the viewer."""

from functools import partial
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe

from apps.workplace import access, fields
from apps.workplace.models import Dashboard, Report, Staff
from apps.workplace.reports import charts, services
from apps.workplace.reports.running import Run
from apps.workplace.requests import DeskRequest
from apps.workplace.responses import refresh, refusing, sent, show_form, toast
from apps.workplace.views.reports import drill_url, naming


@require_safe
def show(request: DeskRequest, pk: int) -> HttpResponse:
    user = request.staff
    dashboard = access.fetch(user, Dashboard, pk)
    cards = [(each.pk, _card(user, each.report)) for each in dashboard.charts.select_related("report")]
    context = {"dashboard": dashboard, "cards": cards, "own": access.may(user, "edit", dashboard)}
    return render(request, "reports/dashboard.html", context)


def _card(user: Staff, report: Report) -> dict[str, Any]:
    try:
        access.require(user, "read", report)
        run = Run.of(user, report)
    except (access.Denied, ValidationError):
        return {}
    drawing = charts.draw(run, partial(drill_url, report.get_absolute_url()))
    return {"report": report, "run": run, "drawing": drawing}


def save(request: DeskRequest, pk: int | None = None) -> HttpResponse:
    dashboard = None if pk is None else access.fetch(request.staff, Dashboard, pk, "edit")
    return naming(request, "dashboard", dashboard, partial(services.save_dashboard, request.staff))


def add(request: DeskRequest, pk: int) -> HttpResponse:
    user, form = request.staff, fields.Form(sent(request))
    dashboard = access.fetch(user, Dashboard, pk, "edit")
    hint = "It shows that report's chart, to those who can open the report."
    form.fields["report"] = forms.ModelChoiceField(
        services.reports_for(user), label="Report", empty_label="Choose a report", help_text=hint
    )
    if form.is_valid():
        with form.catching():
            services.add_chart(user, dashboard, **form.cleaned_data)
            return toast(refresh(request), "The chart was added.")
    return show_form(request, "reports/choice.html", {"form": form, "title": "Add a chart", "submit": "Add"})


@require_POST
@refusing
def arrange(request: DeskRequest, pk: int, chart: int) -> HttpResponse:
    dashboard = access.fetch(request.staff, Dashboard, pk, "edit")
    services.arrange(request.staff, dashboard, chart=chart, how=request.GET.get("how", ""))
    return refresh(request)
