"""What a draft holds: a task file that may be unfinished, and the recordings behind it."""

import hashlib
from datetime import datetime
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict

from deskgym.spec import Allowed, Entry, NearMiss, Solution
from deskgym.spec.actions import Action
from deskgym.spec.checks import Check
from deskgym.spec.control import Request
from deskgym.spec.rubric import Criterion
from deskgym.spec.task import Company, CompanyRule, Computed, Mode
from deskgym.spec.taskfile import Edit, TaskFile, Variant

Standing = Literal["required", "allowed", "dropped"]
Purpose = Literal["reference", "route", "miss"]


class Editable(BaseModel):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")


def key_of(document: BaseModel) -> str:
    """Pages name things by their content, so that a stale tab can't change the wrong one."""
    return hashlib.sha256(document.model_dump_json().encode()).hexdigest()[:12]


class Recording(Editable):
    name: str
    purpose: Purpose
    mode: Mode = "browser"
    actions: list[Action] = []
    seen: list[str] = []
    """For each action, what the pages had newly shown before it."""
    work: list[Entry] | None = None
    """Its journal. None if it came with a task that was duplicated or is being edited."""
    requests: list[Request] = []
    caught_by: str = "stray"

    @property
    def key(self) -> str:
        return hashlib.sha256(self.name.encode()).hexdigest()[:12]


class Item(Editable):
    check: Check
    standing: Standing = "required"


class Take(Editable):
    """A variant in the making."""

    company: Company
    skin: str = "harbor"
    persona: int
    start: datetime
    setup: list[Edit] = []
    prompts: list[str] = []
    recordings: list[Recording] = []
    items: list[Item] = []
    allowed: list[Allowed] = []
    criteria: list[Criterion] = []
    computed: list[Computed] = []
    waives: list[CompanyRule] = []
    parts: dict[str, list[str]] = {}
    files: dict[str, bytes] = {}
    step_limit: int | None = None

    @property
    def reference(self) -> Recording | None:
        return next((each for each in self.recordings if each.purpose == "reference"), None)

    @property
    def checks(self) -> list[Check]:
        return [item.check for item in self.items if item.standing == "required"]

    @classmethod
    def of(cls, variant: Variant) -> Self:
        scripts: list[Solution | NearMiss] = [*variant.solutions, *variant.near_misses]
        recordings: list[Recording] = []
        for n, script in enumerate(scripts):
            purpose = "miss" if isinstance(script, NearMiss) else "route" if n else "reference"
            name = unique(script.name, [each.name for each in recordings])
            recordings.append(Recording.model_validate(dict(script) | {"purpose": purpose, "name": name}))
        return cls(
            **{name: value for name, value in variant if name in cls.model_fields},
            recordings=recordings,
            items=[Item(check=check) for check in variant.checks],
            criteria=variant.rubric.criteria if variant.rubric else [],
        )


class Set(Editable):
    """An episode's file in which the author clicks."""

    file: str
    ticket: str
    take: int
    acting: int
    recording: Recording | None = None


class Plan(Editable):
    id: str = ""
    title: str = ""
    owner: str = ""
    workflow: str = ""
    tier: int = 1
    apps: list[str] = []
    tags: list[str] = []
    takes: list[Take]
    stage: Set | None = None
    stage_page: str = "/"
    show: Set | None = None
    show_page: str = "/"

    @classmethod
    def of(cls, file: TaskFile) -> Self:
        about = {name: value for name, value in file if name in cls.model_fields}
        return cls(**about, takes=[*map(Take.of, file.variants)])


def unique(name: str, taken: list[str]) -> str:
    names = (f"{name} ({n})" if n > 1 else name for n in range(1, len(taken) + 2))
    return next(each for each in names if each not in taken)
