"""Services on many records at once. Each changes all of them, or none."""

import csv
import io
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from django.core.exceptions import ValidationError

from apps.workplace import access
from apps.workplace.models import Export, Row, Staff
from apps.workplace.objects.attributes import Attribute, plain
from apps.workplace.objects.cells import Reader
from apps.workplace.objects.declaration import ObjectType
from apps.workplace.objects.services import delete_record, restore_record, update_record
from apps.workplace.transactions import service

MAX_CHANGED = 200
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")


@service
def update_records(user: Staff, records: Sequence[Row], /, **values: Any) -> None:
    _each(records, lambda record: update_record(user, record, **values))


@service
def delete_records(user: Staff, records: Sequence[Row], /) -> None:
    _each(records, lambda record: delete_record(user, record))


@service
def restore_records(user: Staff, records: Sequence[Row], /) -> None:
    _each(records, lambda record: restore_record(user, record))


@service
def export_records(
    user: Staff, kind: ObjectType, records: Sequence[Row], /, *, columns: Sequence[str]
) -> str:
    """The records as CSV. What left is kept as an `Export`."""
    keys = {record.pk for record in records}
    if access.among(user, "read", kind.model, keys) != keys:
        raise access.Denied(f"You don't have permission to see all of these {kind.plural}.")
    attributes = kind.shown(user, columns)
    if "currency" in kind.attributes and any(each.kind == "money" for each in attributes):
        attributes = kind.shown(user, [*columns, "currency"])
    names = [each.name for each in attributes]
    Export.objects.create(staff=user, model=kind.model._meta.label, record_ids=sorted(keys), columns=names)

    reader = Reader(user, kind, records, attributes)
    lines = ([_exported(reader, record, each) for each in attributes] for record in records)
    return as_csv([[each.label for each in attributes], *lines])


def as_csv(lines: Iterable[Iterable[str]]) -> str:
    sheet = io.StringIO()
    csv.writer(sheet).writerows(lines)
    return sheet.getvalue()


def _exported(reader: Reader, record: Row, attribute: Attribute) -> str:
    if attribute.numeric or attribute.kind in ("date", "moment"):
        return plain(getattr(record, attribute.name))
    return inert(reader.text(record, attribute))


def inert(text: str) -> str:
    """A cell that a spreadsheet won't run as a formula."""
    return f"'{text}" if text.lstrip(" ").startswith(FORMULA_STARTS) else text


def check_size(records: Sequence[Row]) -> None:
    if len(records) > MAX_CHANGED:
        raise ValidationError(f"At most {MAX_CHANGED} records can be changed at once. Narrow the list.")


def _each(records: Sequence[Row], act: Callable[[Any], object]) -> None:
    check_size(records)
    for record in records:
        try:
            act(record)
        except ValidationError as error:
            raise ValidationError(f"Nothing was changed. {record}: {in_words(type(record), error)}") from None


def in_words(model: type[Row], error: ValidationError) -> str:
    labels = {each.name: str(each.verbose_name).capitalize() for each in model._meta.fields}
    named = error.message_dict if hasattr(error, "error_dict") else {"": error.messages}
    return " ".join(
        (f"{labels[name]}: " if name in labels else "") + " ".join(texts) for name, texts in named.items()
    )
