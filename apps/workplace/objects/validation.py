"""The checks that every save goes through, whoever asks for it."""

from collections.abc import Collection, Iterator
from typing import Any

from django.core.exceptions import ValidationError

from apps.workplace import access
from apps.workplace.models import Record, Row, Staff
from apps.workplace.objects.attributes import Attribute
from apps.workplace.objects.declaration import OBJECTS, ObjectType


def check_fields(kind: ObjectType, record: Row, changed: Collection[str]) -> None:
    """Only what changes is checked, so that an old flaw elsewhere in the record blocks nothing."""
    record.clean_fields(exclude=[each.name for each in record._meta.fields if each.name not in changed])
    attributes = [each for name, each in kind.attributes.items() if name in changed and each.field]
    errors = {each.name: flaw for each in attributes if (flaw := _flaw(record, each))}
    if errors := dict(_broken_rules(kind, record, changed)) | errors:
        raise ValidationError(errors)


def check_links(user: Staff, kind: ObjectType, values: dict[str, Any]) -> None:
    """A user can link only to what a lookup would have offered them."""
    for name, value in values.items():
        if not isinstance(value, Row):
            continue
        offered = access.visible(user, type(value))
        if type(value) in OBJECTS:
            offered = offered.filter(OBJECTS[type(value)].offered)
        if not offered.filter(pk=value.pk).exists():
            raise ValidationError({name: f"That {value._meta.verbose_name} is not available."})
        if name == "owner" and isinstance(value, Staff) and not access.may(value, "read", kind.model):
            raise ValidationError({name: f"{value} has no access to {kind.plural}, and can't own one."})


def _flaw(record: Row, attribute: Attribute) -> str:
    value, limit = getattr(record, attribute.name), attribute.field.max_length
    if value in (None, ""):
        return ""
    if attribute.kind == "choice" and value not in attribute.offered:
        return f"Choose one of {', '.join(attribute.offered.values())}."
    if attribute.kind == "long" and limit and len(value) > limit:
        return f"Use at most {limit:,} characters. This has {len(value):,}."
    if attribute.kind in ("money", "percent") and value < 0:
        return "This can't be negative."
    if attribute.kind == "percent" and value > 100:
        return "This can't be more than 100%."
    if attribute.kind == "link" and attribute.target is type(record) and loops(record, attribute.name):
        return f"That would put {record} under itself."
    return ""


def loops(record: Row, link: str) -> bool:
    seen, above = {record.pk}, getattr(record, link)
    while above is not None and above.pk not in seen:
        seen.add(above.pk)
        above = getattr(above, link)
    return above is not None


def _broken_rules(kind: ObjectType, record: Row, changed: Collection[str]) -> Iterator[tuple[str, str]]:
    for needs in kind.requires:
        when = kind.attributes[needs.when]
        applies = {needs.field, needs.when} & set(changed) and getattr(record, needs.when) in needs.values
        if applies and getattr(record, needs.field) in (None, ""):
            yield needs.field, f"This is required when {when.label.lower()} is {when.text(record)}."
    for depends in kind.depends:
        on, value = kind.attributes[depends.on], getattr(record, depends.field)
        allowed = depends.options.get(getattr(record, depends.on), ())
        if {depends.field, depends.on} & set(changed) and value and value not in allowed:
            yield (
                depends.field,
                f"This is not a choice when {on.label.lower()} is {on.text(record) or 'empty'}.",
            )


def check_unused(record: Record) -> None:
    """What a live record can't do without stays out of the bin."""
    for relation in record._meta.related_objects:
        model: Any = relation.related_model
        if getattr(relation.on_delete, "__name__", "") != "PROTECT":
            continue
        if model._default_manager.filter(**{relation.field.name: record}).exists():
            raise ValidationError(
                f"{record} can't be deleted while it has {model._meta.verbose_name_plural}."
            )
