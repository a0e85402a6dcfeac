"""The part of the ledger that one chart can fairly show: one lineage, in one mode, under one judge."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from django.db.models import Max, Q

from apps.registry.surrogates.finding import real_judge
from apps.registry.training import curriculum, ledger, scores
from apps.studio.dashboards import charts
from deskgym.spec.curriculum import Rules
from deskgym.spec.ledger import Reading, Row, Selection, Tally, Total

Options = list[tuple[str, str]]


@dataclass(frozen=True)
class Sheet:
    lineage: str
    lineages: Options
    way: str
    ways: Options
    """Each mode and judge that the lineage was scored in."""
    rules: Rules
    rows: list[Row]
    totals: list[Total]

    @property
    def checkpoints(self) -> list[str]:
        return list(dict.fromkeys(total.checkpoint for total in self.totals))

    def chart(self, *partitions: str) -> charts.Rates:
        series = {name: [each for each in self.totals if each.partition == name] for name in partitions}
        return self._chart(series)

    def chart_of_task(self, task: str) -> charts.Rates:
        return self._chart({"task": list(self.by_task()[task].values())})

    def by_task(self) -> dict[str, dict[str, Row]]:
        """For each task and checkpoint, the version that was played last."""
        found: dict[str, dict[str, Row]] = defaultdict(dict)
        for row in self.rows:
            if row.rollouts:
                found[row.task][row.checkpoint] = row
        return found

    def _chart(self, series: Mapping[str, Sequence[Tally]]) -> charts.Rates:
        played = {tally.checkpoint for tallies in series.values() for tally in tallies if tally.rollouts}
        return charts.rates([name for name in self.checkpoints if name in played], series)


@dataclass(frozen=True)
class TaskRate:
    row: Row
    side: str
    """Of the training band: `below`, `within` or `above`."""
    trend: charts.Rates


def sheet(lineage: str | None, way: str | None, *, continuous: bool = False) -> Sheet | None:
    """What is not asked for, or has no scores, gives way to whatever was scored last."""
    every = scores.selected(Selection()).filter(continuous=continuous)
    kinds = list(every.values_list("lineage", "mode", "judge").annotate(last=Max("id")).order_by("-last"))
    if not kinds:
        return None
    names = list(dict.fromkeys(kind[0] for kind in kinds))
    if lineage is None or lineage not in names:
        lineage = next(filter(None, names), "")
    ways = {f"{mode} {judge}": (mode, judge) for name, mode, judge, _ in kinds if name == lineage}
    if way not in ways:
        way = next(iter(ways))
    own = Q(lineage=lineage)
    if lineage:
        # A checkpoint is often measured with no lineage named.
        checkpoints = every.filter(own).values("checkpoint")
        measuring = Q(partition__in=("held-out", "regression"), purpose__in=("policy", "gate"))
        own |= measuring & Q(lineage="", checkpoint__in=checkpoints)
    mode, judge = ways[way]
    # Held-out episodes never have a surrogate, so they are found under the judge that it stands before.
    own &= Q(judge=judge) | Q(judge=real_judge(judge), partition="held-out")
    return Sheet(
        lineage,
        [(name, name or "No lineage") for name in names],
        way,
        [(key, _in_words(*each)) for key, each in ways.items()],
        curriculum.rules_of(lineage),
        *ledger.tallied(every.filter(own, mode=mode), Reading().k),
    )


def _in_words(mode: str, judge: str) -> str:
    return f"{mode.title()}, {'no judge' if judge == 'none' else f'judged by {judge}'}"


def tasks_at(sheet: Sheet, checkpoint: str) -> list[TaskRate]:
    """The tasks that a checkpoint played, the hardest first. The band says nothing of held-out ones."""
    sides = {"parked": "below", "train": "within", "regression": "above"}
    every = sheet.checkpoints
    recent = every[: every.index(checkpoint) + 1][-charts.MOST_WHISKERS :]
    found = [
        TaskRate(
            rows[checkpoint],
            sides[curriculum.band(rows[checkpoint].pass_rate or 0, sheet.rules)],
            charts.rates(recent, {"task": [rows[name] for name in recent if name in rows]}),
        )
        for rows in sheet.by_task().values()
        if checkpoint in rows and rows[checkpoint].partition != "held-out"
    ]
    return sorted(found, key=lambda each: (each.row.pass_rate, each.row.task))


@dataclass(frozen=True)
class Gap:
    checkpoint: str
    train: Total
    held_out: Total

    @property
    def points(self) -> int:
        return round(100 * (self.train.pass_rate or 0)) - round(100 * (self.held_out.pass_rate or 0))


def gaps(sheet: Sheet) -> list[Gap]:
    """For each checkpoint that has both rates, the newest first."""
    totals = {(total.checkpoint, total.partition): total for total in sheet.totals if total.rollouts}
    return [
        Gap(name, totals[name, "train"], totals[name, "held-out"])
        for name in reversed(sheet.checkpoints)
        if (name, "train") in totals and (name, "held-out") in totals
    ]
