"""Change a draft's checks: take proposals, edit one, or make room for another route."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from django.core.exceptions import ValidationError
from django.http import Http404

from apps.registry.errors import BadInput
from apps.studio.authoring import grading
from apps.studio.authoring.plans import Item, Recording, Standing, Take, key_of, unique
from apps.studio.authoring.proposing import Proposer
from deskgym.spec.checks import AnyOf, Before, Check, Deadline, Goal, Visited, Withheld
from graders.validation import flattened

MAX_CHECKS = 100


def find(take: Take, key: str) -> Check:
    found = next(
        (each for each in flattened([item.check for item in take.items]) if key_of(each) == key), None
    )
    if found is None:
        raise Http404("That check has changed since this page was loaded. Reload the page.")
    return found


@contextmanager
def carefully(take: Take) -> Iterator[None]:
    """Refuse an edit that leaves the checks ungradable. The scene must be bound."""
    before, earlier = grading.fault(take), take.model_copy(deep=True)
    yield
    cause = f"A task has {MAX_CHECKS} checks at most." if take.items[MAX_CHECKS:] else grading.fault(take)
    if cause and cause != before:
        for name, value in earlier:
            setattr(take, name, value)
        raise ValidationError(cause)


def add(take: Take, checks: Iterable[Check], standing: Standing = "required") -> None:
    for check in checks:
        name = unique(check.name, ["stray", *(item.check.name for item in take.items)])
        take.items.append(Item(check=check.model_copy(update={"name": name}), standing=standing))


def replace(take: Take, old: Check, new: Check) -> None:
    """Wherever it is, even inside an alternative. What referred to it by name follows."""

    def swapped(check: Any) -> Any:
        if check == old:
            return new
        if isinstance(check, AnyOf):
            return check.model_copy(update={"options": [[*map(swapped, each)] for each in check.options]})
        if isinstance(check, Before | Deadline):
            moments = [name for name in ("first", "then", "what") if getattr(check, name, None) == old.name]
            return check.model_copy(update=dict.fromkeys(moments, new.name))
        return check

    for item in take.items:
        item.check = swapped(item.check)
    for recording in take.recordings:
        recording.caught_by = new.name if recording.caught_by == old.name else recording.caught_by
    take.parts = {
        part: [new.name if n == old.name else n for n in names] for part, names in take.parts.items()
    }


def set_standing(take: Take, check: Check, standing: Standing) -> None:
    if standing == "allowed" and not grading.as_allowed(check):
        raise BadInput("Only a change can be allowed. Require this check, or drop it.")
    for item in take.items:
        item.standing = standing if item.check == check else item.standing


def propose(take: Take, page: str = "/") -> None:
    """Checks for the reference. Those that they displace are kept as dropped, so no edit is lost."""
    reference = take.reference
    if reference is None or reference.work is None:
        raise BadInput("Checks are proposed from a recording. Show the task first.")
    with grading.opening(take), grading.after(take, reference) as evidence:
        proposed = Proposer(evidence, take.prompts).checks()
    proposed = proposed or [Visited(name="The right page is opened", path=page)]
    take.items = [item for item in take.items if item.standing != "dropped" and item.check not in proposed]
    for item in take.items:
        if item.standing == "required" and not isinstance(item.check, Withheld):
            item.standing = "dropped"
            if item.check.name in [check.name for check in proposed]:
                item.check = item.check.model_copy(update={"name": f"{item.check.name} (earlier)"})
    add(take, proposed)
    take.items.sort(key=lambda item: item.standing == "dropped")


def shown_again(take: Take, page: str) -> None:
    """A new reference keeps the checks, if it passes them."""
    with grading.opening(take):
        verdict = grading.verdict(take, take.reference) if take.reference else None
    if verdict is None or not verdict.passed:
        propose(take, page)


def accept(take: Take, route: Recording) -> None:
    """Let a route pass: what it does in place of a check is an alternative, and what it adds is allowed."""
    with grading.opening(take):
        verdict = grading.verdict(take, route)
        if verdict is None:
            raise BadInput("This route can't be graded here. Record it again.")
        unmet = {result.name for result in verdict.checks if not result.passed}
        with grading.after(take, route) as evidence:
            proposer, changes = Proposer(evidence, take.prompts), evidence.changes
            keys = {(each.model, each.pk) for each in verdict.strays}
            strays = {proposer.root(changes[key]) for key in keys if key in changes}
            own = [check for key, check in proposer.of_changes() if key in strays]
        missed = [check for check in take.checks if check.name in unmet]
        if not own or not all(isinstance(check, Goal) and grading.as_allowed(check) for check in missed):
            raise BadInput("This route makes no change in place of what it misses. Loosen the check itself.")
        with carefully(take):
            if missed:
                join(take, f"{missed[0].name}, or as in {route.name}", [missed, own])
            else:
                add(take, own, "allowed")


def join(take: Take, name: str, options: list[list[Check]]) -> None:
    """Make alternatives of checks, which no longer stand alone."""
    joined = [check for option in options for check in option]
    take.items = [item for item in take.items if item.check not in joined]
    add(take, [AnyOf(name=name, options=options)])


def split(take: Take, check: AnyOf) -> None:
    if check not in [item.check for item in take.items]:
        raise BadInput("Split the alternatives that hold this one first.")
    take.items = [item for item in take.items if item.check != check]
    for n, option in enumerate(check.options):
        add(take, option, "dropped" if n else "required")
