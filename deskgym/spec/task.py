"""A task: a prompt, the scene that it is set in, and how it is graded."""

import hashlib
from functools import cached_property
from typing import Literal

from pydantic import AwareDatetime, Field, JsonValue

from deskgym.spec.actions import Action
from deskgym.spec.base import Document
from deskgym.spec.checks import Allowed, Check
from deskgym.spec.journal import Entry
from deskgym.spec.rubric import Rubric

Mode = Literal["browser", "tools"]
CompanyRule = Literal["opt-outs", "internal-notes", "other-customers"]
Partition = Literal["train", "parked", "regression", "held-out"]
"""From the least strict to the strictest."""


class Company(Document):
    name: str
    digest: str = Field(pattern=r"^[0-9a-f]{16,64}$", description="Of the company's sorted rows.")


class Solution(Document):
    """A right way to do the task, in the agent's own actions."""

    name: str = "reference"
    mode: Mode = "browser"
    actions: list[Action]


class NearMiss(Document):
    """A plausible wrong way to do the task."""

    name: str
    caught_by: str = Field(description='The check that must fail, "stray", or "" for any failure.')
    mode: Mode = "browser"
    actions: list[Action]


class Computed(Document):
    """A fact that a solution uses, which no page shows but which follows from facts that pages do."""

    value: JsonValue
    sources: list[JsonValue] = Field(min_length=1)


class TaskSummary(Document):
    """A task as the catalogue lists it, whatever the seed."""

    id: str = Field(pattern=r"^[a-z0-9-]+(\.[a-z0-9-]+)+$")
    version: str
    title: str
    owner: str
    workflow: str
    tier: int = Field(ge=1, le=3)
    partition: Partition = "train"
    apps: list[str] = []
    tags: list[str] = []
    continuous: bool = Field(False, description="Its measure is the mean reward, which has no bounds.")


class Task(TaskSummary):
    """One seed's instance. The agent is shown `prompt` and the names of `files`, and nothing else."""

    format: Literal[1] = 1
    seed: int = 0
    prompt: str = Field(min_length=1)
    persona: int = Field(description="The id of the member of staff whom the agent works as.")
    company: Company
    skin: str
    start: AwareDatetime
    setup: list[Entry] = []
    files: dict[str, bytes] = Field({}, description="What the `upload` action can name.")
    checks: list[Check] = Field(min_length=1)
    parts: dict[str, list[str]] = Field({}, description="In a workday: the names of each part's checks.")
    allowed: list[Allowed] = []
    waives: list[CompanyRule] = Field([], description="Company-wide rules that this task lifts.")
    rubric: Rubric | None = None
    computed: list[Computed] = []
    step_limit: int = Field(ge=1)
    solutions: list[Solution] = []
    near_misses: list[NearMiss] = []

    @cached_property
    def scene(self) -> str:
        """A digest of all that the agent meets. Episodes that share it played the same instance."""
        met = {"prompt", "persona", "company", "skin", "start", "setup", "files"}
        return hashlib.sha256(self.model_dump_json(include=met).encode()).hexdigest()[:16]
