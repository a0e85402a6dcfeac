"""The steps and requests of the bound episode."""

import time
from collections.abc import Sequence

from pydantic import JsonValue

from apps.episodes.models import Header, Served, Step
from apps.workplace.models import State
from deskgym.spec import Observation
from deskgym.spec.control import Mark, Request, TraceStep


def steps_taken() -> int:
    return State.objects.get().step - 1


def add_step(action: JsonValue, observation: Observation | None, marks: Sequence[Mark] = ()) -> int:
    """Store a step and give the count so far. An observation with no action is not counted."""
    current = State.objects.get()
    number = current.step - (action is None)
    step = TraceStep(number=number, action=action, observation=observation, marks=[*marks], at=current.now)
    if action is None:
        Step.objects.filter(number=number, counted=False).delete()
    Step.objects.create(number=number, counted=action is not None, document=step.model_dump_json())
    State.objects.update(step=number + 1)
    return number


def restore(steps: Sequence[TraceStep], requests: Sequence[Request]) -> None:
    """Give a new episode the beginning of another's record."""
    Step.objects.bulk_create(
        Step(number=step.number, counted=step.action is not None, document=step.model_dump_json())
        for step in steps
    )
    Served.objects.bulk_create(Served(**request.model_dump()) for request in requests)
    State.objects.update(step=max((step.number for step in steps), default=0) + 1)


def steps() -> list[TraceStep]:
    documents = Step.objects.order_by("id").values_list("document", flat=True)
    return [TraceStep.model_validate_json(document) for document in documents]


def requests() -> list[Request]:
    return [Request(**row) for row in Served.objects.order_by("id").values(*Request.model_fields)]


def sign_of_life() -> None:
    Header.objects.update(seen=time.time())
