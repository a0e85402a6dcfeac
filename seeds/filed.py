"""Families that are data: authored in the studio, or added from a file."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import NoReturn, Self

from django.core.exceptions import ValidationError
from django.db import IntegrityError, connections
from django.db.models import BinaryField

from apps.episodes import journal
from apps.workplace.transactions import WORLD, writing
from deskgym.spec import Entry, Task, TaskSummary
from deskgym.spec.base import unknown
from deskgym.spec.journal import Columns
from deskgym.spec.taskfile import Edit, TaskFile, Variant
from graders import rows
from graders.validation import BadTask
from seeds.authoring import versions
from seeds.authoring.family import Family
from seeds.authoring.world import World

_ORDER = ("delete", "change", "create")
"""A row leaves, or gives up a unique value, before another takes its place."""


def _has_no_code(world: World) -> NoReturn:
    raise TypeError("This family is data. catalogue.instantiate makes its tasks.")


@dataclass(frozen=True, kw_only=True)
class Filed(Family):
    file: TaskFile

    @classmethod
    def of(cls, file: TaskFile) -> Self:
        judged = ["rubric"] if any(variant.rubric for variant in file.variants) else []
        tags = list(dict.fromkeys([*file.tags, *judged]))
        return cls(_has_no_code, file.id, file.owner, file.workflow, file.tier, file.apps, tags, file=file)

    @cached_property
    def summary(self) -> TaskSummary:
        shown = {"solutions", "near_misses", "computed"}
        graded = [variant.model_dump_json(exclude=shown) for variant in self.file.variants]
        return TaskSummary(
            **self.file.model_dump(include={"id", "title", "owner", "workflow", "tier", "apps"}),
            version=versions.version_of_data([*graded, str(self.tier)]),
            tags=list(self.tags),
        )

    @cached_property
    def fingerprint(self) -> str:
        """Unlike the version, it changes with a title or a solution too."""
        return hashlib.sha256(self.file.model_dump_json().encode()).hexdigest()


def variant_of(task: Task) -> Variant:
    """One instance of any family, as data."""
    kept = {name: getattr(task, name) for name in Variant.model_fields.keys() & Task.model_fields.keys()}
    return Variant(**kept | {"prompts": [task.prompt], "setup": edits_of(task.setup)})


def edits_of(entries: Sequence[Entry]) -> list[Edit]:
    """A journal's net effect, with one edit for each row."""
    first: dict[rows.Key, Columns | None] = {}
    last: dict[rows.Key, Columns | None] = {}
    for entry in entries:
        first.setdefault((entry.model, entry.pk), entry.before)
        last[entry.model, entry.pk] = entry.after
    edits = []
    for (model, pk), after in last.items():
        before = first[model, pk]
        values = {c: v for c, v in (after or {}).items() if c != "id" and v != (before or {}).get(c)}
        if values or (before is None) != (after is None):
            do = "create" if before is None else "delete" if after is None else "change"
            edits.append(Edit.model_validate({"do": do, "model": model, "id": pk, "values": values}))
    return sorted(edits, key=lambda edit: _ORDER.index(edit.do))


def stage(edits: Sequence[Edit], at: datetime) -> None:
    """Make the edits in the bound company, whose journal then holds them as a task's setup."""
    labels = [model._meta.label for model in journal.journalled()]
    place = "setup"
    try:
        with writing("setup"):
            for number, edit in enumerate(edits):
                place = f"setup.{number}"
                if edit.model not in labels:
                    raise ValueError(unknown("model", edit.model, labels))
                journal.play([_entry(edit, at)])
            place = "setup"
            if tables := sorted({rows.model_of(edit.model)._meta.db_table for edit in edits}):
                connections[WORLD].check_constraints(tables)
    except (ValueError, TypeError, ArithmeticError, IntegrityError) as error:
        raise BadTask(f"{place}: {error}") from None
    except ValidationError as error:
        raise BadTask(f"{place}: {' '.join(error.messages)}") from None


def _entry(edit: Edit, at: datetime) -> Entry:
    fields = {str(field.column): field for field in rows.fields_of(edit.model).values()}
    for column in edit.values.keys() - fields.keys():
        raise ValueError(unknown(f"column of {edit.model}", column, fields))
    texts = {c: v for c, v in edit.values.items() if not isinstance(fields[c], BinaryField)}
    try:
        rows.decode(edit.model, texts)
    except AttributeError:
        raise ValueError("A text that looks like a number needs quotes.") from None
    exists = rows.model_of(edit.model)._base_manager.filter(pk=edit.id).exists()
    if exists == (edit.do == "create"):
        raise ValueError(f"There is {'already a' if exists else 'no'} {edit.model} with id {edit.id}.")
    # Only the columns that differ from `before` are written, and all of these are meant to be.
    before: Columns = {column: 0 if value is None else None for column, value in edit.values.items()}
    return Entry(
        seq=0,
        actor="setup",
        at=at,
        step=0,
        batch=0,
        model=edit.model,
        pk=edit.id,
        before=None if edit.do == "create" else before,
        after=None if edit.do == "delete" else {"id": edit.id, **edit.values},
    )
