"""Rewrite a journal as if the agent had acted a little differently."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from django.db import connections

from apps.workplace.nature import nature_of
from apps.workplace.transactions import WORLD
from deskgym.spec import Entry
from deskgym.spec.journal import Columns
from graders import rows
from graders.netting import is_deliberate
from graders.rows import Key

REPORT = "episodes.Report"


def key_of(entry: Entry) -> Key:
    return entry.model, entry.pk


def column_of(label: str, name: str) -> str:
    return str(rows.fields_of(label)[name].column)


def raw(label: str, name: str, value: Any) -> Any:
    """A field's value as SQLite holds it."""
    stored = rows.fields_of(label)[name].get_db_prep_save(value, connections[WORLD])
    return stored if stored is None or isinstance(stored, str | int | float) else str(stored)


def with_values(work: Sequence[Entry], key: Key, values: Mapping[str, Any]) -> list[Entry]:
    """The row has these values from the moment when the agent first set each field."""
    columns = {column_of(key[0], name): raw(key[0], name, value) for name, value in values.items()}
    taken: Columns = {}
    result = []
    for entry in work:
        if key_of(entry) == key and entry.after:
            before = entry.before and entry.before | taken
            was, now = entry.before or {}, entry.after
            taken |= {c: value for c, value in columns.items() if entry.before is None or was[c] != now[c]}
            entry = entry.model_copy(update={"before": before, "after": now | taken})
        result.append(entry)
    return result


def without(work: Sequence[Entry], key: Key) -> list[Entry]:
    """The agent never touched the row or its parts. What followed from that alone is gone too."""
    family = with_parts(work, key)
    own = {entry.batch for entry in work if key_of(entry) in family and is_deliberate(entry)}
    shared = {e.batch for e in work if is_deliberate(e) and key_of(e) not in family and _counts(e)}
    lost = own - shared
    unborn = family | {key_of(entry) for entry in work if entry.batch in lost and entry.before is None}
    return [entry for entry in work if key_of(entry) not in unborn and entry.batch not in lost]


def with_parts(work: Sequence[Entry], key: Key) -> set[Key]:
    family = {key}
    while parts := {key_of(entry) for entry in work if rows.whole_of(entry) in family} - family:
        family |= parts
    return family


def renumbered(work: Iterable[Entry], ids: Mapping[int, int]) -> list[Entry]:
    def swap(columns: Columns | None) -> Columns | None:
        return columns and {name: ids.get(v, v) if isinstance(v, int) else v for name, v in columns.items()}

    return [
        entry.model_copy(
            update={
                "pk": ids.get(entry.pk, entry.pk),
                "before": swap(entry.before),
                "after": swap(entry.after),
            }
        )
        for entry in work
    ]


def twinned(work: Sequence[Entry], key: Key, new_id: Callable[[], int]) -> tuple[list[Entry], Key]:
    """The journal with a second row like this one, parts and all; and that row's key."""
    family = with_parts(work, key)
    ids = {pk: new_id() for _, pk in sorted(family)}
    return [*work, *renumbered((e for e in work if key_of(e) in family), ids)], (key[0], ids[key[1]])


def reordered(work: Sequence[Entry]) -> list[Entry]:
    """The same transactions, each as late as those that touch or name its rows allow, so mostly backwards."""
    batches: dict[int, list[Entry]] = {}
    for entry in work:
        batches.setdefault(entry.batch, []).append(entry)
    written = {n: {entry.pk for entry in batch} for n, batch in batches.items()}
    named = {
        n: {v for e in batch for v in (e.after or e.before or {}).values()} for n, batch in batches.items()
    }
    order: list[int] = []
    for n, batch in batches.items():
        fixed = any(entry.model == REPORT or entry.actor != "agent" for entry in batch)
        tied = [
            place
            for place, other in enumerate(order)
            if fixed
            or written[other] & named[n]
            or written[n] & named[other]
            or batches[other][0].at != batch[0].at
        ]
        order.insert(max(tied, default=-1) + 1, n)
    return [entry for n in order for entry in batches[n]]


def reported(work: Sequence[Entry], answer: Any, outcome: str = "done") -> list[Entry]:
    said = {"answer": None if answer is None else json.dumps(answer), "outcome": outcome}
    return [e.model_copy(update={"after": (e.after or {}) | said}) if e.model == REPORT else e for e in work]


def _counts(entry: Entry) -> bool:
    nature = nature_of(rows.model_of(entry.model))
    return nature.harmless != {} and not nature.incidental
