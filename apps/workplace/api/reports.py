"""Saved reports and dashboards, and reports made on the spot."""

from typing import Annotated, Literal

from django.core.exceptions import ValidationError

from apps.workplace import access
from apps.workplace.api.choices import choose
from apps.workplace.api.lists import Query, listing_of
from apps.workplace.api.paging import PAGE, Limit, Offset, paged
from apps.workplace.api.tools import Result, tool
from apps.workplace.api.values import object_named, written
from apps.workplace.models import Dashboard, Report, Staff
from apps.workplace.objects.declaration import labelled
from apps.workplace.reports import measures, services
from apps.workplace.reports.running import MAX_GROUPINGS, MAX_TOTALS, Group, Run

Filters = Annotated[list[str] | None, "As for list_records."]
Groups = Annotated[list[str] | None, "Up to two fields. A date needs a unit: close_date:month."]
Totals = Annotated[list[str] | None, "Up to three, such as count, sum:amount or average:amount; min, max."]


@tool("GET", "reports")
def list_reports(user: Staff) -> Result:
    """The saved reports that you can run, and the dashboards that show them."""
    reports = {each.pk: each for each in services.reports_for(user)}
    return {
        "reports": [
            {
                "id": key,
                "name": each.name,
                "description": each.description,
                "object": labelled(each.model).slug,
            }
            for key, each in reports.items()
        ],
        "dashboards": [
            {"name": each.name, "reports": [c.report_id for c in each.charts.all() if c.report_id in reports]}
            for each in access.visible(user, Dashboard).prefetch_related("charts")
        ],
    }


@tool("GET", "reports/run")
def run_report(
    user: Staff,
    report: Annotated[Report | None, "A saved one. Or give an object, and what follows it."] = None,
    drill: Annotated[list[str] | None, "A group's keys, to get its records."] = None,
    limit: Limit = PAGE,
    offset: Offset = 0,
    object: str = "",
    filters: Filters = None,
    group_by: Groups = None,
    totals: Totals = None,
) -> Result:
    """Group and total the records that you can see."""
    if bool(report) == bool(object) or (report and (filters or group_by or totals)):
        raise ValidationError("Give either a saved report, or an object with its filters, groups and totals.")
    run = Run.of(user, report) if report else _run(user, object, group_by, totals, {"filters": filters or []})

    def figures(group: Group) -> Result:
        return {str(each): run.value(group, each) for each in run.figures}

    group, asked = run.drilled(drill or []), run.definition()
    result = {name: asked[name] for name in ("filters", "match", "scope")} | {"totals": figures(group)}
    if any(each.money for each in run.totals):
        result |= {"currency": run.currency} | ({"note": run.conversion} if run.conversion else {})
    if drill or not run.groupings:
        records, about = paged(group.records, offset, limit)
        return result | about | {"records": written(user, run.kind, records, run.columns)}
    groups, about = paged(list(run.groups()), offset, limit)
    lines = [
        {"group": [at.label for at in each.path], "keys": [at.key for at in each.path]} | figures(each)
        for each in groups
    ]
    return result | about | {"groups": lines}


@tool("POST", "reports")
def save_report(
    user: Staff,
    name: str,
    object: str,
    filters: Filters = None,
    match: Literal["all", "any"] = "all",
    scope: Literal["all", "mine", "team"] = "all",
    group_by: Groups = None,
    totals: Totals = None,
    chart: Literal["bar", "column", "line", "donut", "number", "none"] = "bar",
    audience: Literal["me", "role", "everyone"] = "me",
    replaces: Annotated[Report | None, "A saved report of yours, to be defined anew."] = None,
) -> Result:
    """Save a report, so that it can be run again."""
    run = _run(
        user, object, group_by, totals, {"filters": filters or [], "match": match, "scope": scope}, chart
    )
    return {"report": services.save_report(user, run, replaces, name=name.strip(), audience=audience)}


def _run(
    user: Staff, slug: str, groups: list[str] | None, totals: list[str] | None, query: Query, chart: str = ""
) -> Run:
    kind = object_named(user, slug)
    if kind.part_of:
        raise ValidationError(f"There are no reports on {kind.plural}.")
    if len(groups or []) > MAX_GROUPINGS or len(totals or []) > MAX_TOTALS:
        raise ValidationError(f"A report has up to {MAX_GROUPINGS} groupings and {MAX_TOTALS} totals.")
    params = listing_of(user, kind, query).params
    params.setlist(
        "group", [str(choose("grouping", n, measures.groupings(user, kind))) for n in groups or []]
    )
    params.setlist("total", [str(choose("total", n, measures.totals(user, kind))) for n in totals or []])
    params["chart"] = chart
    return Run(user, kind, params)
