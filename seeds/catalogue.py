"""Every family, and the concrete task that one gives for a seed."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import timedelta
from fnmatch import fnmatchcase
from functools import cache
from typing import Protocol

from django.conf import settings
from django.db import OperationalError
from django.utils import timezone
from pydantic import ValidationError

from apps.episodes import journal
from apps.episodes.scenes import scene
from apps.workplace import clock
from apps.workplace.models import Organization, Staff
from apps.workplace.skins import SKINS
from apps.workplace.transactions import writing
from deskgym import spec
from deskgym.spec.actions import Call, Finish
from deskgym.spec.base import in_words, unknown
from deskgym.spec.task import Company, Computed
from graders.validation import BadTask, validate
from seeds import discovery
from seeds.authoring.checks import fact
from seeds.authoring.family import Family, Task
from seeds.authoring.world import World
from seeds.dice import dice, seeded
from seeds.filed import Filed, stage

STEP_LIMITS = {1: 30, 2: 60, 3: 120}
_hidden: ContextVar[Callable[[], frozenset[str]] | None] = ContextVar("hidden", default=None)


class UnknownTask(LookupError):
    pass


class Shelf(Protocol):
    """Somewhere that keeps families which are data."""

    def listed(self) -> Mapping[str, Family]: ...

    def find(self, id: str) -> Family | None: ...


shelves: list[Shelf] = []


@cache
def catalogue() -> dict[str, Family]:
    """The families in code."""
    found: dict[str, Family] = {}
    for module in discovery.modules():
        for member in vars(module).values():
            if isinstance(member, Family) and found.setdefault(member.id, member) is not member:
                raise BadTask(f"{member.place_of('')}: another family has the id {member.id!r}.")
    return dict(sorted(found.items()))


@contextmanager
def hiding(ids: Callable[[], frozenset[str]]) -> Iterator[None]:
    """Inside, `find` and `matching` neither give nor suggest these families."""
    before = _hidden.set(ids)
    try:
        yield
    finally:
        _hidden.reset(before)


def hidden() -> frozenset[str] | None:
    ids = _hidden.get()
    return ids() if ids else None


def listed() -> dict[str, Family]:
    """The families in code, and those that have been published. It hides none."""
    published = {id: family for shelf in shelves for id, family in shelf.listed().items()}
    return dict(sorted((published | catalogue()).items()))


def _shown() -> dict[str, Family]:
    ids = hidden() or frozenset()
    return {id: family for id, family in listed().items() if id not in ids}


def find(id: str) -> Family:
    found = catalogue().get(id) or next(filter(None, (shelf.find(id) for shelf in shelves)), None)
    if found is None or id in (hidden() or ()):
        raise UnknownTask(unknown("task", id, _shown()))
    return found


def matching(patterns: Sequence[str]) -> list[Family]:
    shown = _shown()
    for pattern in patterns:
        if not any(fnmatchcase(id, pattern.lower()) for id in shown):
            raise UnknownTask(unknown("task", pattern, shown))
    return [f for f in shown.values() if any(fnmatchcase(f.id, p.lower()) for p in patterns or ["*"])]


def skin_for(seed: int) -> str:
    return list(SKINS)[seed % len(SKINS)]


def salt_of(id: str, seed: int) -> str:
    """What all of an instance's chance comes from. A private salt makes it one that nobody else has."""
    return f"{id}:{seed}:{settings.SALT}" if settings.SALT else f"{id}:{seed}"


def instantiate(family: Family, seed: int, company: Company, skin: str) -> spec.Task:
    if isinstance(family, Filed):
        return _read(family, seed, skin)
    with scene(company.digest, salt=salt_of(family.id, seed)):
        return write(family, seed, company, skin)


def _read(family: Filed, seed: int, skin: str) -> spec.Task:
    """A family that is data has its own companies, and its seeds only choose."""
    variant, prompt = family.file.chosen(seed)
    where = f"{family.id}: variants.{seed % len(family.file.variants)}"
    if variant.skin not in SKINS:
        raise BadTask(f"{where}: {unknown('skin', variant.skin, SKINS)}")
    kept = {name: value for name, value in variant if name not in ("prompts", "setup", "skin", "step_limit")}
    longest = max(STEP_LIMITS[family.tier], 2 * len(variant.solutions[0].actions))
    with scene(variant.company.digest, salt=salt_of(family.id, seed), start=variant.start):
        try:
            stage(variant.setup, variant.start)
        except BadTask as error:
            raise BadTask(f"{where}.{error}") from None
        if not Staff.objects.filter(pk=variant.persona).exists():
            raise BadTask(f"{where}.persona: nobody in {variant.company.name} has the id {variant.persona}.")
        task = spec.Task(
            **family.summary.model_dump(),
            **kept,
            seed=seed,
            prompt=prompt,
            skin=skin,
            setup=journal.read(),
            step_limit=variant.step_limit or longest,
        )
        validate(task)
    return task


def write(family: Family, seed: int, company: Company, skin: str) -> spec.Task:
    """Set the task's scene in the bound copy of its company."""
    try:
        return _write(family, seed, company, skin)
    except BadTask as error:
        raise BadTask(f"{family.place_of(error.check)}: {error}") from None
    except ValidationError as error:
        raise BadTask(f"{family.place_of('')}: {family.id}: {in_words(error)}") from None
    except (OSError, OperationalError):
        raise
    except Exception as error:
        raise BadTask(f"{discovery.blamed(error)} (in {family.id}, on seed {seed})") from error


def _write(family: Family, seed: int, company: Company, skin: str) -> spec.Task:
    with seeded(salt_of(family.id, seed)), timezone.override(Organization.objects.get().zone):
        with writing("setup"):
            start = clock.advance(timedelta(minutes=dice().randrange(45)))
            draft = family.write(World(seed=seed, skin=skin))
        task = spec.Task(
            **family.summary.model_dump(),
            seed=seed,
            prompt=draft.prompt,
            persona=draft.persona.pk,
            company=company,
            skin=skin,
            start=start,
            setup=journal.read(),
            files=draft.files,
            checks=list(draft.checks),
            parts=draft.parts,
            allowed=list(draft.allowed),
            waives=list(draft.waives),
            rubric=draft.rubric,
            computed=[
                Computed(value=fact(value), sources=[*map(fact, sources)])
                for value, sources in draft.computed
            ],
            step_limit=draft.step_limit or max(STEP_LIMITS[family.tier], 2 * len(draft.solution)),
            solutions=_solutions(draft),
            near_misses=_near_misses(draft),
        )
        validate(task)
    return task


def _solutions(draft: Task) -> list[spec.Solution]:
    routes = {"reference": draft.solution, **draft.other_solutions}
    found = [spec.Solution(name=name, actions=_ended(actions)) for name, actions in routes.items()]
    if draft.tool_solution:
        found.append(spec.Solution(name="tools", mode="tools", actions=_ended(draft.tool_solution)))
    return found


def _near_misses(draft: Task) -> list[spec.NearMiss]:
    return [
        spec.NearMiss(
            name=miss.name,
            caught_by=miss.caught_by if isinstance(miss.caught_by, str) else miss.caught_by.name,
            mode="tools" if any(isinstance(action, Call) for action in miss.actions) else "browser",
            actions=_ended(miss.actions),
        )
        for miss in draft.near_misses
    ]


def _ended(actions: Sequence[spec.Action]) -> list[spec.Action]:
    return [*actions] if actions and isinstance(actions[-1], Finish) else [*actions, Finish(outcome="done")]
