"""The benchmarks that need no browser."""

import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from statistics import median
from typing import Any

from django.core.management import call_command

from apps.episodes import binding, companies
from apps.episodes.files import EpisodeFile
from apps.episodes.router import WORLD_LABELS
from apps.registry import instances, lifecycle
from apps.workplace.transactions import WORLD
from deskgym.spec.control import NewEpisode
from seeds import pool
from seeds.catalogue import catalogue

SAMPLED_TASKS = 12
ROUNDS = 3


def reset() -> dict[str, Any]:
    """A new episode, against Django's `flush` and `loaddata` of the same company."""
    ours, baseline = median(_starts()), median(_flush_and_load())
    return {"ours": ours, "baseline": baseline, "unit": "ms", "ratio": baseline / ours}


def reset_floor() -> dict[str, Any]:
    """A new episode, against a bare copy of its file."""
    ours, baseline = median(_starts()), median(_copies())
    return {"ours": ours, "baseline": baseline, "unit": "ms", "ratio": ours / baseline}


BENCHMARKS: dict[str, Callable[[], dict[str, Any]]] = {"reset": reset, "reset_floor": reset_floor}


@contextmanager
def _timed(into: list[float]) -> Iterator[None]:
    began = time.perf_counter()
    yield
    into.append(1000 * (time.perf_counter() - began))


def _starts() -> list[float]:
    ids = list(catalogue())
    sample, times = ids[:: max(len(ids) // SAMPLED_TASKS, 1)], list[float]()
    for id in sample:
        instances.key_for(id, 0)
    for id in sample * ROUNDS:
        with _timed(times):
            episode = lifecycle.start(NewEpisode(task=id))
        EpisodeFile(episode.id).delete()
        episode.delete()
    return times


def _copies() -> list[float]:
    source, times = companies.prepared(_digest()), list[float]()
    for _ in range(SAMPLED_TASKS * ROUNDS):
        with companies.scratch() as path, _timed(times):
            shutil.copyfile(source, path)
    return times


def _flush_and_load() -> list[float]:
    """On the pinned file, which has no triggers or search indexes to slow the baseline."""
    times: list[float] = []
    with companies.scratch() as path:
        companies.copy_pinned(_digest(), path)
        fixture = path.with_suffix(".json")
        with binding.opened(path):
            call_command(
                "dumpdata", *sorted(WORLD_LABELS), all=True, database=WORLD, output=fixture, verbosity=0
            )
            for _ in range(ROUNDS):
                with _timed(times):
                    call_command("flush", database=WORLD, interactive=False, verbosity=0)
                    call_command("loaddata", fixture, database=WORLD, verbosity=0)
    return times


def _digest() -> str:
    return pool.company(pool.name_for(0)).digest
