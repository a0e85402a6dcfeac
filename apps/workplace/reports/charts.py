"""The shapes of a report's chart. Sizes are percentages, and each shape links to its records."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from decimal import Decimal
from itertools import accumulate

from apps.workplace.models import Chart
from apps.workplace.reports.measures import Bucket
from apps.workplace.reports.running import Group, Run

MAX_MARKS = 12
TONES = ("blue", "teal", "orange", "purple", "green", "pink", "indigo", "amber", "red")


@dataclass(frozen=True)
class Mark:
    label: str
    text: str
    url: str
    size: float
    tone: str = ""
    start: float = 0
    parts: list["Mark"] = field(default_factory=list)


@dataclass(frozen=True)
class Drawing:
    chart: str
    title: str
    total: str
    marks: list[Mark] = field(default_factory=list)
    legend: list[tuple[str, str]] = field(default_factory=list)
    note: str = ""


def draw(run: Run, url_of: Callable[[Group], str]) -> Drawing:
    """It shows the first total. A second grouping stacks bars and columns, if that total adds up."""
    total, whole = run.totals[0], run.written(run.whole, run.totals[0])
    if not run.groupings or run.chart in (Chart.NUMBER, Chart.NONE):
        return Drawing(Chart.NUMBER, total.label, whole)
    chart = Chart.BAR if run.chart == Chart.DONUT and not total.adds_up else run.chart

    def size(group: Group) -> Decimal:
        return max(run.value(group, total) or Decimal(0), Decimal(0))

    def mark(group: Group, full: Decimal, tone: str = "") -> Mark:
        share = round(float(100 * size(group) / (full or 1)), 2)
        return Mark(group.path[-1].label, run.written(group, total), url_of(group), share, tone)

    groups, note = _shown(run, size, len(TONES) if chart == Chart.DONUT else MAX_MARKS)
    title = f"{total.label} by {run.groupings[0].label.lower()}"
    if chart == Chart.DONUT:
        marks = [mark(each, size(run.whole), tone) for each, tone in zip(groups, TONES, strict=False)]
        starts = accumulate((each.size for each in marks), initial=0.0)
        marks = [replace(each, start=round(at, 2)) for each, at in zip(marks, starts, strict=False)]
        return Drawing(chart, title, whole, marks, note=note)

    stacked = total.adds_up and chart != Chart.LINE
    parts = [run.split(each) if stacked else [] for each in groups]
    series = sorted({part.path[-1] for each in parts for part in each})
    if len(series) > len(TONES):
        series, parts = [], [[] for _ in groups]
    tones, top = dict(zip(series, TONES, strict=False)), max(map(size, groups), default=Decimal(0))
    marks = [
        replace(
            mark(group, top),
            start=round(100 * (place + 0.5) / len(groups), 2),
            parts=[mark(part, size(group), tones[part.path[-1]]) for part in own],
        )
        for place, (group, own) in enumerate(zip(groups, parts, strict=True))
    ]
    return Drawing(chart, title, whole, marks, [(each.label, tone) for each, tone in tones.items()], note)


def _shown(run: Run, size: Callable[[Group], Decimal], most: int) -> tuple[list[Group], str]:
    """The latest periods, with none skipped, or else the largest groups."""
    groups, grouping = run.split(run.whole), run.groupings[0]
    dated: dict[Bucket, Group] = {each.path[0]: each for each in groups if each.path[0].rank[0] == 0}
    if grouping.unit and dated and run.totals[0].adds_up:
        buckets = [max(dated)]
        while len(buckets) < most and buckets[0] > min(dated):
            buckets.insert(0, grouping.before(buckets[0]))
        shown, which = [dated.get(each, Group((each,), [])) for each in buckets], "latest"
    elif grouping.unit and dated:
        shown, which = list(dated.values())[-most:], "latest"
    elif grouping.attribute.kind in ("choice", "number", "percent") and len(groups) <= most:
        shown, which = groups, ""
    else:
        shown, which = sorted(groups, key=size, reverse=True)[:most], "largest"
    kept = sum(1 for each in shown if each.records)
    return shown, f"The chart has the {which} {kept} of {len(groups):,} groups." * (kept < len(groups))
