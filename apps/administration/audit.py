"""Reading the audit log: changes, exports and refused attempts."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Q, QuerySet

from apps.workplace import access
from apps.workplace.models import Attempt, Export, FieldChange, PicklistValue, Row, Staff
from apps.workplace.objects.catalog import words_in
from apps.workplace.objects.cells import prepared
from apps.workplace.objects.declaration import OBJECTS, SETTINGS, ObjectType

PICKLISTS = PicklistValue._meta.label
LACKS = {"changes": (), "exports": ("record",), "refused": ("object", "record")}
"""The filters that each log can't have."""


@dataclass(frozen=True)
class Line:
    change: FieldChange
    record: Row | str
    url: str
    field: str


def kinds() -> dict[str, ObjectType]:
    every = sorted([*OBJECTS.values(), *SETTINGS.values()], key=lambda kind: kind.singular)
    return {kind.model._meta.label: kind for kind in every if not kind.part_of}


def entries(
    log: str,
    *,
    user: Staff | None = None,
    object: str = "",
    record: str = "",
    first: date | None = None,
    last: date | None = None,
) -> QuerySet[Any]:
    """`object` is a model's label, and `record` some words of a record's name."""
    for name, given in (("object", object), ("record", record)):
        if given and name in LACKS[log]:
            raise ValidationError({name: "This log can't be filtered by that."})
    every: dict[str, QuerySet[Any]] = {
        "changes": FieldChange.objects.all(),
        "exports": Export.objects.all(),
        "refused": Attempt.objects.all(),
    }
    who = "by" if log == "changes" else "staff"
    tests = {who: user, "model": object, "at__date__gte": first, "at__date__lte": last}
    rows = every[log].select_related(who).filter(**{test: value for test, value in tests.items() if value})
    return rows.filter(_named(record, object)) if record else rows


def _named(text: str, only: str) -> Q:
    named = Q(field="deleted", old__icontains=text)
    for label, kind in kinds().items():
        if only in ("", label):
            found = prepared(kind, kind.model._base_manager.all(), []).filter(words_in(kind, text))
            named |= Q(model=label, record_id__in=found.values("pk"))
    return named


def explained(user: Staff, changes: Sequence[FieldChange]) -> list[Line]:
    known = kinds()
    records: dict[int, Row] = {}
    for label in {each.model for each in changes} & known.keys():
        records |= known[label].model._base_manager.in_bulk([each.record_id for each in changes])
    lines = []
    for change in changes:
        kind, record = known.get(change.model), records.get(change.record_id)
        attribute = kind.attributes.get(change.field) if kind else None
        if kind and not access.may_see_field(user, kind.model, change.field):
            change.old = change.new = "Hidden"
        has_page = kind and kind.model in OBJECTS and not getattr(record, "deleted_at", None)
        url = kind.url_of(record) if kind and record and has_page else ""
        field = attribute.label if attribute else change.field.replace("_", " ").capitalize()
        lines.append(Line(change, record or "(deleted)" * (change.model != PICKLISTS), url, field))
    return lines
