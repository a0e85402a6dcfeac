"""Park the tasks that a lineage can't do yet, and retire those that it has learned."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from django.db import transaction
from django.db.models import Count, Max

from apps.registry.models import Lineage, Move, Score
from apps.registry.training.partitions import Partitions
from apps.registry.training.scores import PASSED, RATED
from deskgym.spec.curriculum import Rules
from deskgym.spec.task import Partition


@dataclass
class Evidence:
    passed: int = 0
    rollouts: int = 0
    last_score: int = 0
    checkpoints: list[str] = field(default_factory=list)


def rules_of(lineage: str) -> Rules:
    return Rules(**Lineage.objects.filter(name=lineage).values_list("rules", flat=True).first() or {})


def set_rules(lineage: str, changes: dict[str, Any]) -> Rules:
    rules = Rules(**rules_of(lineage).model_dump() | changes)
    Lineage.objects.update_or_create(name=lineage, defaults={"rules": rules.model_dump()})
    return rules


def by_checkpoint(lineage: str, **where: Any) -> Iterable[Mapping[str, Any]]:
    """The lineage's own training episodes, for each task and checkpoint, the newest first.

    A continuous task has none here, so it never moves.
    """
    scores = Score.objects.filter(RATED, valid=True, lineage=lineage, purpose="policy", **where)
    counts = {"passed": Count("id", filter=PASSED), "rollouts": Count("id"), "last": Max("id")}
    # A re-score writes new rows, so it is the episodes that say which checkpoint is newer.
    began = Max("episode__started_at")
    return scores.values("task", "version", "checkpoint").annotate(**counts, began=began).order_by("-began")


def recent(rows: Iterable[Mapping[str, Any]], enough: int) -> Evidence:
    """Whole checkpoints, from the newest back, until there are enough rollouts."""
    found = Evidence()
    for row in rows:
        if found.rollouts >= enough:
            break
        found.passed += row["passed"]
        found.rollouts += row["rollouts"]
        found.last_score = max(found.last_score, row["last"])
        found.checkpoints.insert(0, row["checkpoint"])
    return found


@transaction.atomic
def reconsider(lineage: str, task: str, version: str, *, afresh: bool = False) -> None:
    """Move the task if the rollouts since its last move call for it. After a re-score, all of them count."""
    Lineage.objects.bulk_create([Lineage(name=lineage)], ignore_conflicts=True)
    rules = Rules(**Lineage.objects.select_for_update().get(name=lineage).rules)
    standing = Partitions(lineage)
    if standing.base(task) != "train":
        return
    since = standing.moves[task].last_score if task in standing.moves and not afresh else 0
    found = recent(by_checkpoint(lineage, task=task, version=version, id__gt=since), rules.min_rollouts)
    source, enough = standing.own(task), found.rollouts >= rules.min_rollouts
    # A move whose evidence has been invalidated is undone.
    target = band(found.passed / found.rollouts, rules) if enough else "train" if afresh else source
    if target != source:
        Move.objects.create(
            lineage=lineage, task=task, version=version, source=source, target=target, **vars(found)
        )


def band(rate: float, rules: Rules) -> Partition:
    return "parked" if rate < rules.park_below else "regression" if rate > rules.retire_above else "train"
