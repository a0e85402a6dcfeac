"""What the scores of continuous tasks show: how far a group spreads, a rise, and an outlier."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean, median

from django.db.models import Count, Max, Min, QuerySet

from apps.registry.models import Score
from apps.registry.training.scores import GRADED
from deskgym.runs import means

RISE_P = 0.01
OUTLYING, FEWEST_PEERS = 3.5, 10
"""In robust standard deviations above the median (Iglewicz and Hoaglin)."""


@dataclass(frozen=True)
class Point:
    """What one checkpoint earned on one task."""

    rewards: dict[int, float]
    """By score."""
    instances: list[float]
    """The mean of each."""

    @property
    def mean(self) -> float:
        return fmean(self.rewards.values())

    def rose_from(self, before: "Point") -> bool:
        return self.mean > before.mean and means.chance_of_a_rise(before.instances, self.instances) < RISE_P

    def outliers(self) -> Iterator[int]:
        """Only the high ones: going bankrupt is far from the median too, and is no hack."""
        middle = median(self.rewards.values())
        distances = [abs(reward - middle) for reward in self.rewards.values()]
        # Where most rewards are equal, the median distance is 0.
        deviation = 1.4826 * median(distances) or 1.2533 * fmean(distances)
        if len(distances) >= FEWEST_PEERS:
            yield from (id for id, reward in self.rewards.items() if reward - middle > OUTLYING * deviation)


Curves = dict[tuple[str, str, str, str], dict[str, Point]]
"""For each lineage, task, version and mode: its checkpoints, in the order in which they were played."""


def curves(scores: QuerySet[Score]) -> Curves:
    rows = scores.filter(GRADED, continuous=True).order_by("episode__started_at", "id")
    played: dict[tuple[str, str, str, str], dict[str, list[tuple[int, str, float]]]] = defaultdict(dict)
    for lineage, task, version, mode, checkpoint, id, instance, reward in rows.values_list(
        "lineage", "task", "version", "mode", "checkpoint", "id", "instance", "reward"
    ):
        played[lineage, task, version, mode].setdefault(checkpoint, []).append((id, instance, reward or 0))
    return {key: {name: _point(each) for name, each in curve.items()} for key, curve in played.items()}


def _point(episodes: Sequence[tuple[int, str, float]]) -> Point:
    return Point({id: reward for id, _, reward in episodes}, means.by_instance(each[1:] for each in episodes))


def gaps(lineage: str, enough: int) -> dict[tuple[str, str], list[float]]:
    """For each task and version: best less worst in its newest groups, until those have enough rollouts."""
    groups = (
        Score.objects.filter(GRADED, valid=True, continuous=True, lineage=lineage, purpose="policy")
        .values("task", "version", "checkpoint", "instance")
        .annotate(size=Count("id"), gap=Max("reward") - Min("reward"), began=Max("episode__started_at"))
        .filter(size__gt=1)
        .order_by("-began")
    )
    found: dict[tuple[str, str], list[float]] = defaultdict(list)
    counted: dict[tuple[str, str], int] = defaultdict(int)
    for group in groups:
        if counted[key := (group["task"], group["version"])] < enough:
            counted[key] += group["size"]
            found[key].append(group["gap"])
    return found
