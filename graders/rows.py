"""Read the journal's raw rows in a model's terms."""

import json
from datetime import UTC, datetime
from decimal import Decimal
from functools import cache
from typing import Any, cast

from django.apps import apps
from django.db import models

from apps.workplace.nature import Condition, nature_of
from deskgym.spec.journal import Columns, Entry

Values = dict[str, Any]
"""Python values by field name. A link's value is the id that it points to."""

Key = tuple[str, int]
"""A row: its model's label and its id."""


def model_of(label: str) -> type[models.Model]:
    return cast(type[models.Model], apps.get_model(label))


@cache
def fields_of(label: str) -> dict[str, "models.Field[Any, Any]"]:
    return {field.name: field for field in model_of(label)._meta.concrete_fields if not field.primary_key}


@cache
def judged_fields(label: str) -> tuple[str, ...]:
    nature = nature_of(model_of(label))
    return tuple(name for name in fields_of(label) if name not in nature.bookkeeping + nature.derived)


@cache
def parts_of(label: str) -> dict[str, tuple[str, str]]:
    """For each relation that holds a model's parts: their label, and their link back."""
    return {
        str(relation.get_accessor_name()): (part._meta.label, relation.field.name)
        for relation in model_of(label)._meta.related_objects
        if nature_of(part := relation.related_model).part_of == relation.field.name
    }


def incidental_parts(label: str) -> set[str]:
    return {name for name, (part, _) in parts_of(label).items() if nature_of(model_of(part)).incidental}


def linked(label: str, name: str, values: Values) -> Key | None:
    target = cast(type[models.Model], fields_of(label)[name].related_model)
    return None if values[name] is None else (target._meta.label, values[name])


def whole_of(entry: Entry) -> Key | None:
    """The row that an entry's row is a part of."""
    link = nature_of(model_of(entry.model)).part_of
    return linked(entry.model, link, decode(entry.model, entry.after or entry.before or {})) if link else None


def decode(label: str, columns: Columns) -> Values:
    """A column that is newer than the entry has its default."""
    return {
        name: _decode(field, columns[field.column]) if field.column in columns else default_of(field)
        for name, field in fields_of(label).items()
    }


def default_of(field: "models.Field[Any, Any]") -> Any:
    default = field.db_default if field.has_db_default() and not field.has_default() else field.get_default()
    as_it_is = default is None or isinstance(field, models.JSONField | models.BinaryField)
    return default if as_it_is else field.to_python(default)


def holds(condition: Condition | None, values: Values) -> bool:
    return condition is not None and all(values[name] in options for name, options in condition.items())


def _decode(field: "models.Field[Any, Any]", raw: Any) -> Any:
    if raw is None or field.is_relation or isinstance(field, models.BinaryField):
        return raw
    if isinstance(field, models.DateTimeField):
        return datetime.fromisoformat(raw).replace(tzinfo=UTC)
    if isinstance(field, models.DecimalField):
        return Decimal(str(raw))
    if isinstance(field, models.JSONField):
        return json.loads(raw) if isinstance(raw, str) else raw
    if isinstance(field, models.CharField | models.TextField):
        # A browser sends a text area back with other line ends, though nobody touched it.
        return raw.replace("\r\n", "\n").strip()
    return field.to_python(raw)
