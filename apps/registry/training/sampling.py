"""Draw the next batch of prompts."""

from collections import defaultdict
from collections.abc import Mapping
from random import Random
from statistics import fmean
from typing import Any

from django.conf import settings

from apps.registry.errors import BadInput
from apps.registry.surrogates.finding import real_judge
from apps.registry.training import continuous, curriculum
from apps.registry.training.partitions import Partitions, mark_trained
from deskgym.runs.estimates import chance_of_a_mixed_group
from deskgym.spec.curriculum import Group, Sampling
from graders.judging import judges
from seeds.authoring.family import Family

SEEDS = range(10_000, 2**31)
"""Lower seeds are left for measuring."""


def sample(request: Sampling) -> list[Group]:
    judge = request.judge or settings.JUDGE or "none"
    if (real := real_judge(judge)) != "none":
        judges.named(real)
    standing, rules = Partitions(request.lineage), curriculum.rules_of(request.lineage)
    with_rubrics = judge != "none" if request.rubric is None else request.rubric
    matched = standing.within(request.patterns, "train", "parked")
    families = [family for family in matched if with_rubrics or "rubric" not in family.tags]
    history: dict[tuple[str, str], list[Mapping[str, Any]]] = defaultdict(list)
    for row in curriculum.by_checkpoint(request.lineage):
        history[row["task"], row["version"]].append(row)
    gaps = continuous.gaps(request.lineage, rules.min_rollouts)

    def teaches(family: Family) -> float:
        if family.summary.continuous:
            # A pass and a failure lie 1 apart, so the chance of a mixed group is a mean gap too.
            seen = [min(gap, 1) for gap in gaps.get((family.id, family.summary.version), [])]
            return fmean([chance_of_a_mixed_group(0, 0, request.rollouts), *seen])
        found = curriculum.recent(history[family.id, family.summary.version], rules.min_rollouts)
        return chance_of_a_mixed_group(found.passed, found.rollouts, request.rollouts)

    def is_due(family: Family) -> bool:
        move = standing.moves.get(family.id)
        by_team = standing.base(family.id) == "parked"
        return not by_team and not (move and request.checkpoint and request.checkpoint in move.checkpoints)

    band = [family for family in families if standing.of(family) == "train"]
    parked = [family for family in families if family not in band and is_due(family)]
    if not band and not parked:
        why = "Each is in regression, or is parked and not due for a retry."
        if len(families) < len(matched):
            why = "Those with a rubric need a judge, or the rubric option."
        raise BadInput(f"The lineage {request.lineage!r} has no task left to train on. {why}")
    dice = Random(request.seed)
    # Rounded by chance, so that small batches retry too.
    retries = int(request.prompts * rules.retry_share + dice.random()) if band else request.prompts
    drawn = dice.choices(parked, k=min(retries, request.prompts)) if parked else []
    drawn += dice.choices(band, [*map(teaches, band)], k=request.prompts - len(drawn)) if band else []
    dice.shuffle(drawn)
    mark_trained({family.id: family for family in drawn}.values())
    shared = request.model_dump(include={"rollouts", "lineage", "checkpoint"}) | {"judge": judge}
    return [
        Group(task=each.id, version=each.summary.version, seed=seed, partition=standing.of(each), **shared)
        for each, seed in zip(drawn, dice.sample(SEEDS, len(drawn)), strict=True)
    ]
