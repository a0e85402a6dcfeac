"""Notice a lineage that gets better at its training tasks while it gets worse elsewhere."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from django.db.models import Count, Min

from apps.registry import callers
from apps.registry.models import Benchmark, Score
from apps.registry.surrogates import status
from apps.registry.training import continuous
from apps.registry.training.scores import GRADED, PASSED
from deskgym.runs.estimates import Count as Tries
from deskgym.runs.estimates import stratified_z
from deskgym.runs.means import signed
from deskgym.spec.ledger import Alarm

Z = 2.33
"""One-sided, at 1%: a lineage is looked at after every checkpoint."""

Strata = dict[tuple[str, ...], Tries]
Curve = tuple[str, dict[str, continuous.Point]]
MEASURES = ("held-out", "regression")


def raised(lineage: str | None) -> list[Alarm]:
    played = Score.objects.filter(GRADED, valid=True, purpose__in=("policy", "gate"))
    played = played.exclude(callers.unseen("task"))
    apart = ("lineage", "checkpoint", "purpose", "partition", "task", "version", "mode", "judge")
    rows = (
        played.values(*apart, "continuous")
        .annotate(passed=Count("id", filter=PASSED), tries=Count("id"), began=Min("episode__started_at"))
        .order_by("began")
    )
    order: dict[str, dict[str, None]] = defaultdict(dict)
    measured: dict[tuple[str, str, str], Strata] = defaultdict(dict)
    for row in rows:
        if _side(row) == "train":
            order[row["lineage"]][row["checkpoint"]] = None
        if row["continuous"]:
            continue
        strata = measured[row["lineage"], row["checkpoint"], _side(row)]
        key = (row["task"], row["version"], row["mode"], row["judge"])
        passed, tries = strata.get(key, (0, 0))
        strata[key] = (passed + row["passed"], tries + row["tries"])
    outside: dict[str, dict[str, float]] = defaultdict(dict)
    for each in Benchmark.objects.order_by("name"):
        outside[each.name][each.checkpoint] = each.score
    rewards: dict[str, list[Curve]] = defaultdict(list)
    for (name, task, *_), curve in continuous.curves(played.exclude(partition__in=MEASURES)).items():
        rewards[name].append((task, curve))
    return [
        alarm
        for name, checkpoints in order.items()
        if lineage in (None, name)
        for alarm in _Watch(name, list(checkpoints), measured, rewards[name]).alarms(outside)
    ] + status.alarms(lineage)


def _side(row: Mapping[str, Any]) -> str:
    """A task that retires in mid-run was still being trained on."""
    training = row["lineage"] and row["purpose"] == "policy"
    return "train" if training or row["partition"] == "parked" else str(row["partition"])


class _Watch:
    """Compares the newest checkpoint that a measure has with the one before it, and with the first."""

    def __init__(
        self,
        lineage: str,
        order: list[str],
        measured: dict[tuple[str, str, str], Strata],
        rewards: list[Curve],
    ) -> None:
        self.lineage, self.order, self.measured, self.rewards = lineage, order, measured, rewards

    def alarms(self, outside: dict[str, dict[str, float]]) -> Iterator[Alarm]:
        for side in MEASURES:
            for before, after in _spans([name for name in self.order if self._strata(name, side)]):
                z, change = self._change(side, before, after)
                if z < -Z and (alarm := self._if_train_rose(before, after, side, change)):
                    yield alarm
                    break
        for name, scores in outside.items():
            for before, after in _spans([each for each in self.order if each in scores]):
                change = f"from {scores[before]:g} to {scores[after]:g}"
                if scores[after] < scores[before] and (
                    alarm := self._if_train_rose(before, after, name, change)
                ):
                    yield alarm
                    break

    def _strata(self, checkpoint: str, side: str) -> Strata:
        """A checkpoint is often measured with no lineage named."""
        unnamed = self.measured.get(("", checkpoint, side), {})
        return unnamed | self.measured.get((self.lineage, checkpoint, side), {})

    def _change(self, side: str, before: str, after: str) -> tuple[float, str]:
        first, second = self._strata(before, side), self._strata(after, side)
        both = [(first[key], second[key]) for key in first if key in second]
        was, now = (sum(p[n][0] / p[n][1] for p in both) / (len(both) or 1) for n in (0, 1))
        return stratified_z(both), f"from {was:.0%} to {now:.0%}"

    def _if_train_rose(self, before: str, after: str, falling: str, fall: str) -> Alarm | None:
        rise = next(self._rises(before, after), None)
        text = f"From {before} to {after}, {rise} while {falling} fell {fall}."
        alarm = Alarm(lineage=self.lineage, before=before, after=after, falling=falling, text=text)
        return alarm if rise else None

    def _rises(self, before: str, after: str) -> Iterator[str]:
        z, change = self._change("train", before, after)
        if z > Z:
            yield f"train rose {change}"
        for task, curve in self.rewards:
            if (was := curve.get(before)) and (now := curve.get(after)) and now.rose_from(was):
                yield f"the mean reward of {task} rose from {signed(was.mean)} to {signed(now.mean)}"


def _spans(checkpoints: list[str]) -> list[tuple[str, str]]:
    earlier = checkpoints[:-1]
    return [(before, checkpoints[-1]) for before in dict.fromkeys([*earlier[-1:], *earlier[:1]])]
