"""A family: a function that sets a scene in a company and returns the task."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from pydantic import JsonValue, ValidationError

from apps.workplace.models import Staff
from deskgym.spec import Action, Allowed, Check, TaskSummary
from deskgym.spec.actions import Finish, Outcome
from deskgym.spec.base import in_words
from deskgym.spec.rubric import Rubric
from deskgym.spec.task import CompanyRule
from seeds.authoring.versions import code_of, version_of
from seeds.authoring.world import World

STRAY = "stray"
"""Catches a near miss that meets every check but changes something else too."""


@dataclass(frozen=True)
class NearMiss:
    name: str
    caught_by: Check | str
    actions: Sequence[Action]


@dataclass(frozen=True, kw_only=True)
class Task:
    persona: Staff
    prompt: str
    checks: Sequence[Check]
    solution: Sequence[Action]
    near_misses: Sequence[NearMiss]
    allowed: Sequence[Allowed] = ()
    tool_solution: Sequence[Action] = ()
    other_solutions: dict[str, Sequence[Action]] = field(default_factory=dict)
    files: dict[str, bytes] = field(default_factory=dict)
    step_limit: int | None = None
    parts: dict[str, list[str]] = field(default_factory=dict)
    rubric: Rubric | None = None
    waives: Sequence[CompanyRule] = ()
    computed: Sequence[tuple[Any, Sequence[Any]]] = ()
    """Each fact that the solution works out, with the facts that it follows from."""


def finish(answer: JsonValue = None, outcome: Outcome = "done") -> list[Action]:
    """The last move of a solution that gives an answer or declines."""
    return [Finish(answer=answer, outcome=outcome)]


@dataclass(frozen=True)
class Family:
    write: Callable[[World], Task]
    id: str
    owner: str
    workflow: str
    tier: int
    apps: Sequence[str]
    tags: Sequence[str]
    joins: Sequence["Family"] = ()
    simulated_by: str = ""
    """For a task with a continuous goal: the folder of its simulation, whose code is part of its version."""

    def place_of(self, check: str) -> str:
        """The file and line at which a check is named, or else those of the family."""
        lines, first = inspect.getsourcelines(self.write)
        offset = next((n for n, line in enumerate(lines) if check and check in line), 0)
        return f"{inspect.getfile(self.write)}:{first + offset}"

    @cached_property
    def summary(self) -> TaskSummary:
        parts = [part.summary.version for part in self.joins]
        parts += code_of(f"{self.simulated_by}/**/*.py") if self.simulated_by else []
        return TaskSummary(
            id=self.id,
            version=version_of(self.write, parts),
            continuous=bool(self.simulated_by),
            title=(inspect.getdoc(self.write) or self.id).splitlines()[0],
            owner=self.owner,
            workflow=self.workflow,
            tier=self.tier,
            apps=list(self.apps),
            tags=list(self.tags),
        )


def family(
    id: str, *, owner: str, workflow: str, tier: int, apps: Sequence[str], tags: Sequence[str] = ()
) -> Callable[[Callable[[World], Task]], Family]:
    """Declare a family. The first line of the function's docstring is its title."""
    try:
        TaskSummary(id=id, version="", title="", owner=owner, workflow=workflow, tier=tier)
    except ValidationError as error:
        raise ValueError(f"{in_words(error)}. An id looks like crm.close-won-deal.") from None
    return lambda write: Family(write, id, owner, workflow, tier, apps, tags)
