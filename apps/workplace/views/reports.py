"""The list of reports, the builder, and a saved report."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.http import urlencode
from django.views.decorators.http import require_POST, require_safe

from apps.workplace import access, fields
from apps.workplace.models import Chart, Dashboard, Report
from apps.workplace.objects.cells import Reader
from apps.workplace.objects.declaration import ObjectType, labelled
from apps.workplace.reports import charts, services
from apps.workplace.reports.running import MAX_GROUPINGS, MAX_TOTALS, Group, Run, reportable
from apps.workplace.requests import DeskRequest
from apps.workplace.responses import go, refusing, sent, show_form, toast
from apps.workplace.skins import skin_of
from apps.workplace.views import bulk, lists, tailoring
from apps.workplace.views.shell import query_of


class NamingForm(fields.Form):
    name = forms.CharField(max_length=80)
    description = forms.CharField(max_length=200, required=False)
    audience = forms.ChoiceField(label="Who can see it", choices=Report.Audience, widget=forms.RadioSelect)


def naming(
    request: DeskRequest, noun: str, row: Report | Dashboard | None, save: Callable[..., Report | Dashboard]
) -> HttpResponse:
    form = NamingForm(sent(request), initial=vars(row) if row else {"audience": Report.Audience.ME})
    if form.is_valid():
        with form.catching():
            row = save(row, **form.cleaned_data)
            return toast(go(request, row.get_absolute_url()), f"{noun.capitalize()} “{row}” was saved.")
    return show_form(request, "reports/naming.html", {"form": form, "title": f"Save {noun}"})


def drill_url(page: str, group: Group) -> str:
    keys = urlencode({"tab": "records", "drill": [each.key for each in group.path]}, doseq=True)
    return f"{page}{'&' if '?' in page else '?'}{keys}"


@require_safe
def index(request: DeskRequest, model: type[Report | Dashboard]) -> HttpResponse:
    user, text = request.staff, query_of(request)
    rows: Any = services.reports_for(user) if model is Report else access.visible(user, Dashboard)
    rows = rows.filter(name__icontains=text).select_related("owner")
    page = Paginator(rows, lists.PAGE_SIZE).get_page(request.GET.get("page"))
    lines = [(each, labelled(each.model).plural.capitalize() if model is Report else "") for each in page]
    context = {"page": page, "lines": lines, "text": text, "noun": model._meta.verbose_name}
    return render(request, "reports/index.html", context)


def new(request: DeskRequest) -> HttpResponse:
    words, form = skin_of(request).words, fields.Form(sent(request))
    labels = sorted((words(kind.plural).capitalize(), kind.slug) for kind in reportable(request.staff))
    form.fields["object"] = forms.ChoiceField(label="Report on", choices=[pair[::-1] for pair in labels])
    if form.is_valid():
        return go(request, f"/reports/build/{form.cleaned_data['object']}/")
    return show_form(request, "reports/choice.html", {"form": form, "title": "New report", "submit": "Start"})


def _edited(request: DeskRequest) -> Report | None:
    keys = fields.whole_numbers(request.GET.getlist("report"))
    return access.fetch(request.staff, Report, keys[0], "edit") if keys else None


@require_safe
@refusing
def build(request: DeskRequest, kind: ObjectType) -> HttpResponse:
    run, words = Run(request.staff, kind, request.GET), skin_of(request).words

    def slots(name: str, labels: list[str], offered: dict[str, Any], chosen: list[Any]) -> list[Any]:
        options = [("", "None"), *((key, words(each.label)) for key, each in offered.items())]
        values = [*map(str, chosen), *[""] * len(labels)]
        return [(name, label, options, value) for label, value in zip(labels, values, strict=False)]

    context = {
        "report": _edited(request),
        "building": True,
        "choices": [
            *slots("group", ["Group by", "Then by"][:MAX_GROUPINGS], run.may_group, run.groupings),
            *slots("total", [f"Total {n + 1}" for n in range(MAX_TOTALS)], run.may_total, run.totals),
            ("chart", "Chart", Chart.choices, run.chart),
        ],
        "kept": [
            (name, value)
            for name in ("f", "match", "scope", "columns", "sort", "report")
            for value in request.GET.getlist(name)
        ],
    }
    return render(request, "reports/builder.html", context | _results(request, run, run.url(tab=None)))


@require_safe
@refusing
def show(request: DeskRequest, pk: int) -> HttpResponse:
    report = access.fetch(request.staff, Report, pk)
    run = Run.of(request.staff, report)
    context = {"report": report, "own": access.may(request.staff, "edit", report)}
    return render(request, "reports/report.html", context | _results(request, run, report.get_absolute_url()))


def _results(request: DeskRequest, run: Run, address: str) -> dict[str, Any]:
    url_of, group = partial(drill_url, address), run.drilled(request.GET.getlist("drill"))
    summary = bool(run.groupings) and request.GET.get("tab") != "records"
    rows: list[Any] = list(run.groups()) if summary else group.records
    page = Paginator(rows, lists.PAGE_SIZE).get_page(request.GET.get("page"))
    if summary:
        lines: list[Any] = [
            (each, url_of(each), [run.written(each, n) for n in run.figures]) for each in page
        ]
    else:
        reader = Reader(run.user, run.kind, list(page), run.columns)
        lines = [reader.row(each) for each in page]
    charted = run.groupings and run.chart not in (Chart.NONE, Chart.NUMBER) and not group.path
    return {
        "run": run,
        "query": run.query(tab=None),
        "address": address,
        "records_url": url_of(run.whole),
        "chips": lists.chips(request, run),
        "drilled": [(by.label, at.label) for by, at in zip(run.groupings, group.path, strict=False)],
        "figures": [(each.label, run.written(group, each)) for each in run.figures],
        "drawing": charts.draw(run, url_of) if charted and summary else None,
        "summary": summary,
        "page": page,
        "lines": lines,
    }


@refusing
def filters(request: DeskRequest, kind: ObjectType) -> HttpResponse:
    return tailoring.filters(request, kind, Run)


@refusing
def columns(request: DeskRequest, kind: ObjectType) -> HttpResponse:
    return tailoring.columns(request, kind, Run)


@refusing
def save(request: DeskRequest, kind: ObjectType) -> HttpResponse:
    run = Run(request.staff, kind, request.GET)
    return naming(request, "report", _edited(request), partial(services.save_report, request.staff, run))


@refusing
def export(request: DeskRequest, kind: ObjectType) -> HttpResponse:
    run = Run(request.staff, kind, request.GET)
    if request.method != "POST":
        return render(request, "reports/export.html", {"run": run})
    if request.POST.get("layout") != "summary":
        return bulk.download(request, kind, run.records, run.columns)
    sheet = services.export_summary(request.staff, run)
    return toast(bulk.attachment(f"{kind.slug}-summary", sheet), "The summary was exported.")


@require_POST
@refusing
def delete(request: DeskRequest, model: type[Report | Dashboard], pk: int) -> HttpResponse:
    row: Any = access.fetch(request.staff, model, pk, "delete")
    services.delete(request.staff, row)
    return toast(go(request, f"/{model._meta.verbose_name_plural}/"), f"“{row}” was deleted.")
