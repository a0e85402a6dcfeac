"""What objects there are, and what the user may do with each field."""

from typing import Any

from apps.workplace import access
from apps.workplace.api.tools import Result, tool
from apps.workplace.api.values import object_named, readable
from apps.workplace.models import Staff
from apps.workplace.objects.attributes import Attribute
from apps.workplace.objects.declaration import OBJECTS, ObjectType
from apps.workplace.objects.filters import operators
from apps.workplace.objects.listing import views_of
from apps.workplace.objects.periods import PERIODS


@tool("GET", "objects")
def describe_objects(user: Staff, object: str | None = None) -> Result:
    """List the objects that you can use, such as accounts, deals and people. Name one to get its fields,
    picklist values, rules, list views and filter operators."""
    if not object:
        return {"objects": [_summary(user, kind) for kind in readable(user).values()]}
    kind = object_named(user, object)
    attributes, settable = kind.shown(user), [] if kind.read_only else kind.settable(user)
    return _summary(user, kind) | {
        "fields": {each.name: _field(user, kind, each, each in settable) for each in attributes},
        "views": {view.key: view.name for view in views_of(user, kind)},
        "operators": {each.kind: list(operators(each)) for each in attributes},
        "periods": list(PERIODS),
    }


def _summary(user: Staff, kind: ObjectType) -> Result:
    verbs = [v for v in access.WRITES if kind.offers(user, v) and not (v == "create" and kind.own_form)]
    summary = {"object": kind.slug, "name": kind.singular, "you_may": ["read", *verbs]}
    return summary | ({"part_of": kind.part_of} if kind.part_of else {})


def _field(user: Staff, kind: ObjectType, attribute: Attribute, settable: bool) -> Result:
    name, field = attribute.name, attribute.field
    target = OBJECTS.get(attribute.target) if attribute.kind == "link" else None
    facts: dict[str, Any] = {
        "label": attribute.label,
        "type": attribute.kind,
        "read_only": not settable,
        "required": settable
        and not (field.blank or field.has_default() or field.has_db_default() or name == "owner"),
        "values": attribute.choices,
        "object": target and target.slug,
        "required_when": {each.when: each.values for each in kind.requires if each.field == name},
        "values_by": {each.on: each.options for each in kind.depends if each.field == name},
    }
    if attribute.kind == "link" and not target:
        # No list serves these rows, so this is the only place to learn their ids.
        facts["values"] = list(access.visible(user, attribute.target)[:100])
    return {key: value for key, value in facts.items() if value}
