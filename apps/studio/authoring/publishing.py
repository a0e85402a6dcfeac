"""Make a task file of a draft, and publish it."""

from django.db import transaction
from django.utils.text import slugify
from pydantic import ValidationError

from apps.importing import cases
from apps.registry.errors import BadInput
from apps.registry.library import misses, shelf
from apps.registry.library.models import StoredTask
from apps.registry.training.partitions import Partitions, place
from apps.studio.authoring import drafts, grading
from apps.studio.authoring.drafts import Work
from apps.studio.authoring.plans import Plan, Recording, Take
from deskgym.spec import NearMiss, Solution
from deskgym.spec.base import in_words
from deskgym.spec.checks import Goal
from deskgym.spec.curriculum import Placing
from deskgym.spec.rubric import Rubric
from deskgym.spec.taskfile import TaskFile, Variant
from graders.validation import flattened

_APPS = ("crm", "inbox", "calendar", "policies")


def lacking(plan: Plan) -> list[tuple[str, int, str]]:
    """What is still to do: a sentence, and the variant and step in which to do it."""
    found = (
        []
        if plan.title and plan.owner and plan.workflow
        else [("Name the task, its owner and its workflow.", 0, "ask")]
    )
    for n, take in enumerate(plan.takes):
        where = f"Variant {n + 1}: " if plan.takes[1:] else ""
        if not take.prompts:
            found.append((f"{where}Write the prompt.", n, "ask"))
        elif take.reference is None:
            found.append((f"{where}Show how the task is done.", n, "show"))
        elif not any(isinstance(check, Goal) for check in take.checks):
            found.append((f"{where}Require a change or an answer, or doing nothing would pass.", n, "check"))
    return found


def suggested_id(plan: Plan) -> str:
    def slug(text: str, length: int) -> str:
        return "-".join(slugify(text).replace("_", "-").split("-")[:length])[:45].strip("-")

    return plan.id or f"{slug(plan.workflow, 3) or 'tasks'}.{slug(plan.title, 8) or 'new'}"


def file_of(plan: Plan) -> TaskFile:
    if missing := lacking(plan):
        raise BadInput(missing[0][0])
    labels = {getattr(check, "model", "") for take in plan.takes for check in flattened(take.checks)}
    apps = [app for app in _APPS if any(label.startswith(f"{app}.") for label in labels)]
    about = plan.model_dump(include={"title", "owner", "workflow", "tier", "tags"})
    try:
        variants = [*map(_variant, plan.takes)]
        return TaskFile(**about, id=suggested_id(plan), apps=sorted({*plan.apps, *apps}), variants=variants)
    except ValidationError as error:
        raise BadInput(in_words(error)) from None


def publish(work: Work, file: TaskFile) -> StoredTask:
    """The caller has seen to it that this very file has a clean audit."""
    draft = work.draft
    with transaction.atomic():
        edition = shelf.publish(file, by=draft.by, origin=draft.origin, follows=draft.edits or 0)
        # A copy shows what its source does.
        if draft.source and draft.source != file.id and Partitions().base(draft.source) == "held-out":
            place(Placing(patterns=[file.id], partition="held-out"))
        cases.cover(draft.origin, file.id)
    drafts.delete(work)
    return edition


def _variant(take: Take) -> Variant:
    names = [check.name for check in take.checks]
    right = sorted(
        (r for r in take.recordings if r.purpose != "miss"), key=lambda r: r.purpose != "reference"
    )
    wrong = [each for each in take.recordings if each.purpose == "miss"]
    made = {
        "checks": take.checks,
        "allowed": grading.allowances(take),
        "rubric": Rubric(criteria=take.criteria) if take.criteria else None,
        "parts": {part: [name for name in own if name in names] for part, own in take.parts.items()},
        "solutions": [Solution(name=each.name, mode=each.mode, actions=each.actions) for each in right],
        "near_misses": [_near_miss(each, names) for each in wrong],
    }
    return Variant.model_validate({n: value for n, value in take if n in Variant.model_fields} | made)


def _near_miss(recording: Recording, checks: list[str]) -> NearMiss:
    caught_by = recording.caught_by if recording.caught_by in (*checks, "stray") else misses.ANYTHING
    return NearMiss(name=recording.name, caught_by=caught_by, mode=recording.mode, actions=recording.actions)
