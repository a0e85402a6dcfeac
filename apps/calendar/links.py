"""The record that an event is about. The calendar knows records only by their declarations."""

from collections.abc import Sequence

from django.db.models import Model

from apps.calendar.models import Event
from apps.workplace import access
from apps.workplace.fields import LookupField, whole_numbers
from apps.workplace.models import Row, Staff
from apps.workplace.objects import catalog
from apps.workplace.objects.declaration import OBJECTS, ObjectType
from apps.workplace.responses import Option


def linkable() -> list[ObjectType]:
    return [kind for kind in OBJECTS.values() if kind.owned and kind.timeline]


def find(user: Staff, pk: int) -> Row | None:
    """Ids are drawn at random from 2^53, so one names a record whatever its kind."""
    found = (access.visible(user, kind.model).filter(pk=pk).first() for kind in linkable())
    return next(filter(None, found), None)


def linked(user: Staff, event: Event) -> tuple[ObjectType, Row] | None:
    record = find(user, event.record_id) if event.record_id else None
    return (OBJECTS[type(record)], record) if record else None


def suggest(user: Staff, text: str) -> list[Option]:
    return [
        Option(str(record.pk), str(record), line, kind.plural.capitalize())
        for kind in linkable()
        for record, line in catalog.find(user, kind, kind.model._default_manager.all(), text, 3)
    ]


class RecordField(LookupField):
    user: Staff

    def find(self, values: Sequence[str]) -> list[Model]:
        return [record for pk in whole_numbers(values[:1]) if (record := find(self.user, pk))]
