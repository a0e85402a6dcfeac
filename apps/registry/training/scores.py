"""Write an episode's line in the ledger."""

from django.db.models import Q, QuerySet

from apps.registry import callers, instances
from apps.registry.errors import BadInput
from apps.registry.models import Episode, Score
from deskgym.spec import Verdict
from deskgym.spec.base import unknown
from deskgym.spec.ledger import Selection
from seeds import catalogue

PASSED, GRADED = Q(status="passed"), ~Q(status="errored")
RATED = GRADED & Q(continuous=False)
"""What a pass rate is a share of."""


def record(episode: Episode, verdict: Verdict) -> Score:
    task, mode, rubric = instances.load(episode.instance_id), episode.options["mode"], verdict.rubric
    return Score.objects.create(
        episode=episode,
        task=task.id,
        version=task.version,
        seed=task.seed,
        instance=task.scene,
        checkpoint=episode.checkpoint,
        lineage=episode.options["lineage"],
        purpose=episode.options["purpose"],
        partition=episode.partition,
        mode=mode,
        judge=episode.options["judge"],
        status=verdict.status,
        # Rewards under different weights can't be compared, and a continuous task has no other measure.
        reward=verdict.components.get("growth", verdict.reward),
        continuous=task.continuous,
        components=verdict.components if task.continuous else None,
        rubric=rubric.status if rubric else "",
        rubric_score=rubric.score if rubric else None,
        written=rubric.characters if rubric else 0,
        calibrated=verdict.calibrated,
        violations=verdict.violations,
        attempts=len(verdict.attempts),
        steps=episode.steps,
        solution_steps=min((len(each.actions) for each in task.solutions if each.mode == mode), default=0),
    )


def require_known(label: str, value: str) -> None:
    """A mistyped checkpoint or lineage would otherwise look like one with nothing to show."""
    seen = Score.objects.exclude(callers.unseen("task"))
    if not seen.filter(**{label: value}).exists():
        known = seen.exclude(**{label: ""}).values_list(label, flat=True).distinct()
        raise BadInput(unknown(label, value, known))


def selected(selection: Selection) -> QuerySet[Score]:
    """The valid scores that a request is about."""
    named = {name: value for name in ("checkpoint", "lineage") if (value := getattr(selection, name))}
    for name, value in named.items():
        require_known(name, value)
    scores = Score.objects.filter(valid=True, **named).exclude(callers.unseen("task"))
    if selection.patterns:
        return scores.filter(task__in=[family.id for family in catalogue.matching(selection.patterns)])
    return scores
