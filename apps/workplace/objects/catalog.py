"""Declaring an object, and finding its records by a few typed words."""

from functools import partial

from django.db.models import Case, Q, QuerySet, When

from apps.workplace import access, fulltext
from apps.workplace.extensions import Hit, SearchSource, Tab, register
from apps.workplace.models import Row, Staff
from apps.workplace.objects.cells import Reader, prepared
from apps.workplace.objects.declaration import OBJECTS, ObjectType


def declare(*kinds: ObjectType) -> None:
    """Give objects their pages, tabs and place in the global search. Call it from `ready()`."""
    for kind in kinds:
        OBJECTS[kind.model] = kind
        label = kind.plural.capitalize()
        if kind.part_of:
            continue
        readable = partial(access.may, verb="read", subject=kind.model)
        register(
            Tab(
                label, kind.url, kind.icon, kind.apps, readable, switcher_only=not kind.apps, order=kind.order
            )
        )
        if kind.model.searchable:
            register(SearchSource(label, kind.icon, partial(_hits, kind), kind.tone, order=kind.order))


def words_in(kind: ObjectType, text: str) -> Q:
    if kind.model.searchable:
        return fulltext.matching(kind.model, text)
    return Q((f"{kind.title.lookup}__icontains", text))


def find(user: Staff, kind: ObjectType, rows: QuerySet[Row], text: str, limit: int) -> list[tuple[Row, str]]:
    """The best matches with their second lines: the exact name first, then names that start with it."""
    title, detail = kind.title, kind.shown(user, kind.detail)
    rows = prepared(kind, access.permitted(user, "read", rows), detail)
    if text:
        closeness = Case(
            *(
                When(Q((f"{title.lookup}__{test}", text)), then=rank)
                for rank, test in enumerate(("iexact", "istartswith", "icontains"))
            ),
            default=3,
        )
        rows = rows.filter(words_in(kind, text)).order_by(closeness, title.lookup, "id")
    found = list(rows[:limit])
    reader = Reader(user, kind, found, detail)
    return [(record, reader.line(record)) for record in found]


def _hits(kind: ObjectType, user: Staff, text: str, limit: int) -> list[Hit]:
    found = find(user, kind, kind.model._default_manager.all(), text, limit)
    return [Hit(str(record), kind.url_of(record), line) for record, line in found]
