"""The journal: triggers write every row change to it, and it can be played onto another copy."""

import hashlib
import json
from collections.abc import Iterable
from datetime import UTC, datetime
from functools import cache
from typing import Any

from django.apps import apps
from django.db import connections, models

from apps.workplace.models import Row, State
from apps.workplace.transactions import WORLD, writing
from deskgym.spec import Entry

_TABLE = """CREATE TABLE journal (
    seq INTEGER PRIMARY KEY, actor TEXT, at TEXT, step INTEGER, batch INTEGER, derived INTEGER,
    model TEXT, pk INTEGER, before TEXT, after TEXT)"""
_INLET = "CREATE VIEW journal_in AS SELECT model, pk, before, after FROM journal"
_STAMP = """CREATE TRIGGER journal_stamp INSTEAD OF INSERT ON journal_in
    WHEN new.before IS NOT new.after BEGIN
    SELECT RAISE(ABORT, 'The episode has ended.') FROM workplace_state WHERE ended;
    INSERT INTO journal SELECT NULL, actor, now, step, batch, derived,
        new.model, new.pk, new.before, new.after FROM workplace_state; END"""


def journalled() -> list[type[Row]]:
    return sorted((m for m in apps.get_models() if issubclass(m, Row)), key=lambda m: m._meta.label)


def statements() -> list[str]:
    """The SQL that gives a migrated file its journal."""
    return [_TABLE, _INLET, _STAMP, *(trigger for model in journalled() for trigger in _triggers(model))]


def read() -> list[Entry]:
    with connections[WORLD].cursor() as cursor:
        cursor.execute("SELECT * FROM journal ORDER BY seq")
        rows = cursor.fetchall()
    # A batch is named after its first entry, so that requests which wrote nothing leave no mark.
    batches: dict[int, int] = {}
    return [
        Entry(
            seq=seq,
            actor=actor,
            at=datetime.fromisoformat(at).replace(tzinfo=UTC),
            step=step,
            batch=batches.setdefault(batch, seq),
            derived=derived,
            model=model,
            pk=pk,
            before=before and json.loads(before),
            after=after and json.loads(after),
        )
        for seq, actor, at, step, batch, derived, model, pk, before, after in rows
    ]


def digest(entries: Iterable[Entry]) -> str:
    lines = (json.dumps(entry.model_dump(mode="json"), sort_keys=True) for entry in entries)
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()[:32]


def play(entries: Iterable[Entry]) -> None:
    """Make the same changes in the bound file, which journals them as they first were."""
    connection = connections[WORLD]
    with writing(), connection.cursor() as cursor:
        original = State.objects.values("now", "step", "actor", "derived").get()
        batch, last = State.objects.get().batch, None
        for entry in entries:
            stamp = (entry.batch, entry.at, entry.step, entry.actor, entry.derived)
            if stamp != last:
                batch += last is None or last[0] != entry.batch
                State.objects.update(
                    batch=batch, now=entry.at, step=entry.step, actor=entry.actor, derived=entry.derived
                )
                last = stamp
            cursor.execute(*_statement(entry))
        State.objects.update(**original)


def _statement(entry: Entry) -> tuple[str, list[Any]]:
    table, binary = _layout(entry.model)
    if entry.after is None:
        return f'DELETE FROM "{table}" WHERE id = %s', [entry.pk]
    row = {
        column: bytes.fromhex(str(value)) if binary[column] else value
        for column, value in entry.after.items()
        if entry.before is None or entry.before.get(column) != value or column == "id"
    }
    if entry.before is None:
        columns, marks = ", ".join(f'"{column}"' for column in row), ", ".join(["%s"] * len(row))
        return f'INSERT INTO "{table}" ({columns}) VALUES ({marks})', list(row.values())
    settings = ", ".join(f'"{column}" = %s' for column in row)
    return f'UPDATE "{table}" SET {settings} WHERE id = %s', [*row.values(), entry.pk]


@cache
def _layout(label: str) -> tuple[str, dict[str, bool]]:
    """A model's table, and for each column whether it is binary."""
    meta = apps.get_model(label)._meta
    return meta.db_table, {str(f.column): isinstance(f, models.BinaryField) for f in meta.concrete_fields}


def _triggers(model: type[Row]) -> list[str]:
    label = model._meta.label
    table, binary = _layout(label)

    def image(row: str) -> str:
        pairs = (f"""'{c}', {"hex" if binary[c] else ""}({row}."{c}")""" for c in binary)
        return f"json_object({', '.join(pairs)})"

    # Stamping is left to the view's one trigger, which keeps the schema quick to read.
    return [
        f"""CREATE TRIGGER "journal_{table}_{event}" AFTER {event} ON "{table}" BEGIN
            INSERT INTO journal_in VALUES ('{label}', {row}.id, {before}, {after}); END"""
        for event, row, before, after in [
            ("insert", "new", "NULL", image("new")),
            ("update", "new", image("old"), image("new")),
            ("delete", "old", image("old"), "NULL"),
        ]
    ]
