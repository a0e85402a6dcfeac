"""Word search over the fields that a model lists as `searchable`. The indexes are derived, not journalled."""

import re
from collections.abc import Sequence

from django.db.models import Q
from django.db.models.expressions import RawSQL

from apps.workplace.models import Row

MAX_WORDS = 32


def matching(model: type[Row], text: str, *, field: str | None = None, phrase: bool = False) -> Q:
    """Rows that have a word starting with each word of `text`, or that have `text` as a phrase.

    Case and accents don't matter, and nothing in `text` is syntax.
    """
    words = re.findall(r"[^\W_]+", text)[:MAX_WORDS]
    if not words:
        return Q(pk__in=[])
    query = f'"{" ".join(words)}"' if phrase else " ".join(f'"{word}"*' for word in words)
    return _found(model, query, field)


def having_any(model: type[Row], phrases: Sequence[str], *, field: str) -> Q:
    quoted = ('"{}"'.format(phrase.replace('"', " ")) for phrase in phrases)
    return _found(model, " OR ".join(quoted), field)


def _found(model: type[Row], query: str, field: str | None) -> Q:
    if field:
        query = f'"{field}" : ({query})'
    index = _index(model)
    return Q(pk__in=RawSQL(f'SELECT rowid FROM "{index}" WHERE "{index}" MATCH %s', [query]))


def index_statements(model: type[Row]) -> list[str]:
    """The SQL that builds a model's index and keeps it current."""
    if not model.searchable:
        return []
    table, index = model._meta.db_table, _index(model)
    columns = ", ".join(f'"{name}"' for name in model.searchable)

    def values(row: str) -> str:
        return ", ".join(f'{row}."{name}"' for name in ("id", *model.searchable))

    add = f'INSERT INTO "{index}"(rowid, {columns}) VALUES ({values("new")});'
    remove = f"""INSERT INTO "{index}"("{index}", rowid, {columns}) VALUES ('delete', {values("old")});"""
    return [
        f"""CREATE VIRTUAL TABLE "{index}" USING fts5({columns}, content='{table}', content_rowid='id',
            tokenize='unicode61 remove_diacritics 2', columnsize=0)""",
        f"""INSERT INTO "{index}"("{index}") VALUES ('rebuild')""",
        f'CREATE TRIGGER "{index}_insert" AFTER INSERT ON "{table}" BEGIN {add} END',
        f'CREATE TRIGGER "{index}_delete" AFTER DELETE ON "{table}" BEGIN {remove} END',
        f'CREATE TRIGGER "{index}_update" AFTER UPDATE OF {columns} ON "{table}" BEGIN {remove} {add} END',
    ]


def _index(model: type[Row]) -> str:
    return f"search_{model._meta.db_table}"
