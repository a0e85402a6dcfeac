"""What a benchmark reports: two medians, their spread, and the ratio that its target is stated in."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from statistics import median, quantiles
from typing import Any

Figure = dict[str, Any]


@contextmanager
def timed(into: list[float]) -> Iterator[None]:
    """Append the milliseconds that the block took."""
    began = time.perf_counter()
    yield
    into.append(1000 * (time.perf_counter() - began))


def spread(samples: Sequence[float]) -> dict[str, float]:
    low, middle, high = quantiles(samples, method="inclusive") if len(samples) > 1 else [samples[0]] * 3
    return {"n": len(samples), "p25": low, "median": middle, "p75": high}


def times_as_long(ours: Sequence[float], baseline: Sequence[float], **details: object) -> Figure:
    return {
        "ours": median(ours),
        "baseline": median(baseline),
        "unit": "ms",
        "ratio": median(ours) / median(baseline),
        "spread": {"ours": spread(ours), "baseline": spread(baseline)},
        "details": details,
    }


def times_faster(ours: Sequence[float], baseline: Sequence[float], **details: object) -> Figure:
    return times_as_long(ours, baseline, **details) | {"ratio": median(baseline) / median(ours)}
