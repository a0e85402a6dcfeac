"""All the probes of a task. They come from what its reference did, so a new task gets them for free."""

from collections.abc import Iterator

from graders.audit import answers, shortfalls, sound_work, strays
from graders.audit.bench import Bench, Trial


def probes(bench: Bench) -> Iterator[Trial]:
    for kind in (sound_work, shortfalls, strays, answers):
        yield from kind.trials(bench)
