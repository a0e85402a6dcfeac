"""The one write path for declared objects: rights, validation, automation and history."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

from django.core.exceptions import ValidationError
from django.db.models import PROTECT, ProtectedError

from apps.workplace import access, clock
from apps.workplace.models import FieldChange, Record, Row, Staff
from apps.workplace.notifications import notify, notify_mentioned
from apps.workplace.objects import validation
from apps.workplace.objects.attributes import plain
from apps.workplace.objects.declaration import STAMPS, ObjectType, Save, declared
from apps.workplace.transactions import service

_Row = TypeVar("_Row", bound=Row)


class Conflict(ValidationError):
    """Someone else has changed these fields since the user read them."""

    def __init__(self, names: Iterable[str]) -> None:
        self.names = list(names)
        super().__init__(dict.fromkeys(self.names, "Someone else changed this while you were editing."))


@service
def create_record(user: Staff, model: type[_Row], /, **values: Any) -> _Row:
    kind = declared(model)
    access.require(user, "create", model)
    _check_settable(user, kind, values)
    record = model(**({"owner": user, "created_by": user} if kind.owned else {}) | values)
    if kind.part_of and values.get(kind.part_of):
        access.require(user, "edit", values[kind.part_of])
        _check_unlocked(kind, record)
    _save(kind, Save(user, record, "create", dict.fromkeys(each.name for each in model._meta.fields)))
    return record


@service
def update_record(
    user: Staff, record: _Row, /, *, seen: Mapping[str, str] | None = None, **values: Any
) -> _Row:
    """Returns the saved record. `seen` holds the `plain` values that the user was editing from."""
    kind, current = declared(record), access.fetch(user, type(record), record.pk, "edit")
    _check_unlocked(kind, current)
    _check_known(user, kind, values)
    changes = {name: value for name, value in values.items() if plain(value) != plain(getattr(current, name))}
    _check_settable(user, kind, changes)
    if barred := {name: reason for name, reason in kind.frozen(current).items() if name in changes}:
        raise ValidationError(barred)
    if kind.part_of in changes:
        raise ValidationError(f"A {kind.singular} can't be moved. Remove it, and add another.")
    if stale := [
        name for name in changes if seen and seen.get(name) not in (None, plain(getattr(current, name)))
    ]:
        raise Conflict(stale)
    return automate(user, current, **changes)


@service
def automate(user: Staff, record: _Row, /, **values: Any) -> _Row:
    """A change that follows from the user's act. It is validated and kept in history, but needs no right."""
    old = {name: getattr(record, name) for name, value in values.items() if value != getattr(record, name)}
    for name in old:
        setattr(record, name, values[name])
    if old:
        _save(declared(record), Save(user, record, "edit", old))
    return record


@service
def delete_record(user: Staff, record: Row, /) -> None:
    """An owned record goes to the bin. Any other row is gone for good."""
    kind, current = declared(record), access.fetch(user, type(record), record.pk, "delete")
    _check_unlocked(kind, current)
    if isinstance(current, Record):
        validation.check_unused(current)
        current.deleted_at = clock.now()
        _store(user, current)
        log(user, current, [("deleted", "", "")])
    else:
        if not kind.part_of:
            log(user, current, [("deleted", str(current), "")])
        try:
            current.delete()
        except ProtectedError:
            raise ValidationError(f"{current} can't be deleted while it is in use.") from None
    _follow(kind, Save(user, current, "delete", {}))


@service
def restore_record(user: Staff, record: Record, /) -> None:
    access.require(user, "delete", record)
    current = type(record).with_binned.get(pk=record.pk)
    if current.deleted_at is None:
        return
    for field in current._meta.fields:
        needed = getattr(field.remote_field, "on_delete", None) is PROTECT and getattr(current, field.name)
        if getattr(needed, "deleted_at", None):
            raise ValidationError(f"Restore the {field.verbose_name} of {current} first.")
    current.deleted_at = None
    _store(user, current)
    log(user, current, [("restored", "", "")])
    _follow(declared(current), Save(user, current, "restore", {}))


def _check_known(user: Staff, kind: ObjectType, values: Mapping[str, Any]) -> None:
    known = {each.name for each in kind.model._meta.fields if each.editable}
    for name in values:
        if name not in known:
            raise ValidationError(f"A {kind.singular} has no field “{name}” that can be set.")
        if not access.may_see_field(user, kind.model, name):
            raise access.Denied(f"You don't have permission to change that field of {kind.plural}.")


def _check_settable(user: Staff, kind: ObjectType, values: dict[str, Any]) -> None:
    _check_known(user, kind, values)
    for name in values:
        if not access.may_set_field(user, kind.model, name):
            raise access.Denied(f"You don't have permission to change {kind.attributes[name].label.lower()}.")
    validation.check_links(user, kind, values)


def _check_unlocked(kind: ObjectType, record: Row) -> None:
    if reason := kind.lock_on(record):
        raise ValidationError(reason)


def _save(kind: ObjectType, save: Save) -> None:
    user, record = save.user, save.record
    validation.check_fields(kind, record, save.old)
    tracked = [each for each in kind.attributes.values() if each.field and each.name not in STAMPS]
    before = {each.name: save.old.get(each.name, getattr(record, each.name)) for each in tracked}
    if kind.before_save:
        kind.before_save(save)
    record.validate_unique()
    record.validate_constraints()
    _store(user, record)

    currency = save.old.get("currency") or getattr(record, "currency", "USD")
    changes = [
        (each.name, each.write(before[each.name], currency), each.text(record))
        for each in tracked
        if plain(before[each.name]) != plain(getattr(record, each.name))
    ]
    links = {
        each.name: (getattr(before[each.name], "pk", None), getattr(record, each.field.attname))
        for each in tracked
        if each.kind == "link"
    }
    if not kind.part_of:
        log(user, record, [("created", "", "")] if save.verb == "create" else changes, links)
    if kind.owned and record.owner not in (user, None) and (save.verb == "create" or "owner" in save.old):
        notify(record.owner, f"{user} assigned {record} to you.", kind.url_of(record))
    if kind.mentions in save.old:
        text, earlier = getattr(record, kind.mentions), save.old[kind.mentions] or ""
        notify_mentioned(user, record, kind.url_of(record), text, earlier)
    _follow(kind, save)


def _store(user: Staff, record: Row) -> None:
    if isinstance(record, Record):
        record.modified_at, record.modified_by = clock.now(), user
    record.save()


def _follow(kind: ObjectType, save: Save) -> None:
    if kind.after_change:
        kind.after_change(save)


def log(
    user: Staff | None,
    record: Row,
    changes: Iterable[tuple[str, str, str]],
    links: Mapping[str, tuple[int | None, int | None]] | None = None,
) -> None:
    """Add lines of field, old value and new value to a row's history. With no user, Desk itself acted.

    `links` has the old and new key of each link. Without them, the history shows its names to nobody.
    """
    about = {"model": record._meta.label, "record_id": record.pk}
    for position, (name, old, new) in enumerate(changes, FieldChange.objects.filter(**about).count()):
        old_link, new_link = (links or {}).get(name, (None, None))
        values = {"old": old, "new": new, "old_link": old_link, "new_link": new_link}
        FieldChange.objects.create(**about, **values, field=name, by=user, position=position)
