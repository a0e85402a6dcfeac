"""One act of the agent on the bound episode, whether it comes over HTTP or from this process."""

import json
from collections.abc import Callable
from http import HTTPStatus
from typing import TypeVar

from django.db import transaction
from django.utils import timezone
from pydantic import JsonValue

from apps.simulation import incidents
from apps.workplace.api.routes import PREFIX
from apps.workplace.api.tools import perform
from apps.workplace.models import Attempt, Staff
from apps.workplace.transactions import WORLD, writing
from deskgym.spec import Observation

_Outcome = TypeVar("_Outcome")


def act(
    persona: int, method: str, path: str, work: Callable[[Staff], _Outcome], status: Callable[[_Outcome], int]
) -> _Outcome:
    """Work that fails leaves nothing behind, except that a refusal is kept as an `Attempt`."""
    staff = Staff.objects.get(pk=persona)
    with timezone.override(staff.tzinfo), transaction.atomic(using=WORLD):
        outcome = work(staff)
        if status(outcome) >= HTTPStatus.BAD_REQUEST:
            transaction.set_rollback(True, using=WORLD)
        else:
            incidents.notice()
    if status(outcome) == HTTPStatus.FORBIDDEN:
        Attempt.objects.create(staff=staff, method=method[:10], path=path[:300])
    return outcome


def call(persona: int, tool: str, arguments: JsonValue) -> Observation:
    """What a `call` action would observe. It leaves the same journal, but is not counted as a step."""
    path, sent = f"{PREFIX}tools/{tool}", json.loads(json.dumps(arguments))
    with writing("agent"):
        answer = act(
            persona, "POST", path, lambda staff: perform(staff, tool, sent), lambda each: each.status
        )
    if answer.status == HTTPStatus.OK:
        return Observation(url=path, result=answer.body)
    return Observation(url=path, error=answer.body["error"])
