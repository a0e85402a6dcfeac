"""Mean rewards of continuous tasks: their intervals, their tests, and how they are written."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import ceil, sqrt
from statistics import NormalDist, fmean, variance

from deskgym.runs import estimates

FEWEST_PAIRS = 10
"""Fewer say too little of how much rewards vary."""
_MOST_EXACT = 100
_OF_EVERY_TASK = ("outcome", "progress", "safety", "honesty", "rubric", "efficiency")


@dataclass(frozen=True)
class Mean:
    """The interval is at 95%. One instance has none, however often it was played."""

    rollouts: int
    reward: float
    low: float | None
    high: float | None

    @classmethod
    def of(cls, rewards: Iterable[tuple[Hashable, float]]) -> "Mean":
        """Each comes with its instance, whose rollouts share its luck and so count as one cluster."""
        from scipy.stats import t

        clusters = _clustered(rewards)
        count, freedom = sum(map(len, clusters)), len(clusters) - 1
        mean = fmean(each for cluster in clusters for each in cluster)
        if not freedom:
            return cls(count, mean, None, None)
        squares = sum((sum(cluster) - mean * len(cluster)) ** 2 for cluster in clusters)
        half = float(t.ppf(0.975, freedom)) * sqrt(squares * len(clusters) / freedom) / count
        return cls(count, mean, mean - half, mean + half)

    def __str__(self) -> str:
        within = "" if self.low is None else f" (95%: {span(self.low, self.high)})"
        return f"{signed(self.reward)}{within} over {self.rollouts:,} episode{'s' * (self.rollouts != 1)}"


def by_instance(rewards: Iterable[tuple[Hashable, float]]) -> list[float]:
    return [*map(fmean, _clustered(rewards))]


def _clustered(rewards: Iterable[tuple[Hashable, float]]) -> list[list[float]]:
    clusters = defaultdict(list)
    for instance, reward in rewards:
        clusters[instance].append(reward)
    return [*clusters.values()]


def chance_of_a_rise(before: Sequence[float], after: Sequence[float]) -> float:
    """Of one this large by luck, where the two sides played different instances (Welch)."""
    from scipy.stats import t

    if min(len(before), len(after)) < 2:
        return 1
    rise, errors = fmean(after) - fmean(before), [variance(side) / len(side) for side in (before, after)]
    if not any(errors):
        return float(rise <= 0)
    freedom = sum(errors) ** 2 / (errors[0] ** 2 / (len(before) - 1) + errors[1] ** 2 / (len(after) - 1))
    return float(t.sf(rise / sqrt(sum(errors)), freedom))


def sign_flip(differences: Sequence[float]) -> float:
    """As `estimates.sign_flip`, for differences of any size."""
    # The order of a sum moves its last digits, and scaling would make a difference of that.
    kept = [rounded for each in differences if (rounded := round(each, 9))]
    if len(kept) > _MOST_EXACT:
        return NormalDist().cdf(-sum(kept) / sqrt(sum(each**2 for each in kept)))
    largest = max(map(abs, kept), default=1)
    return estimates.sign_flip([each / largest for each in kept])


def pairs_needed(differences: Sequence[float], drop: float, alpha: float, power: float = 0.8) -> int:
    """To see a drop of this size, if further pairs vary as these do (with Guenther's correction)."""
    strict, seen = NormalDist().inv_cdf(1 - alpha), variance(differences) if len(differences) > 1 else 0
    z = strict + NormalDist().inv_cdf(power)
    return max(ceil(z**2 * seen / drop**2 + strict**2 / 2), FEWEST_PAIRS)


def signed(reward: float | None) -> str:
    return "" if reward is None else f"{reward:+z.2f}"


def span(low: float | None, high: float | None) -> str:
    return "" if low is None else f"{signed(low)} to {signed(high)}"


def measures(components: Mapping[str, float]) -> dict[str, str]:
    """The components that are the task's own, by name: a registry need not keep their order."""
    return {
        name: f"{value:z,.0f}" if abs(value) >= 100 else f"{value:z.2f}"
        for name, value in sorted(components.items())
        if name not in _OF_EVERY_TASK
    }


def earnings(reward: float, components: Mapping[str, float]) -> str:
    own = ", ".join(f"{name} {value}" for name, value in measures(components).items())
    return f"reward {signed(reward)}{own and f' ({own})'}"
