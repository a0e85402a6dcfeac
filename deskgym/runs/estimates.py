"""Rates, intervals and tests. SciPy takes half a second to import, so each function asks for it."""

from collections import Counter
from collections.abc import Sequence
from math import ceil, comb, gcd, sqrt
from statistics import NormalDist, fmean

Count = tuple[int, int]
"""Passes, and tries."""

_GRID = 840
"""Differences are rounded to this many parts of 1, which is exact for up to 8 rollouts."""
_LARGEST_TABLE = 2_000_000


def interval(passed: float, tries: float) -> tuple[float, float]:
    """Wilson's, at 95%."""
    z, rate = NormalDist().inv_cdf(0.975), passed / tries
    centre = (passed + z**2 / 2) / (tries + z**2)
    half = z * sqrt(tries * rate * (1 - rate) + z**2 / 4) / (tries + z**2)
    return max(centre - half, 0), min(centre + half, 1)


def clustered_variance(clusters: Sequence[Count]) -> float:
    """Of the pooled rate, when tries within a cluster resemble each other."""
    tries = sum(n for _, n in clusters)
    rate = sum(k for k, _ in clusters) / tries
    return len(clusters) / (len(clusters) - 1) * sum((k - rate * n) ** 2 for k, n in clusters) / tries**2


def clustered_interval(clusters: Sequence[Count]) -> tuple[float, float]:
    """Wilson's on the effective sample size, less what few clusters cost (Korn and Graubard)."""
    from scipy.stats import t

    passed, tries = (sum(column) for column in zip(*clusters, strict=True))
    if len(clusters) == 1:
        return interval(passed, tries)
    rate, variance = passed / tries, clustered_variance(clusters)
    effective = min(tries, rate * (1 - rate) / variance) if variance else tries
    effective *= float(t.ppf(0.975, tries - 1) / t.ppf(0.975, len(clusters) - 1)) ** 2
    return interval(rate * effective, effective)


def pass_at(k: int, instances: Sequence[Count]) -> float | None:
    rates = [1 - comb(n - passed, k) / comb(n, k) for passed, n in instances if n >= k]
    return fmean(rates) if rates else None


def pass_hat(k: int, instances: Sequence[Count]) -> float | None:
    rates = [comb(passed, k) / comb(n, k) for passed, n in instances if n >= k]
    return fmean(rates) if rates else None


def sign_flip(differences: Sequence[float]) -> float:
    """The chance of a sum this large, if each difference were as likely to have the other sign.

    With one rollout a side, this is McNemar's exact test.
    """
    import numpy as np
    from scipy.signal import fftconvolve
    from scipy.stats import binom

    steps = [step for each in differences if (step := round(each * _GRID))]
    if not steps:
        return 1
    unit = gcd(*steps)
    if sum(map(abs, steps)) // unit > _LARGEST_TABLE:
        return NormalDist().cdf(-sum(steps) / sqrt(sum(step**2 for step in steps)))
    spread = np.ones(1)
    for size, count in Counter(abs(step) // unit for step in steps).items():
        table = np.zeros(size * count + 1)
        table[::size] = binom.pmf(range(count + 1), count, 0.5)
        spread = fftconvolve(spread, table)
    return min(max(float(spread[sum(step // unit for step in steps if step > 0) :].sum()), 0), 1)


def pairs_needed(differences: Sequence[float], drop: float, alpha: float, power: float = 0.8) -> int:
    """To see a drop of this size. Sides that never differ are taken to vary as such a drop would."""
    mean = fmean(differences) if differences else 0
    seen = fmean((each - mean) ** 2 for each in differences) if differences else 0
    z = NormalDist().inv_cdf(1 - alpha) + NormalDist().inv_cdf(power)
    # The pairs that the drop would turn add their own spread, and an exact test is blunter than this curve.
    return ceil(z**2 * (seen + drop * (1 - drop)) / drop**2 + 1 / drop)


def stratified_z(strata: Sequence[tuple[Count, Count]]) -> float:
    """How far the second side is above the first, task by task (Cochran, Mantel and Haenszel)."""
    excess = variance = 0.0
    for (first, m), (second, n) in strata:
        passed, tries = first + second, m + n
        excess += second - n * passed / tries
        variance += m * n * passed * (tries - passed) / (tries**2 * (tries - 1))
    return excess / sqrt(variance) if variance else 0


def chance_of_a_mixed_group(passed: int, tries: int, rollouts: int) -> float:
    """That a group has both a pass and a failure, given what a task has shown: only such a group teaches."""
    all_pass = all_fail = 1.0
    for drawn in range(max(rollouts, 2)):
        all_pass *= (passed + 1 + drawn) / (tries + 2 + drawn)
        all_fail *= (tries - passed + 1 + drawn) / (tries + 2 + drawn)
    return 1 - all_pass - all_fail
