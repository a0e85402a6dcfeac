"""The shipped split into partitions, and the frozen suites."""

from collections.abc import Callable
from typing import get_args

from deskgym.spec.task import Partition
from seeds.authoring.family import Family
from seeds.stock import stock

STRICTNESS: tuple[Partition, ...] = get_args(Partition)


def shipped(id: str) -> Partition:
    listed: dict[Partition, list[str]] = stock("split")["partitions"]
    return next((partition for partition, ids in listed.items() if id in ids), "train")


def strictest(family: Family, partition_of: Callable[[str], Partition] = shipped) -> Partition:
    """A workday shows its parts, so it is as strict as the strictest of them."""
    return max(map(partition_of, with_parts(family)), key=STRICTNESS.index)


def with_parts(family: Family) -> list[str]:
    return [family.id, *(id for part in family.joins for id in with_parts(part))]


def suites() -> dict[str, dict[str, list[int]]]:
    found: dict[str, dict[str, list[int]]] = stock("split")["suites"]
    return found
