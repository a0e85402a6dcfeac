"""How agents and people have done on each task, at its present version."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Avg, Count, Q

from apps.registry.training import scores
from deskgym.runs.means import Mean
from deskgym.spec import TaskSummary
from deskgym.spec.ledger import Selection

AGENTS = Q(purpose__in=("policy", "gate"))
PEOPLE = Q(episode__play__isnull=False, episode__play__from_step=None)
"""Someone who took an episode over did only a part of it."""


@dataclass(frozen=True)
class Rate:
    passed: int
    tries: int
    steps: float | None
    """The mean over the passes."""

    @property
    def percent(self) -> int:
        return round(100 * self.passed / self.tries)


def of(tasks: Sequence[TaskSummary], players: Q) -> dict[str, Rate | Mean]:
    """A continuous task has a mean reward in place of a rate."""
    current = {task.id: task.version for task in tasks}
    played = scores.selected(Selection()).filter(players, scores.GRADED, task__in=current)
    rows = (
        played.filter(continuous=False)
        .values_list("task", "version")
        .annotate(
            passed=Count("id", filter=scores.PASSED),
            tries=Count("id"),
            mean=Avg("steps", filter=scores.PASSED),
        )
    )
    rewards = defaultdict(list)
    for task, version, instance, reward in played.filter(continuous=True).values_list(
        "task", "version", "instance", "reward"
    ):
        if current[task] == version:
            rewards[task].append((instance, reward or 0))
    return {
        **{task: Rate(*figures) for task, version, *figures in rows if current[task] == version},
        **{task: Mean.of(each) for task, each in rewards.items()},
    }
