"""Take in a company file from elsewhere. Its rows are copied into tables of our own, and the file is dropped.

A digest covers rows and the names of columns. A file could match it and still bring triggers, defaults or
constraints of its own, which every episode would then run.
"""

import re
import sqlite3
from contextlib import closing
from pathlib import Path

from apps.episodes import companies, journal
from apps.episodes.binding import opened
from apps.workplace.models import State

_PLAIN = re.compile(r"CREATE (TABLE|(UNIQUE )?INDEX) ")


def take_in(source: Path, digest: str) -> None:
    """Pin it, or raise a `ValueError` that says what is wrong with it."""
    with companies.scratch() as path:
        try:
            with closing(sqlite3.connect(f"{source.as_uri()}?mode=ro&immutable=1", uri=True)) as theirs:
                theirs.execute("PRAGMA trusted_schema=OFF")
                _require_plain_tables(theirs)
                companies.write_empty(path, set(theirs.execute("SELECT app, name FROM django_migrations")))
                with closing(sqlite3.connect(path)) as ours, ours:
                    _copy_rows(theirs, ours)
        except sqlite3.Error as error:
            raise ValueError(f"it is damaged ({error})") from None
        with opened(path):
            if not State.objects.values_list("now", flat=True).get():
                raise ValueError("it has no clock")
            if companies.digest_of_bound() != digest:
                raise ValueError("its rows are not those that its name stands for")
        companies.pin(path, digest)


def _require_plain_tables(database: sqlite3.Connection) -> None:
    """Even reading a view, a virtual table or a computed column runs its SQL."""
    for kind, name, sql in database.execute("SELECT type, name, sql FROM sqlite_master").fetchall():
        if sql and not _PLAIN.match(str(sql)):
            raise ValueError(f"it may hold only tables and indexes, and has the {kind} {name[:60]!r}")
        if database.execute("SELECT 1 FROM pragma_table_xinfo(?) WHERE hidden", [name]).fetchone():
            raise ValueError(f"its table {name[:60]!r} has a computed column")


def _copy_rows(theirs: sqlite3.Connection, ours: sqlite3.Connection) -> None:
    for table in (model._meta.db_table for model in journal.journalled()):
        # A file from an earlier release lacks the later tables, and so does its copy.
        if names := [f'"{table}"."{name}"' for name in _columns(ours, table)]:
            rows = theirs.execute(f'SELECT {", ".join(names)} FROM "{table}" NOT INDEXED')
            ours.executemany(f'INSERT INTO "{table}" VALUES ({", ".join("?" * len(names))})', rows)
    if broken := ours.execute("PRAGMA foreign_key_check").fetchone():
        raise ValueError(f"a row of {broken[0]} refers to one that is missing")
    clock = theirs.execute("SELECT now, CAST(batch AS INTEGER) FROM workplace_state LIMIT 2").fetchall()
    if len(clock) != 1 or not isinstance(clock[0][0], str):
        raise ValueError("it has no clock")
    ours.execute(
        "INSERT INTO workplace_state (now, batch, salt, draws, actor, derived, step, ended) "
        "VALUES (?, ? % 1000000000, '', '{}', 'agent', 0, 0, 0)",
        clock[0],
    )


def _columns(database: sqlite3.Connection, table: str) -> list[str]:
    return [name for (name,) in database.execute("SELECT name FROM pragma_table_info(?)", [table])]
