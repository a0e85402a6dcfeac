"""Grade a draft's recordings against its checks as they stand, with no browser."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from apps.episodes import journal
from apps.episodes.scenes import scene
from apps.studio.authoring.plans import Recording, Take
from deskgym.spec import Allowed, Task, Verdict
from deskgym.spec.checks import AnyOf, Changed, Check, Created, Deleted, Visited
from graders.audit.bench import Bench, Variant
from graders.evidence import Evidence
from graders.matching import fields_behind
from graders.validation import BadTask, validate
from seeds.filed import stage

_ID = "draft"


def task_of(take: Take, **others: Any) -> Task:
    """Enough of a task for the grader. It may lack what a whole one must have."""
    kept = {name: value for name, value in take if name in Task.model_fields and name != "setup"}
    made: dict[str, Any] = {
        "id": _ID,
        "prompt": "".join(take.prompts[:1]),
        "checks": take.checks,
        "allowed": allowances(take),
    }
    return Task.model_construct(**kept | made | others)


def allowances(take: Take) -> list[Allowed]:
    loosened = (rule for item in take.items if item.standing == "allowed" for rule in as_allowed(item.check))
    return [*take.allowed, *loosened]


def as_allowed(check: Check) -> list[Allowed]:
    """Nothing, for a check that is about no change."""
    match check:
        case Created():
            parts = {"parts": check.parts, "spare_parts": check.spare_parts}
            return [Allowed(model=check.model, change="created", where=check.values, **parts)]
        case Changed():
            fields = sorted({*fields_behind(check.values), *check.parts, *check.free})
            where, parts = (
                {"pk": check.pk, **check.values},
                {"parts": check.parts, "spare_parts": check.spare_parts},
            )
            return [Allowed(model=check.model, change="changed", where=where, fields=fields, **parts)]
        case Deleted():
            return [Allowed(model=check.model, change="deleted", where={"pk": check.pk})]
        case AnyOf():
            return [rule for option in check.options for inner in option for rule in as_allowed(inner)]
    return []


def fault(take: Take) -> str:
    """Why its checks can't be graded, if so. The scene must be bound."""
    try:
        validate(task_of(take, checks=[*take.checks, Visited(name="\0", path="/")]))
    except BadTask as error:
        cause = str(error).removeprefix(f"{_ID}: ")
        return cause[:1].upper() + cause[1:]
    return ""


@contextmanager
def opening(take: Take) -> Iterator[None]:
    """Bind a copy of the scene in which nobody has clicked."""
    with scene(take.company.digest, salt=_ID, start=take.start):
        stage(take.setup, take.start)
        yield


@contextmanager
def after(take: Take, recording: Recording) -> Iterator[Evidence]:
    """Inside `opening`: the state that a recording reached."""
    with _bench(take, recording).reached(Variant(recording.work or [])) as evidence:
        yield evidence


def verdict(take: Take, recording: Recording) -> Verdict | None:
    """Inside `opening`. None if only a replay can tell."""
    if recording.work is None or not take.checks or fault(take):
        return None
    return _bench(take, recording).verdict(Variant(recording.work))


def _bench(take: Take, recording: Recording) -> Bench:
    return Bench(task_of(take), recording.work or [], recording.requests, journal.play, journal.read)
