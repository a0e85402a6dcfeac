"""Partitions, lineages and the sampler, as the control API takes and gives them."""

from datetime import datetime
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from deskgym.spec.base import Document
from deskgym.spec.control import Label, Seed
from deskgym.spec.task import Partition

Name = Annotated[Label, Field(min_length=1)]
Share = Annotated[float, Field(ge=0, le=1)]
Patterns = Annotated[list[Label], Field(max_length=1000, description="Such as `crm.*`. None gives all.")]


class Placing(Document):
    """`POST placements` puts families in a partition, for every lineage, and gives the tasks."""

    patterns: Annotated[Patterns, Field(min_length=1)]
    partition: Partition
    unlock: bool = Field(False, description="Needed to take a family out of held-out.")


class Rules(Document):
    """When a lineage moves a task."""

    park_below: Share = 0.02
    retire_above: Share = 0.7
    min_rollouts: int = Field(64, ge=1, le=100_000)
    retry_share: Share = Field(0.1, description="The share of a sample's prompts that retry parked tasks.")

    @model_validator(mode="after")
    def _leaves_a_band(self) -> Self:
        if self.park_below >= self.retire_above:
            raise ValueError("park_below must be less than retire_above.")
        return self


class RulesChange(Document):
    """`POST rules` gives the lineage's `Rules`. What is left out stays as it is."""

    lineage: Name = "default"
    park_below: Share | None = None
    retire_above: Share | None = None
    min_rollouts: int | None = None
    retry_share: Share | None = None


class Move(Document):
    """`GET moves` lists them, oldest first."""

    lineage: str
    task: str
    version: str
    source: Partition
    target: Partition
    checkpoints: list[str]
    rollouts: int
    passed: int
    at: datetime


class Sampling(Document):
    """`POST samples` gives a list of `Group`."""

    prompts: int = Field(64, ge=1, le=10_000)
    rollouts: int = Field(8, ge=1, le=1024)
    lineage: Name = "default"
    checkpoint: Label = ""
    patterns: Patterns = []
    judge: Label | None = None
    rubric: bool | None = Field(None, description="Draw tasks with a rubric? By default, only with a judge.")
    seed: Seed | None = Field(None, description="Makes the draw repeatable.")


class Group(Document):
    """One prompt, to be played `rollouts` times."""

    task: str
    version: str
    seed: int
    rollouts: int
    partition: Partition
    lineage: str
    checkpoint: str
    judge: str

    @property
    def options(self) -> dict[str, Any]:
        """For `gym.episode(group.task, group.seed, **group.options)`."""
        return {"lineage": self.lineage, "checkpoint": self.checkpoint, "judge": self.judge}


class Member(Document):
    """`GET suites/{name}` lists them."""

    task: str
    seed: int
