"""The steps and requests of the bound episode."""

import time

from pydantic import JsonValue

from apps.episodes.models import Header, Served, Step
from apps.workplace.models import State
from deskgym.spec import Observation
from deskgym.spec.control import Request, TraceStep


def steps_taken() -> int:
    return State.objects.get().step - 1


def add_step(action: JsonValue, observation: Observation | None) -> int:
    """Store a step and give the count so far. An observation with no action is not counted."""
    number = steps_taken() + (action is not None)
    step = TraceStep(number=number, action=action, observation=observation)
    if action is None:
        Step.objects.filter(number=number, counted=False).delete()
    Step.objects.create(number=number, counted=action is not None, document=step.model_dump_json())
    State.objects.update(step=number + 1)
    return number


def steps() -> list[TraceStep]:
    documents = Step.objects.order_by("id").values_list("document", flat=True)
    return [TraceStep.model_validate_json(document) for document in documents]


def requests() -> list[Request]:
    return [Request(**row) for row in Served.objects.order_by("id").values(*Request.model_fields)]


def sign_of_life() -> None:
    Header.objects.update(seen=time.time())
