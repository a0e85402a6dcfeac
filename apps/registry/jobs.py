"""Celery jobs. With no broker they run in the caller's process."""

from typing import Any

from celery import shared_task

from deskgym.spec.rubric import Criterion
from graders.judging import judges
from graders.judging.material import Material


@shared_task(name="deskgym.judge", throws=(judges.JudgeFailed,))
def ask_judge(judge: str, work: str, context: str, criteria: list[dict[str, Any]]) -> list[tuple[bool, str]]:
    asked = [Criterion.model_validate(criterion) for criterion in criteria]
    return [(each.met, each.reason) for each in judges.named(judge).opinions(Material(work, context), asked)]
