"""Would a fixed habit, such as taking the newest, find the record or the text that a task turns on?"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import Model

from apps.workplace.models import Record
from deskgym.spec import Task
from deskgym.spec.checks import Answer, Changed, Created, Deleted
from graders import rows
from graders.lookups import SPARE_VALUES, states
from graders.validation import flattened

TEXTS = {"inbox.Message": "body_text", "crm.Note": "body", "crm.Call": "description", "crm.CaseNote": "body"}
PERSONAL = {"calendar.Event": "organizer", "inbox.Conversation": "mailbox__owner"}
"""Of these, only the persona's own are candidates."""
_NO_FACT = ("__omits", "__among", "__gt", "__gte", "__lt", "__lte", "__range", "__within")
_MADE, _TOUCHED = ("created_at", "sent_at", "last_at", "at"), ("modified_at",)


@dataclass(frozen=True)
class Choice:
    """One right candidate among several that a task planted."""

    among: str
    candidates: int
    found_by: dict[str, bool]
    """For each habit, whether it takes the right one."""


def choices(task: Task) -> Iterator[Choice]:
    """The task's opening state must be bound. Where several are right, no single guess can pass."""
    wanted = list(_wanted(task))
    facts = facts_to_find(task)
    for label, candidates in _planted(task).items():
        named = [row for row in candidates if _is_wanted(row, wanted)]
        if len(named) == 1:
            yield _choice(label, candidates, named[0])
        elif label in TEXTS:
            telling = [row for row in candidates if any(states(getattr(row, TEXTS[label]), f) for f in facts)]
            if len(telling) == 1:
                yield _choice(f"{label} that gives the fact", candidates, telling[0])


def facts_to_find(task: Task) -> list[Any]:
    """What the checks demand and the prompt does not give."""
    return [fact for fact in map(_as_fact, _wanted(task)) if fact and not states(task.prompt, fact)]


def accidental_twins(task: Task) -> Iterator[str]:
    """Planted records that the prompt names, and that nothing tells from one of the company's own."""
    for label, planted in _planted(task, at_least=1).items():
        fields = rows.fields_of(label)
        for row in planted:
            if "name" in fields and isinstance(row, Record) and states(task.prompt, str(row) or "?"):
                alike = {name: getattr(row, name) for name in ("name", "account") if name in fields}
                if type(row).objects.filter(**alike).exclude(pk__in=[each.pk for each in planted]):
                    yield f"The company has another {row._meta.verbose_name} named {row}."


def _planted(task: Task, at_least: int = 2) -> dict[str, list[Model]]:
    made = defaultdict(list)
    for entry in task.setup:
        model = rows.model_of(entry.model)
        if entry.before is None and (issubclass(model, Record) or entry.model in (*TEXTS, *PERSONAL)):
            made[entry.model].append(entry.pk)
    found = {}
    for label, pks in made.items():
        planted = rows.model_of(label)._base_manager.filter(pk__in=pks)
        mine = {PERSONAL[label]: task.persona} if label in PERSONAL else {}
        found[label] = list(planted.filter(**mine))
    return {label: planted for label, planted in found.items() if len(planted) >= at_least}


def _choice(among: str, candidates: Sequence[Model], right: Model) -> Choice:
    taken = {"the first": candidates[0]}
    for stamps, latest, earliest in (
        (_MADE, "the newest", "the oldest"),
        (_TOUCHED, "the most recently changed", "the longest unchanged"),
    ):
        if stamp := next((name for name in stamps if hasattr(right, name)), None):
            ranked = sorted(candidates, key=lambda row: (str(getattr(row, stamp)), row.pk))
            taken |= {latest: ranked[-1], earliest: ranked[0]}
    return Choice(among, len(candidates), {habit: row == right for habit, row in taken.items()})


def _wanted(task: Task) -> Iterator[Any]:
    """Each id, name, address and value that a check asks for."""
    for check in flattened(task.checks):
        if isinstance(check, Changed | Deleted):
            yield check.pk
        if isinstance(check, Created | Changed):
            for lookups in [check.values, *(want for wants in check.parts.values() for want in wants)]:
                for name, value in lookups.items():
                    if not name.endswith(_NO_FACT):
                        yield from value if isinstance(value, list) else [value]
        if isinstance(check, Answer):
            yield from check.value if isinstance(check.value, list) else [check.value]


def _is_wanted(row: Model, wanted: Sequence[Any]) -> bool:
    keys = [row.pk, str(row), getattr(row, "email", None), getattr(row, "thread_id", None)]
    return any(key in wanted for key in keys if key)


def _as_fact(value: Any) -> Any:
    if not isinstance(value, str):
        return value if isinstance(value, dict) and value.keys() <= {*SPARE_VALUES, "any"} else None
    if re.fullmatch(r"\d{4}-\d\d-\d\d", value):
        return {"date": value}
    if re.fullmatch(r"\d+(\.\d+)?", value):
        return {"number": value}
    # One lower-case word is a picklist's code, which no text spells out.
    return value if re.search(r"[A-Z\d]", value) else None
