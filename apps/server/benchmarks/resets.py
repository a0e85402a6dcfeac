"""How long a new episode takes."""

import shutil

from django.core.management import call_command

from apps.episodes import binding, companies
from apps.episodes.router import WORLD_LABELS
from apps.server.benchmarks.sample import ROUNDS, Sample, started
from apps.workplace.transactions import WORLD
from deskgym.bench.figures import Figure, timed, times_as_long, times_faster
from deskgym.spec.control import NewEpisode
from seeds import pool

_RELOADS = 3


def reset(sample: Sample) -> Figure:
    """A new episode, against Django's `flush` and `loaddata` of the same company."""
    ours: list[float] = []
    baseline: list[float] = []
    with companies.scratch() as path:
        # The pinned file has no triggers or search indexes to slow the baseline.
        companies.copy_pinned(pool.company(sample.company).digest, path)
        fixture = path.with_suffix(".json")
        with binding.opened(path):
            labels = sorted(WORLD_LABELS)
            call_command("dumpdata", *labels, all=True, database=WORLD, output=fixture, verbosity=0)
        for _ in range(min(_RELOADS, len(sample.tasks))):
            for id in sample.tasks:
                _start(id, ours)
            with binding.opened(path), timed(baseline):
                call_command("flush", database=WORLD, interactive=False, verbosity=0)
                call_command("loaddata", fixture, database=WORLD, verbosity=0)
    return times_faster(ours, baseline)


def reset_floor(sample: Sample) -> Figure:
    """A new episode, against a bare copy of its file."""
    ours: list[float] = []
    baseline: list[float] = []
    source = companies.prepared(pool.company(sample.company).digest)
    for id in sample.tasks * ROUNDS:
        _start(id, ours)
        with companies.scratch() as path, timed(baseline):
            shutil.copyfile(source, path)
    return times_as_long(ours, baseline)


def _start(id: str, times: list[float]) -> None:
    with started(NewEpisode(task=id), times):
        pass
