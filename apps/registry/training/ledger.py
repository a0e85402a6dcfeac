"""Pass rates, or mean rewards, by task version and checkpoint."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import Any

from django.db.models import Count, Max, Min, QuerySet, Sum

from apps.registry.models import Benchmark, Score
from apps.registry.training import alarms, scores
from apps.registry.training.scores import GRADED, PASSED
from deskgym.runs import estimates, means
from deskgym.spec import ledger as spec

Cell = dict[str, Any]
"""The episodes that one checkpoint played on one instance."""

APART = ("checkpoint", "mode", "judge")


def read(request: spec.Reading) -> spec.Ledger:
    rows, totals = tallied(scores.selected(request), request.k)
    benchmarks = Benchmark.objects.filter(**{"checkpoint": request.checkpoint} if request.checkpoint else {})
    return spec.Ledger(
        k=request.k,
        rows=rows,
        totals=totals,
        benchmarks=[
            spec.Benchmark(**row) for row in benchmarks.order_by("id").values(*spec.Benchmark.model_fields)
        ],
        alarms=alarms.raised(request.lineage),
    )


def tallied(selected: QuerySet[Score], k: int) -> tuple[list[spec.Row], list[spec.Total]]:
    """Rows by task, and totals. Both are in the order in which their checkpoints were first played."""
    cells = (
        selected.values("task", "version", *APART, "partition", "continuous", "instance")
        .annotate(
            passed=Count("id", filter=PASSED),
            rollouts=Count("id", filter=GRADED),
            errored=Count("id", filter=~GRADED),
            earned=Sum("reward", default=0),
            last=Max("id"),
            began=Min("episode__started_at"),
        )
        .order_by("last")
    )
    by_row = _grouped(list(cells), "task", "version", *APART)
    newest = {
        (key[0], *key[2:]): group for key, group in sorted(by_row.items(), key=lambda g: g[1][-1]["last"])
    }
    # Re-scoring leaves errors under their old version, and they still belong in the total.
    current = [
        cell | {"partition": latest[-1]["partition"]}
        for key, group in by_row.items()
        if group is (latest := newest[key[0], *key[2:]]) or not _counts(group, "task")
        for cell in group
        if not cell["continuous"]
    ]
    graded = selected.filter(GRADED, continuous=True)
    names = ("task", "version", *APART)
    paid = _grouped(list(graded.values(*names, "instance", "reward", "components")), *names)
    rows = [
        spec.Row(
            task=key[0],
            version=key[1],
            **_tally(group, k) | (_mean_reward(paid[key]) if group[-1]["continuous"] else {}),
        )
        for key, group in sorted(by_row.items(), key=lambda row: (row[0][0], _began(row[1])))
    ]
    totals = [
        spec.Total(families=len({cell["task"] for cell in group}), **_tally(group, k))
        for group in sorted(_grouped(current, *APART, "partition").values(), key=_began)
    ]
    return rows, totals


def _grouped(cells: Sequence[Cell], *names: str) -> dict[tuple[Any, ...], list[Cell]]:
    groups = defaultdict(list)
    for cell in cells:
        groups[tuple(cell[name] for name in names)].append(cell)
    return groups


def _began(cells: Sequence[Cell]) -> Any:
    return min(cell["began"] for cell in cells)


def _counts(cells: Sequence[Cell], *names: str) -> list[estimates.Count]:
    groups = _grouped([cell for cell in cells if cell["rollouts"]], *names).values()
    return [(sum(c["passed"] for c in group), sum(c["rollouts"] for c in group)) for group in groups]


def _mean_reward(episodes: Sequence[Cell]) -> dict[str, Any]:
    """What a continuous task's row has in place of its rates."""
    mean = means.Mean.of((each["instance"], each["reward"]) for each in episodes) if episodes else None
    parts = [each["components"] or {} for each in episodes]
    return {
        **dict.fromkeys(("pass_rate", "low", "high", "pass_at_k", "pass_hat_k")),
        "continuous": True,
        "reward_low": mean and mean.low,
        "reward_high": mean and mean.high,
        "components": {
            name: fmean(each[name] for each in parts if name in each) for name in sorted(set().union(*parts))
        },
    }


def _tally(cells: Sequence[Cell], k: int) -> dict[str, Any]:
    sums = {name: sum(cell[name] for cell in cells) for name in ("passed", "rollouts", "errored")}
    rollouts, instances = sums["rollouts"], _counts(cells, "task", "instance")
    low, high = estimates.clustered_interval(_counts(cells, "task")) if rollouts else (None, None)
    return {
        **{name: cells[-1][name] for name in (*APART, "partition")},
        **sums,
        "pass_rate": sums["passed"] / rollouts if rollouts else None,
        "low": low,
        "high": high,
        "pass_at_k": estimates.pass_at(k, instances),
        "pass_hat_k": estimates.pass_hat(k, instances),
        "reward": sum(cell["earned"] for cell in cells) / rollouts if rollouts else None,
    }
