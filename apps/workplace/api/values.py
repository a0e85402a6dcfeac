"""Declared objects as JSON, and JSON as the values of their fields."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any

from django.core.exceptions import ValidationError
from django.http import Http404

from apps.workplace import access
from apps.workplace.api.choices import choose, no_such
from apps.workplace.fields import whole_numbers
from apps.workplace.models import Row, Staff
from apps.workplace.objects.attributes import WORDY, Attribute
from apps.workplace.objects.cells import UNAVAILABLE, Reader
from apps.workplace.objects.declaration import OBJECTS, ObjectType, declared
from apps.workplace.objects.forms import form_field

ObjectName = Annotated[str, "An object that describe_objects lists, such as accounts or deals."]
Values = Annotated[
    dict[str, Any],
    "By field name. A link takes an id, a picklist its value, a date YYYY-MM-DD. null empties a field.",
]


def readable(user: Staff) -> dict[str, ObjectType]:
    kinds = sorted(OBJECTS.values(), key=lambda kind: (kind.order, kind.slug))
    return {kind.slug: kind for kind in kinds if access.may(user, "read", kind.model)}


def object_named(user: Staff, name: str) -> ObjectType:
    kind = next((kind for kind in OBJECTS.values() if kind.slug == name), None)
    if kind is None:
        raise Http404(no_such("object", name, readable(user)))
    access.require(user, "read", kind.model)
    return kind


def field_named(user: Staff, kind: ObjectType, name: str) -> Attribute:
    """A field that the user may not see is, to them, no field."""
    return choose(f"field of {kind.slug} named", name, {each.name: each for each in kind.shown(user)})


def written(
    user: Staff, kind: ObjectType, records: Sequence[Row], attributes: Sequence[Attribute]
) -> list[dict[str, Any]]:
    """An amount always comes with its currency."""
    if any(each.kind == "money" for each in attributes):
        attributes = kind.shown(user, [*(each.name for each in attributes), "currency"])
    reader = Reader(user, kind, records, attributes)
    return [
        {"id": record.pk} | {each.name: value_of(reader, record, each) for each in attributes}
        for record in records
    ]


def value_of(reader: Reader, record: Row, attribute: Attribute) -> Any:
    return UNAVAILABLE if reader.hidden(record, attribute) else getattr(record, attribute.name)


def shown(user: Staff, record: Row) -> dict[str, Any]:
    """A record as it now stands, with every field that the user may see."""
    kind, current = declared(record), access.visible(user, type(record)).filter(pk=record.pk).first()
    if current is None:
        return {"id": record.pk, "note": "You no longer have access to this record."}
    return written(user, kind, [current], kind.shown(user))[0]


def read_values(user: Staff, kind: ObjectType, given: Mapping[str, Any]) -> dict[str, Any]:
    """Keywords for `create_record` or `update_record`, which do the checking."""
    values, flaws = {}, {}
    for name, value in given.items():
        if name in kind.attributes and not kind.shown(user, [name]):
            raise access.Denied(f"You don't have permission to change that field of {kind.plural}.")
        attribute = field_named(user, kind, name)
        try:
            values[attribute.name] = _read(user, attribute, value)
        except ValidationError as error:
            flaws[attribute.name] = error.messages
    if flaws:
        raise ValidationError(flaws)
    return values


def picked(attribute: Attribute, given: str) -> str:
    """A picklist's value, from the value or from its label."""
    by_label = {str(label).casefold(): value for value, label in attribute.choices.items()}
    if given not in attribute.choices and given.casefold() in by_label:
        return by_label[given.casefold()]
    return choose("value", given, {str(value): value for value in attribute.choices})


def linked(user: Staff, attribute: Attribute, given: object) -> Row:
    keys: Iterable[int] = whole_numbers([str(given)])
    record = access.visible(user, attribute.target).filter(pk__in=keys).first()
    if record is None:
        noun = attribute.target._meta.verbose_name
        raise ValidationError(f"“{str(given)[:60]}” is not the id of any {noun} that you can see.")
    return record


def _read(user: Staff, attribute: Attribute, value: Any) -> Any:
    if not attribute.editable:
        raise ValidationError("This is worked out for you, and can't be set.")
    if attribute.kind == "link" and isinstance(value, dict) and "id" in value:
        value = value["id"]
    if isinstance(value, dict | list):
        raise ValidationError("Give one value, not a list or an object.")
    if isinstance(value, bool) != (attribute.kind == "flag"):
        raise ValidationError(
            "Give true or false." if attribute.kind == "flag" else "This is no yes-or-no field."
        )
    if attribute.kind == "flag":
        return value
    if value is None or not str(value).strip():
        return _emptied(attribute)
    if attribute.kind == "link":
        return linked(user, attribute, value)
    if attribute.kind == "choice":
        return picked(attribute, str(value))
    return form_field(user, attribute).clean(str(value))


def _emptied(attribute: Attribute) -> Any:
    field = attribute.field
    if not field.blank:
        raise ValidationError("This is required.")
    if attribute.kind in (*WORDY, "choice") and not field.null:
        return ""
    return None if field.null else field.get_default()
