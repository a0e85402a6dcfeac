"""Admin's tools. Like its pages, each refuses anyone but an admin."""

from datetime import date
from typing import Annotated, Literal

from django.core.exceptions import ValidationError

from apps.administration import audit, picklists, queues, users
from apps.administration.pages import require_admin
from apps.workplace import access
from apps.workplace.api.choices import choose
from apps.workplace.api.tools import Result, tool
from apps.workplace.api.values import Values, read_values, shown, written
from apps.workplace.models import Queue, Staff
from apps.workplace.objects import services
from apps.workplace.objects.cells import prepared
from apps.workplace.objects.declaration import SETTINGS, ObjectType, declared
from apps.workplace.picklists import open_picklists
from apps.workplace.rights import ADMIN

AUDIT_PAGE = 50
Setting = Annotated[str, "One that list_settings names, such as lead-rules or holidays."]


def _setting(user: Staff, slug: str) -> ObjectType:
    require_admin(user)
    return choose("setting", slug, {kind.slug: kind for kind in SETTINGS.values()})


@tool("GET", "admin/settings", roles=ADMIN)
def list_settings(user: Staff, setting: Setting = "") -> Result:
    """The rows of one kind of setting. With none: the kinds and their fields, and the open picklists."""
    require_admin(user)
    if setting:
        kind = _setting(user, setting)
        rows = prepared(kind, access.visible(user, kind.model), kind.shown(user))
        return {"rows": written(user, kind, list(rows), kind.shown(user))}
    return {
        "settings": {kind.slug: list(kind.attributes) for kind in SETTINGS.values()},
        "picklists": {
            key: {
                value: label + " (retired)" * (value not in field.offered())
                for value, label in field.flatchoices
            }
            for key, (field, *_) in open_picklists().items()
        },
    }


@tool("POST", "admin/settings/{setting}", roles=ADMIN)
def change_setting(
    user: Staff,
    setting: Setting,
    action: Literal["create", "update", "delete"],
    id: int | None = None,
    values: Values | None = None,
) -> Result:
    """Add, change or delete a queue, rule, service target, room or holiday."""
    kind = _setting(user, setting)
    given = read_values(user, kind, values or {})
    if action == "create":
        return shown(user, services.create_record(user, kind.model, **given))
    if id is None:
        raise ValidationError({"id": f"Say which one to {action}."})
    row = access.fetch(user, kind.model, id)
    if action == "update":
        return shown(user, services.update_record(user, row, **given))
    services.delete_record(user, row)
    return {"deleted": id}


@tool("POST", "admin/users", roles=ADMIN)
def manage_user(
    user: Staff,
    action: Literal["add", "update", "deactivate", "reactivate"],
    person: Staff | None = None,
    values: Values | None = None,
    successor: Annotated[Staff | None, "Who gets the open records of someone who is deactivated."] = None,
) -> Result:
    """Add, change, deactivate or reactivate a user. The fields are those of `people`."""
    require_admin(user)
    given = read_values(user, declared(Staff), values or {})
    if action == "add":
        return shown(user, users.add_user(user, **given))
    if person is None:
        raise ValidationError({"person": f"Say whom to {action}."})
    if action == "update":
        return shown(user, users.update_user(user, person, **given))
    if action == "deactivate":
        return shown(user, users.deactivate(user, person, successor=successor))
    return shown(user, users.reactivate(user, person))


@tool("POST", "admin/queues/{queue}/members", roles=ADMIN)
def set_queue_members(user: Staff, queue: Queue, members: list[Staff]) -> Result:
    """Make these the only members of a queue."""
    queues.set_members(user, queue, members=members)
    return {"members": members}


@tool("POST", "admin/picklists/{picklist}", roles=ADMIN)
def change_picklist(
    user: Staff,
    picklist: str,
    action: Literal["add", "rename", "retire", "restore", "delete"],
    value: str = "",
    label: str = "",
) -> Result:
    """Add a `label` to an open picklist, or change one of its values."""
    if action == "add":
        value = picklists.add_value(user, picklist=picklist, label=label).value
    elif action == "delete":
        picklists.delete_value(user, picklist=picklist, value=value)
    elif action == "rename":
        picklists.change_value(user, picklist=picklist, value=value, label=label)
    else:
        picklists.change_value(user, picklist=picklist, value=value, retired=action == "retire")
    return {"value": value}


@tool("GET", "admin/audit", roles=ADMIN)
def read_audit_log(
    user: Staff,
    log: Literal["changes", "exports", "refused"] = "changes",
    by: Staff | None = None,
    object: Annotated[str, "An object or a setting, such as accounts or queues."] = "",
    record: Annotated[str, "Words of the changed record's name."] = "",
    first: date | None = None,
    last: date | None = None,
    offset: int = 0,
) -> Result:
    """Field changes, exports or refused attempts, the newest first and 50 at a time."""
    require_admin(user)
    labels = {kind.slug: label for label, kind in audit.kinds().items()}
    label = choose("object", object, labels) if object else ""
    rows = audit.entries(log, user=by, object=label, record=record, first=first, last=last)
    start = min(max(offset, 0), count := rows.count())
    page = list(rows[start : start + AUDIT_PAGE])
    if log == "changes":
        lines = [
            {"at": line.change.at, "by": line.change.by, "object": line.change.model, "record": line.record}
            | {"field": line.field, "old": line.change.old, "new": line.change.new}
            for line in audit.explained(user, page)
        ]
    else:
        lines = [{"at": each.at, "by": each.staff, "what": str(each)} for each in page]
    return {"count": count, "entries": lines}
