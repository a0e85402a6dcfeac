"""Merging accounts, contacts or leads."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.core.exceptions import ValidationError

from apps.calendar.models import Event
from apps.crm.leads import PREFERENCES
from apps.crm.models import CampaignMember, Contact, ContactRole, Lead
from apps.inbox.models import LoggedMail
from apps.workplace import access
from apps.workplace.models import Merge, Row, Staff
from apps.workplace.objects import validation
from apps.workplace.objects.attributes import Attribute
from apps.workplace.objects.declaration import OBJECTS, ObjectType, declared
from apps.workplace.objects.services import automate, delete_record, log, update_record
from apps.workplace.transactions import derived, service

MAX_MERGED = 3


def mergeable() -> list[ObjectType]:
    return [kind for kind in OBJECTS.values() if kind.alike]


def choosable(user: Staff, kind: ObjectType) -> list[Attribute]:
    """A queue goes with the owner, and an opt-out is never lost."""
    return [each for each in kind.settable(user) if each.name not in (*PREFERENCES, "queue")]


def check(user: Staff, records: Sequence[Row]) -> None:
    if not 2 <= len({each.pk for each in records}) == len(records) <= MAX_MERGED:
        raise ValidationError(f"Choose 2 or {MAX_MERGED} different records to merge.")
    kind = declared(records[0])
    if not kind.alike or any(type(each) is not kind.model for each in records):
        raise ValidationError("Only accounts, contacts or leads can be merged, each with their own kind.")
    for each in records:
        access.require(user, "read", each)
        if reason := kind.lock_on(each):
            raise ValidationError(f"{each}: {reason}")


@service
def merge(user: Staff, survivor: Row, losers: Sequence[Row], /, *, take: Mapping[str, Row]) -> Row:
    """The survivor keeps its values, except the fields of `take`, which come from the record given."""
    check(user, [survivor, *losers])
    kind = declared(survivor)
    for loser in losers:
        access.require(user, "delete", loser)
    survivor = update_record(user, survivor, **_taken(user, survivor, losers, take))
    about = {"model": kind.model._meta.label, "survivor_id": survivor.pk, "staff": user}
    for loser in losers:
        with derived():
            _drop_doubles(survivor, loser)
            _move_related(survivor, loser)
            survivor.refresh_from_db()
            automate(user, survivor, **{name: True for name in PREFERENCES if getattr(loser, name, False)})
        delete_record(user, loser)
        Merge.objects.create(**about, loser_id=loser.pk)
        log(user, survivor, [("merged", str(loser), str(survivor))])
    for each in kind.attributes.values():
        if each.kind == "link" and each.target is kind.model and validation.loops(survivor, each.name):
            raise ValidationError({each.name: f"That would put {survivor} under itself. Choose another."})
    return survivor


def _taken(user: Staff, survivor: Row, losers: Sequence[Row], take: Mapping[str, Row]) -> dict[str, Any]:
    merged, values = (survivor, *losers), {}
    names = [each.name for each in choosable(user, declared(survivor))]
    for name, source in take.items():
        if name not in names or source not in merged:
            raise ValidationError(f"“{name[:60]}” can't be taken from that record.")
        if source == survivor:
            continue
        for each in (name, "queue") if name == "owner" and isinstance(source, Lead) else (name,):
            values[each] = None if (value := getattr(source, each)) in merged else value
    return values


def _drop_doubles(survivor: Row, loser: Row) -> None:
    """A person has one role in a deal, and one place in a campaign."""
    if isinstance(loser, Contact):
        for role in ContactRole.objects.filter(contact=loser, deal__contact_roles__contact=survivor.pk):
            role.delete()
            if role.primary:
                ContactRole.objects.filter(deal=role.deal_id, contact=survivor.pk).update(primary=True)
    if isinstance(loser, Contact | Lead) and isinstance(survivor, Contact | Lead):
        for member in loser.campaigns.all():
            if kept := survivor.campaigns.filter(campaign=member.campaign_id).first():
                member.delete()
                kept.status = max(kept.status, member.status, key=CampaignMember.Status.values.index)
                kept.save()


def _move_related(survivor: Row, loser: Row) -> None:
    for relation in loser._meta.get_fields(include_hidden=True):
        if relation.one_to_many:
            link: Any = relation.remote_field
            rows = link.model._base_manager.filter(**{link.name: loser})
            rows.filter(pk=survivor.pk).update(**{link.name: None})
            rows.update(**{link.name: survivor})
    Event.objects.filter(record_id=loser.pk).update(record_id=survivor.pk)
    logged = LoggedMail.objects.filter(record_id=loser.pk)
    logged.filter(message__logs__record_id=survivor.pk).delete()
    logged.update(record_id=survivor.pk)
