"""Moves on reports and dashboards. Groupings and totals are written as in a report: `close_date:month`."""

from collections.abc import Sequence

from apps.workplace.models import Chart, Dashboard, Report, Row
from apps.workplace.objects.declaration import declared
from apps.workplace.reports.measures import Grouping, Total
from deskgym.spec.actions import Action, Click, Fill, Goto, Scope, Select
from seeds.moves.records import DIALOG, MAIN, follow, save


def open_saved(saved: Report | Dashboard) -> list[Action]:
    """From any page. It must be on the first page of its list."""
    return [*_open_tab(f"{type(saved).__name__}s"), *follow(saved)]


def build(
    model: type[Row], *, groups: Sequence[str] = (), totals: Sequence[str] = (), chart: str = ""
) -> list[Action]:
    """From any page. It ends in the builder, where `records.filter_list` adds conditions."""
    kind = declared(model)
    chosen = {"Chart": Chart(chart).label} if chart else {}
    for slot, (name, _, unit) in zip(
        ("Group by", "Then by"), (g.partition(":") for g in groups), strict=False
    ):
        chosen[slot] = Grouping(kind.attributes[name], unit).label
    for number, (function, _, name) in enumerate((each.partition(":") for each in totals), 1):
        chosen[f"Total {number}"] = Total(function, kind.attributes.get(name)).label
    picks = [Select(role="combobox", name=slot, option=label) for slot, label in chosen.items()]
    return [Goto(url=f"/reports/build/{kind.slug}/"), *picks]


def save_report(name: str, audience: str = "Only me") -> list[Action]:
    return [Click(role="button", name="Save", within=MAIN), *_name(name, audience)]


def drill(label: str) -> list[Action]:
    """From an open report's summary to the records of the first group with this label."""
    return [Click(role="link", name=label, within=Scope(role="table", name="Summary"), nth=0)]


def drill_chart(label: str, value: str, report: Report | None = None) -> list[Action]:
    """By a bar, column or point, with its value as written. On a dashboard, name its `report`."""
    within = Scope(role="region", name=report.name) if report else MAIN
    return [Click(role="link", name=f"{label}: {value}", within=within)]


def export(*, summary: bool) -> list[Action]:
    layout = Click(role="radio", name="Summary" if summary else "Every record")
    return [Click(role="button", name="Export"), layout, *save("Export")]


def make_dashboard(name: str, reports: Sequence[str], audience: str = "Only me") -> list[Action]:
    """From any page, with the reports of these names."""
    actions = [*_open_tab("Dashboards"), Click(role="button", name="New dashboard"), *_name(name, audience)]
    for report in reports:
        choice = Select(role="combobox", name="Report", option=report)
        actions += [Click(role="button", name="Add a chart"), choice, *save("Add")]
    return actions


def _open_tab(label: str) -> list[Action]:
    return [Click(role="button", name="App switcher"), Click(role="link", name=label, within=DIALOG)]


def _name(name: str, audience: str) -> list[Action]:
    return [Fill(role="textbox", name="Name", text=name), Click(role="radio", name=audience), *save()]
