"""Saving, deleting and exporting reports, and arranging dashboards."""

from typing import Any, TypeVar

from django.core.exceptions import ValidationError
from django.db.models import QuerySet

from apps.workplace import access
from apps.workplace.models import Dashboard, DashboardChart, Export, Report, Staff
from apps.workplace.objects import bulk
from apps.workplace.objects.attributes import plain
from apps.workplace.reports.running import Run, reportable
from apps.workplace.transactions import service

MAX_CHARTS = 9

_Named = TypeVar("_Named", Report, Dashboard)


def reports_for(user: Staff) -> QuerySet[Report]:
    labels = [kind.model._meta.label for kind in reportable(user)]
    return access.visible(user, Report).filter(model__in=labels)


@service
def save_report(user: Staff, run: Run, report: Report | None = None, /, **naming: Any) -> Report:
    access.require(user, "read", run.kind.model)
    return _save(user, report or Report(owner=user), naming | run.definition())


@service
def save_dashboard(user: Staff, dashboard: Dashboard | None = None, /, **naming: Any) -> Dashboard:
    return _save(user, dashboard or Dashboard(owner=user), naming)


def _save(user: Staff, row: _Named, values: dict[str, Any]) -> _Named:
    access.require(user, "create" if row._state.adding else "edit", row)
    for name, value in values.items():
        setattr(row, name, value)
    row.full_clean()
    if access.visible(user, type(row)).filter(name__iexact=row.name).exclude(pk=row.pk).exists():
        raise ValidationError({"name": f"There is already a {row._meta.verbose_name} with this name."})
    row.save()
    return row


@service
def delete(user: Staff, row: Report | Dashboard, /) -> None:
    access.require(user, "delete", row)
    if isinstance(row, Report) and DashboardChart.objects.filter(report=row).exists():
        raise ValidationError("This report can't be deleted while a dashboard shows it.")
    row.delete()


@service
def add_chart(user: Staff, dashboard: Dashboard, /, *, report: Report) -> None:
    access.require(user, "edit", dashboard)
    access.require(user, "read", report)
    charts = list(dashboard.charts.all())
    if len(charts) >= MAX_CHARTS:
        raise ValidationError(f"A dashboard has room for {MAX_CHARTS} charts. Remove one first.")
    if any(each.report_id == report.pk for each in charts):
        raise ValidationError({"report": "This report is on the dashboard already."})
    dashboard.charts.create(report=report, position=charts[-1].position + 1 if charts else 0)


@service
def arrange(user: Staff, dashboard: Dashboard, /, *, chart: int, how: str) -> None:
    """`how` is earlier, later or remove."""
    access.require(user, "edit", dashboard)
    charts = list(dashboard.charts.all())
    place = next((at for at, each in enumerate(charts) if each.pk == chart), None)
    if place is None or how not in ("earlier", "later", "remove"):
        raise ValidationError("That chart is no longer on this dashboard.")
    one, beside = charts[place], place + (1 if how == "later" else -1)
    if how == "remove":
        one.delete()
    elif 0 <= beside < len(charts):
        one.position, charts[beside].position = charts[beside].position, one.position
        DashboardChart.objects.bulk_update([one, charts[beside]], ["position"])


@service
def export_summary(user: Staff, run: Run, /) -> str:
    """One line for each innermost group, as CSV. It counts as an export of the records behind it."""
    access.require(user, "read", run.kind.model)
    Export.objects.create(
        staff=user,
        model=run.kind.model._meta.label,
        record_ids=sorted(each.pk for each in run.records),
        columns=[str(each) for each in (*run.groupings, *run.figures)],
    )
    heads = [each.label for each in run.groupings]
    heads += [each.label + f" ({run.currency})" * each.money for each in run.figures]
    lines = [
        [bulk.inert(bucket.label) for bucket in group.path]
        + [plain(run.value(group, each)) for each in run.figures]
        for group in (run.whole, *run.groups())
        if len(group.path) == len(run.groupings)
    ]
    return bulk.as_csv([heads, *lines, *([[], [run.conversion]] if run.conversion else [])])
