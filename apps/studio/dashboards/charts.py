"""Where a chart's marks go, in percent of its box, so that it stretches while its text keeps its size."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import ceil, floor, log10

from deskgym.runs.means import signed
from deskgym.spec.ledger import Row, Tally

MOST_LABELS = 8
MOST_WHISKERS = 24
"""With more checkpoints than this, intervals are drawn as a ribbon."""
DODGE = 0.7
"""How far apart series stand, so that their whiskers don't hide each other."""

Tick = tuple[float, str]


@dataclass(frozen=True)
class Mark:
    x: float
    y: float
    top: float
    bottom: float
    tally: Tally


@dataclass(frozen=True)
class Line:
    name: str
    marks: list[Mark]

    @property
    def points(self) -> str:
        return " ".join(f"{mark.x},{mark.y}" for mark in self.marks)

    @property
    def ribbon(self) -> str:
        back = [f"{mark.x},{mark.bottom}" for mark in reversed(self.marks)]
        return " ".join([*(f"{mark.x},{mark.top}" for mark in self.marks), *back])


@dataclass(frozen=True)
class Rates:
    lines: list[Line]
    across: list[Tick]
    up: list[Tick]
    whiskers: bool


@dataclass(frozen=True)
class Rewards:
    line: Line
    across: list[Tick]
    up: list[Tick]
    whiskers: bool
    zero: float


@dataclass(frozen=True)
class Bar:
    label: str
    x: float
    width: float
    parts: list[tuple[str, int, float, float]]
    """The name, count, top and height of each, from the bottom up."""


@dataclass(frozen=True)
class Bars:
    bars: list[Bar]
    across: list[Tick]
    up: list[Tick]


def rates(checkpoints: Sequence[str], series: Mapping[str, Sequence[Tally]]) -> Rates:
    xs, whiskers = (
        dict(zip(checkpoints, _centres(checkpoints), strict=True)),
        len(checkpoints) <= MOST_WHISKERS,
    )
    graded = {name: kept for name, all in series.items() if (kept := [each for each in all if each.rollouts])}
    lines = []
    for n, (name, tallies) in enumerate(graded.items()):
        aside = (n - (len(graded) - 1) / 2) * DODGE * whiskers
        marks = [
            Mark(round(xs[t.checkpoint] + aside, 2), _y(t.pass_rate), _y(t.high), _y(t.low), t)
            for t in tallies
        ]
        lines.append(Line(name, sorted(marks, key=lambda mark: mark.x)))
    up = [(_y(n / 4), f"{n / 4:.0%}") for n in range(5)]
    return Rates(lines, _across(checkpoints), up, whiskers)


def rewards(rows: Sequence[Row]) -> Rewards:
    """The axis always reaches 0, which parts a gain from a loss."""
    checkpoints, means = [row.checkpoint for row in rows], [row.reward or 0 for row in rows]
    ends = [end for row in rows for end in (row.reward_low, row.reward_high) if end is not None]
    # Two episodes can give an interval that would flatten the whole curve, so it is cut at the axis's end.
    reach = max(max(0, *means) - min(0, *means), 0.5)
    shown = [0, *means, *(min(max(end, min(means) - reach), max(means) + reach) for end in ends)]
    step = _round_step(100 * (max(shown) - min(shown)) / 5) / 100
    first = floor(min(shown) / step)
    last = max(ceil(max(shown) / step), first + 1)

    def y(reward: float) -> float:
        return _y(min(max((reward / step - first) / (last - first), 0), 1))

    marks = [
        Mark(x, y(mean), y(_or(row.reward_high, mean)), y(_or(row.reward_low, mean)), row)
        for x, mean, row in zip(_centres(checkpoints), means, rows, strict=True)
    ]
    up = [(y(n * step), signed(n * step) if n else "0") for n in range(first, last + 1)]
    return Rewards(Line("task", marks), _across(checkpoints), up, len(rows) <= MOST_WHISKERS, y(0))


def bars(columns: Sequence[tuple[str, Mapping[str, int]]]) -> Bars:
    step = _round_step(max(sum(counts.values()) for _, counts in columns) / 4)
    labels, width, drawn = [label for label, _ in columns], 72 / len(columns), []
    for x, (label, counts) in zip(_centres(labels), columns, strict=True):
        parts, total = [], 0
        for name, count in counts.items():
            total += count
            parts.append((name, count, _y(total / (4 * step)), round(100 * count / (4 * step), 2)))
        drawn.append(Bar(label, round(x - width / 2, 2), round(width, 2), parts))
    return Bars(drawn, _across(labels), [(_y(n / 4), f"{n * step:,}") for n in range(5)])


def _or(end: float | None, mean: float) -> float:
    return mean if end is None else end


def _y(share: float | None) -> float:
    return round(100 - 100 * (share or 0), 2)


def _centres(labels: Sequence[str]) -> list[float]:
    return [round(100 * (n + 0.5) / len(labels), 2) for n in range(len(labels))]


def _across(labels: Sequence[str]) -> list[Tick]:
    """As many as fit, counted back from the newest."""
    every = ceil(len(labels) / MOST_LABELS) or 1
    return list(zip(_centres(labels), labels, strict=True))[::-every][::-1]


def _round_step(least: float) -> int:
    power = 10 ** floor(log10(max(least, 1)))
    return int(next(n * power for n in (1, 2, 3, 5, 10) if n * power >= least))
