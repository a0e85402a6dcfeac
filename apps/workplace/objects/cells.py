"""Values as a user may see them. Markup is built here, because a template per cell is slow."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import QuerySet
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString

from apps.workplace import access
from apps.workplace.models import Row, Staff
from apps.workplace.objects.attributes import Attribute
from apps.workplace.objects.declaration import OBJECTS, ObjectType

UNAVAILABLE = "Not available"


@dataclass(frozen=True)
class Cell:
    attribute: Attribute
    html: SafeString


def prepared(kind: ObjectType, rows: QuerySet[Row], attributes: Sequence[Attribute]) -> QuerySet[Row]:
    """Rows that can be sorted by any attribute, and shown with `attributes` without more queries."""
    rows = rows.alias(**{f"computed_{each.name}": each.expression for each in kind.computed})
    links = [each.name for each in attributes if each.kind == "link"]
    return rows.select_related(*links) if links else rows


class Reader:
    """Shows attributes of records. A link to what the user can't open gives away not even its name."""

    def __init__(
        self, user: Staff, kind: ObjectType, records: Sequence[Row], attributes: Sequence[Attribute]
    ) -> None:
        self.kind, self.attributes = kind, attributes
        links = [each for each in attributes if each.kind == "link"]
        self.open: dict[type[Row], set[int]] = {}
        for target in dict.fromkeys(each.target for each in links):
            columns = [each.field.attname for each in links if each.target is target]
            keys = {getattr(record, column) for record in records for column in columns} - {None}
            self.open[target] = access.among(user, "read", target, keys)

    def hidden(self, record: Row, attribute: Attribute) -> bool:
        key = getattr(record, attribute.field.attname) if attribute.kind == "link" else None
        return key is not None and key not in self.open[attribute.target]

    def text(self, record: Row, attribute: Attribute) -> str:
        return UNAVAILABLE if self.hidden(record, attribute) else attribute.text(record)

    def line(self, record: Row, between: str = " · ") -> str:
        return between.join(filter(None, (self.text(record, each) for each in self.attributes)))

    def html(self, record: Row, attribute: Attribute, *, people: bool = True) -> SafeString:
        text = self.text(record, attribute)
        if self.hidden(record, attribute):
            return format_html('<span class="muted">{}</span>', text)
        value = getattr(record, attribute.name)
        if text and attribute.kind == "link" and attribute.target in OBJECTS:
            if people or attribute.target is not Staff:
                return format_html('<a href="{}">{}</a>', OBJECTS[attribute.target].url_of(value), text)
        elif text and attribute.tones:
            return format_html(
                '<span class="badge tone-{}">{}</span>', attribute.tones.get(value, "gray"), text
            )
        return escape(text)

    def cells(self, record: Row) -> list[Cell]:
        return [Cell(each, self.html(record, each)) for each in self.attributes]

    def row(self, record: Row) -> list[Cell]:
        """Cells for a table, where the record's name is a link and its people are not."""
        return [
            Cell(each, format_html('<a href="{}">{}</a>', self.kind.url_of(record), each.text(record)))
            if each.name == self.kind.columns[0] and not self.kind.part_of
            else Cell(each, self.html(record, each, people=False))
            for each in self.attributes
        ]
