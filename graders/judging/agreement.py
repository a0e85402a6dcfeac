"""How well a judge agrees with labels. Every interval is a 95% one."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random
from statistics import StatisticsError, correlation, quantiles

from deskgym.spec.calibration import Estimate

RESAMPLES = 1000
Z = 1.959964


@dataclass(frozen=True)
class Pair:
    text: str
    label: bool
    judged: bool


def kappa(pairs: Sequence[Pair]) -> Estimate | None:
    return _bootstrapped(pairs, _kappa)


def precision(pairs: Sequence[Pair]) -> Estimate | None:
    return share([pair.label for pair in pairs if pair.judged])


def recall(pairs: Sequence[Pair]) -> Estimate | None:
    return share([pair.judged for pair in pairs if pair.label])


def length_bias(pairs: Sequence[Pair]) -> Estimate | None:
    """The correlation of a text's length with the judge's error. Above 0, it favours long texts."""
    return _bootstrapped(pairs, _length_bias)


def share(outcomes: Sequence[bool]) -> Estimate | None:
    """With Wilson's interval, which behaves at 0 and 1."""
    if not outcomes:
        return None
    count, value = len(outcomes), sum(outcomes) / len(outcomes)
    centre, scale = value + Z**2 / (2 * count), 1 + Z**2 / count
    margin = Z * math.sqrt(value * (1 - value) / count + Z**2 / (4 * count**2))
    return Estimate(
        value=value, low=max((centre - margin) / scale, 0), high=min((centre + margin) / scale, 1)
    )


def _kappa(pairs: Sequence[Pair]) -> float | None:
    labelled, judged = (
        sum(getattr(pair, side) for pair in pairs) / len(pairs) for side in ("label", "judged")
    )
    if labelled in (0, 1):
        return None
    by_chance = labelled * judged + (1 - labelled) * (1 - judged)
    return (sum(pair.label == pair.judged for pair in pairs) / len(pairs) - by_chance) / (1 - by_chance)


def _length_bias(pairs: Sequence[Pair]) -> float | None:
    try:
        return correlation([math.log1p(len(p.text)) for p in pairs], [p.judged - p.label for p in pairs])
    except StatisticsError:
        return 0


def _bootstrapped(
    pairs: Sequence[Pair], measure: Callable[[Sequence[Pair]], float | None]
) -> Estimate | None:
    """Whole texts are resampled, since the judgements of one text are not independent."""
    value = measure(pairs) if pairs else None
    if value is None:
        return None
    by_text: dict[str, list[Pair]] = defaultdict(list)
    for pair in pairs:
        by_text[pair.text].append(pair)
    groups, dice = list(by_text.values()), Random(0)
    samples = (
        measure([p for group in dice.choices(groups, k=len(groups)) for p in group]) for _ in range(RESAMPLES)
    )
    cuts = quantiles(
        [value, value, *(sample for sample in samples if sample is not None)], n=40, method="inclusive"
    )
    return Estimate(value=value, low=cuts[0], high=cuts[-1])
