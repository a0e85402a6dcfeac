"""Partitions as the splits of a data set, for trainers that number their tasks."""

from collections.abc import Iterable
from typing import get_args

from deskgym.errors import BadInput
from deskgym.spec.base import unknown
from deskgym.spec.task import Partition, TaskSummary

SPLITS: tuple[Partition, ...] = get_args(Partition)
FIRST_TRAINING_SEED = 10_000
"""The lower ones are left for measuring, as the sampler leaves them."""


def in_split(tasks: Iterable[TaskSummary], split: object) -> list[TaskSummary]:
    """In order of id, so that an index means the same on every server with these families."""
    if split not in SPLITS:
        raise BadInput(unknown("split", split, SPLITS))
    return sorted((task for task in tasks if task.partition == split), key=lambda task: task.id)
