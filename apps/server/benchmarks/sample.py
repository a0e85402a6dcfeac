"""The tasks and companies that are measured."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Self

from apps.episodes.files import EpisodeFile
from apps.registry import instances, lifecycle
from apps.registry.models import Episode
from apps.registry.training.partitions import Partitions
from deskgym.bench.figures import timed
from deskgym.bench.mix import shares
from deskgym.spec.control import NewEpisode
from seeds import pool
from seeds.catalogue import catalogue
from seeds.filed import Filed

ROUNDS = 5


@dataclass(frozen=True)
class Sample:
    tasks: list[str]
    company: str
    large_company: str

    @classmethod
    def of(cls, tasks: int, growth: int) -> Self:
        standing, company = Partitions(), pool.name_for(0)
        ids = [
            id
            for id, family in catalogue().items()
            if not isinstance(family, Filed) and standing.of(family) != "held-out"
        ]
        return cls([share[0] for share in shares(ids, tasks)], company, f"{company}-x{growth}")


@contextmanager
def started(options: NewEpisode, times: list[float]) -> Iterator[Episode]:
    """An episode that leaves nothing behind. Generating its task is once-only work, and is not timed."""
    instances.key_for(options.task, options.seed, options.company)
    with timed(times):
        episode = lifecycle.start(options)
    try:
        yield episode
    finally:
        EpisodeFile(episode.id).delete()
        episode.delete()
