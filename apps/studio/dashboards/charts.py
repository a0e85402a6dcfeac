"""Where a chart's marks go, in percent of its box, so that it stretches while its text keeps its size."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import ceil, floor, log10

from deskgym.spec.ledger import Tally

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
