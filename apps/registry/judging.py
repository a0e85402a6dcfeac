"""Ask a judge once for each text and criterion, and say how far each answer can be trusted."""

import hashlib
from collections.abc import Sequence
from typing import Any

from celery.exceptions import TimeoutError as NoWorker
from django.conf import settings

from apps.registry.errors import BadInput
from apps.registry.jobs import ask_judge
from apps.registry.models import Calibration, Opinion, Run
from apps.registry.surrogates.finding import real_judge
from deskgym.spec.control import NewEpisode
from deskgym.spec.rubric import Criterion, Judgement
from deskgym.spec.surrogates import PREFIX
from graders.judging import judges
from graders.judging.material import Material
from graders.judging.rubrics import version_of

JOB_SECONDS = 600
_MODEL_AGENTS = ("openai:", "openai-computer:", "anthropic-computer:")


def settled(options: NewEpisode, run: Run | None) -> NewEpisode:
    """The options with the judge and the policy's release filled in. An unfit judge is refused now."""
    name = options.judge or settings.JUDGE or "none"
    played_by = run.agent.partition(":")[2] if run and run.agent.startswith(_MODEL_AGENTS) else ""
    policy = options.policy or played_by
    if (real := real_judge(name)) != "none":
        model = _bare(judges.named(real).model)
        if model in (_bare(played_by), _bare(policy)) and not options.self_judging:
            raise BadInput(
                f"The judge {real} is the model under test, which would learn to please itself. "
                "Name another, or allow it with --self-judging."
            )
    filled = options.model_copy(update={"judge": name, "policy": policy})
    return filled if options.purpose in ("policy", "scripted") else without_surrogate(filled)


def without_surrogate(options: NewEpisode) -> NewEpisode:
    """What measures a checkpoint is never scored by something that it was trained against."""
    return options.model_copy(update={"judge": real_judge(options.judge or "none")})


def identity(name: str | None) -> str:
    if name is None or name == "none" or name.startswith(PREFIX):
        return name or "none"
    return judges.named(name).identity


def opinions(name: str, material: Material, criteria: Sequence[Criterion]) -> list[judges.Opinion]:
    if reason := material.disqualified():
        return [judges.Opinion(False, reason)] * len(criteria)
    subject = f"{judges.named(name).identity} {material.digest}"
    keys = [hashlib.sha256(f"{subject} {version_of(each)}".encode()).hexdigest() for each in criteria]
    known = Opinion.objects.in_bulk(keys)
    if missing := {key: each for key, each in zip(keys, criteria, strict=True) if key not in known}:
        job = ask_judge.delay(
            name, material.work, material.context, [c.model_dump() for c in missing.values()]
        )
        try:
            answers = job.get(timeout=JOB_SECONDS, disable_sync_subtasks=False)
        except NoWorker:
            raise judges.JudgeFailed(f"No worker judged this within {JOB_SECONDS} s.") from None
        fresh = [
            Opinion(key=key, met=met, reason=reason)
            for key, (met, reason) in zip(missing, answers, strict=True)
        ]
        # Of two answers to one question at once, the first stands for both.
        Opinion.objects.bulk_create(fresh, ignore_conflicts=True)
        known = Opinion.objects.in_bulk(keys)
    return [judges.Opinion(known[key].met, known[key].reason) for key in keys]


def standings(name: str, policy: str, criteria: Sequence[Criterion]) -> dict[str, Any]:
    identity = judges.named(name).identity
    measured = Calibration.objects.filter(criterion__in=[criterion.id for criterion in criteria])
    latest = {(c.criterion, c.version, c.judge, c.policy): c.standing for c in measured.order_by("id")}
    ever = {key[0] for key in latest}

    def standing(criterion: Criterion) -> Any:
        fallback = "stale" if criterion.id in ever else "unmeasured"
        return latest.get((criterion.id, version_of(criterion), identity, policy), fallback)

    return {each.id: standing(each) for each in criteria}


def judgements(name: str, policy: str, material: Material, criteria: Sequence[Criterion]) -> list[Judgement]:
    standing = standings(name, policy, criteria)
    return [
        Judgement(criterion=each.id, text=each.text, met=met, reason=reason, standing=standing[each.id])
        for each, (met, reason) in zip(criteria, opinions(name, material, criteria), strict=True)
    ]


def _bare(model: str) -> str:
    return model.rpartition("/")[2].removeprefix("openai:").strip().casefold()
