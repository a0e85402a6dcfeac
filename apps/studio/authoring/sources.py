"""Find the values that a reference uses, which neither its prompt nor a page that it opened gives."""

import json
import re

from django.core.exceptions import ValidationError

from apps.studio.authoring import grading
from apps.studio.authoring.plans import Take
from deskgym.spec import Observation, Trace
from deskgym.spec.control import TraceStep
from deskgym.spec.task import Computed
from graders import values
from graders.audit import grounding

_NAMED = re.compile(r'("(?:[^"\\]|\\.)*") at step \d+')
_ID = re.compile(r"\b\d{16}\b")


def named_in(hole: str) -> list[str]:
    return [json.loads(quoted) for quoted in _NAMED.findall(hole)]


def unexplained(take: Take) -> list[str]:
    """By the audit's own test, on the text that the recorder saw."""
    reference, found = take.reference, list[str]()
    if reference is None or reference.work is None:
        return found
    steps = []
    for n, (action, seen) in enumerate(zip(reference.actions, reference.seen, strict=True)):
        steps.append(TraceStep(number=n, action=None, observation=Observation(url="", tree=seen)))
        steps.append(TraceStep(number=n + 1, action=action.model_dump(mode="json"), observation=None))
    trace = Trace.model_construct(steps=steps, journal=reference.work)  # type: ignore[call-arg]
    for prompt in take.prompts:
        found += named_in(grounding.probe(grading.task_of(take, prompt=prompt), trace).hole)
    # A reload or Back returns to a page that a link led to, and the recorder sees no link's address.
    returns = " ".join(action.url for action in reference.actions if action.type == "goto")
    return [each for each in dict.fromkeys(found) if each not in _ID.findall(returns)]


def explain(take: Take, value: str, computed: Computed) -> None:
    take.computed.append(computed)
    if value in unexplained(take):
        take.computed.pop()
        raise ValidationError(
            {"sources": "One of these is not in the prompt, nor on a page that you had opened by then."}
        )


def explain_beginnings(take: Take) -> None:
    """People type the first letters of a name, and pick it from the suggestions."""
    seen = take.reference.seen if take.reference else []
    known = values.words("\n".join([*take.prompts, *seen]))
    for typed in filter(str.isalpha, unexplained(take)):
        for word in [each for each in known if each.startswith(typed) and each != typed][:1]:
            take.computed.append(Computed(value=typed, sources=[word]))
            if typed in unexplained(take):
                take.computed.pop()
