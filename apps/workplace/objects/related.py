"""The lists of other objects on a record's page."""

from dataclasses import dataclass

from apps.workplace import access
from apps.workplace.models import Row, Staff
from apps.workplace.objects.attributes import Attribute
from apps.workplace.objects.cells import Cell, Reader, prepared
from apps.workplace.objects.declaration import OBJECTS, ObjectType, Related

PREVIEWED = 5
MAX_PARTS = 200


@dataclass(frozen=True)
class Line:
    url: str
    name: str
    cells: list[Cell]
    editable: bool


@dataclass(frozen=True)
class RelatedList:
    kind: ObjectType
    title: str
    count: int
    columns: list[Attribute]
    lines: list[Line]
    new_url: str
    all_url: str


def relations(user: Staff, parent: ObjectType) -> list[tuple[ObjectType, Related]]:
    return [
        (kind, related)
        for kind in sorted(OBJECTS.values(), key=lambda kind: kind.order)
        for related in kind.related
        if kind.attributes[related.link].target is parent.model and access.may(user, "read", kind.model)
    ]


def related_lists(user: Staff, parent: ObjectType, record: Row) -> list[RelatedList]:
    return [listed(user, parent, record, kind, related) for kind, related in relations(user, parent)]


def listed(user: Staff, parent: ObjectType, record: Row, kind: ObjectType, related: Related) -> RelatedList:
    columns = kind.shown(user, related.columns)
    rows = access.visible(user, kind.model).filter(**{related.link: record})
    rows = prepared(kind, rows.order_by(*related.sort, "id") if related.sort else rows, columns)
    shown = list(rows[: MAX_PARTS if kind.part_of else PREVIEWED])
    reader = Reader(user, kind, shown, columns)

    its_part = kind.part_of == related.link
    addable = kind.offers(user, "create") and (not its_part or parent.offers(user, "edit", record))
    # A part is edited from its whole. Any other row has a page for that.
    editable = (
        access.among(user, "edit", kind.model, [each.pk for each in shown]) if its_part and addable else set()
    )
    return RelatedList(
        kind,
        related.title or kind.plural.capitalize(),
        rows.count(),
        columns,
        [
            Line(kind.url_of(each), _name(reader, each), reader.row(each), each.pk in editable)
            for each in shown
        ],
        f"{kind.url}new/?{related.link}={record.pk}&stay=1" if addable else "",
        "" if kind.part_of else f"{kind.url}?view=all&f={related.link}:is:{record.pk}",
    )


def _name(reader: Reader, row: Row) -> str:
    return next(filter(None, (reader.text(row, each) for each in reader.attributes)), "")
