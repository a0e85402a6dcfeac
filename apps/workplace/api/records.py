"""Reading and writing one record of any declared object."""

from typing import Annotated, Any, Literal

from django.core.exceptions import ValidationError
from django.http import Http404

from apps.workplace import access
from apps.workplace.api.overview import reference
from apps.workplace.api.tools import Result, tool
from apps.workplace.api.values import ObjectName, Values, object_named, read_values, shown, written
from apps.workplace.models import Record, Row, Staff
from apps.workplace.objects import duplicates, services
from apps.workplace.objects.cells import Reader, prepared
from apps.workplace.objects.declaration import ObjectType, declared
from apps.workplace.objects.related import MAX_PARTS, PREVIEWED, relations
from apps.workplace.timeline import timeline
from apps.workplace.views.records import history

MAX_HISTORY = 100

Anyway = Annotated[bool, "Save even if it looks like a duplicate."]
Extras = Annotated[
    list[Literal["related", "timeline", "history", "duplicates"]] | None,
    "related: the rows that link to it. timeline: its calls, to-dos, notes, mail and meetings. "
    "history: who changed what. duplicates: the records that look like it.",
]


@tool("GET", "records/{object}/{id}")
def get_record(user: Staff, object: ObjectName, id: int, include: Extras = None) -> Result:
    """Every field of one record."""
    kind, wanted = object_named(user, object), include or []
    record = access.fetch(user, kind.model, id)
    result = shown(user, record)
    if reason := kind.lock_on(record):
        result["locked"] = reason
    if frozen := kind.frozen(record):
        result["frozen"] = {each.name: frozen[each.name] for each in kind.shown(user, frozen)}
    if "related" in wanted:
        result["related"] = _related(user, kind, record)
    if "timeline" in wanted:
        result["timeline"] = _timeline(user, record) if isinstance(record, Record) and kind.timeline else []
    if "history" in wanted:
        result["history"] = [
            {"at": change.at, "by": change.by, "what": label, "old": change.old, "new": change.new}
            for label, change in (history(user, kind, record)[:MAX_HISTORY] if kind.owned else [])
        ]
    if "duplicates" in wanted:
        result["duplicates"] = [
            {"object": declared(each.record).slug, "record": each.record, "reason": each.reason}
            for each in duplicates.matches(user, record)
        ]
    return result


@tool("POST", "records/{object}")
def create_record(user: Staff, object: ObjectName, values: Values, allow_duplicate: Anyway = False) -> Result:
    """Create a record, such as a contact, a to-do, a note or a logged call. You own it unless you say
    otherwise."""
    kind = _writable(user, object, "create")
    return _save(user, kind, None, read_values(user, kind, values), allow_duplicate)


@tool("PATCH", "records/{object}/{id}")
def update_record(
    user: Staff, object: ObjectName, id: int, values: Values, allow_duplicate: Anyway = False
) -> Result:
    """Change the given fields of a record, and leave the others."""
    kind = _writable(user, object, "edit")
    record = access.fetch(user, kind.model, id, "edit")
    changes = read_values(user, kind, values)
    attributes = kind.shown(user, changes)
    reader = Reader(user, kind, [record], attributes)
    for each in attributes:
        if reader.hidden(record, each) and not access.may(user, "read", getattr(record, each.name)):
            raise access.Denied(f"You can't see the present {each.label.lower()}, so you can't replace it.")
    return _save(user, kind, record, changes, allow_duplicate)


@tool("DELETE", "records/{object}/{id}")
def delete_record(user: Staff, object: ObjectName, id: int) -> Result:
    """Delete a record. One with an owner goes to the bin, and any other is gone for good."""
    kind = _writable(user, object, "delete")
    services.delete_record(user, access.fetch(user, kind.model, id, "delete"))
    return {"id": id, "deleted": True, "restorable": kind.owned}


@tool("POST", "records/{object}/{id}/restore")
def restore_record(user: Staff, object: ObjectName, id: int) -> Result:
    """Take a record back out of the bin."""
    kind = _writable(user, object, "delete")
    record = kind.model._base_manager.filter(pk=id).first()
    if not isinstance(record, Record):
        raise Http404(f"The bin has no such {kind.singular}.")
    services.restore_record(user, record)
    return shown(user, record)


def _save(user: Staff, kind: ObjectType, record: Row | None, values: dict[str, Any], anyway: bool) -> Result:
    try:
        return shown(
            user, duplicates.save_checked(user, kind, record, values, accepted=None if anyway else ())
        )
    except duplicates.Duplicate as warning:
        ids = ", ".join(str(each.record.pk) for each in warning.matches)
        raise ValidationError(f"{warning.message} Ids: {ids}. To save anyway, set allow_duplicate.") from None


def _writable(user: Staff, name: str, verb: access.Verb) -> ObjectType:
    """What the object's own pages leave to other services, the API leaves to other tools."""
    kind = object_named(user, name)
    access.require(user, verb, kind.model)
    if kind.read_only or (verb == "create" and kind.own_form):
        raise ValidationError(f"This tool can't {verb} {kind.plural}. Look for one that is made for them.")
    return kind


def _related(user: Staff, parent: ObjectType, record: Row) -> list[Result]:
    lists = []
    for kind, related in relations(user, parent):
        columns = kind.shown(user, related.columns)
        rows: Any = prepared(kind, access.visible(user, kind.model), columns).filter(**{related.link: record})
        first = (rows.order_by(*related.sort, "id") if related.sort else rows)[
            : MAX_PARTS if kind.part_of else PREVIEWED
        ]
        about = {"object": kind.slug, "filter": f"{related.link}:is:{record.pk}", "total": rows.count()}
        lists.append(about | {"records": written(user, kind, list(first), columns)})
    return lists


def _timeline(user: Staff, record: Record) -> list[Result]:
    return [
        {"kind": source.label, **reference(entry.url), "at": entry.at, "upcoming": entry.upcoming}
        | {"title": entry.title, "summary": entry.summary, "text": entry.body}
        for _, lines in timeline(user, record, "", whole=True).groups
        for source, entry in lines
    ]
