"""Who gets a lead or a case: queues, and the assignment rules."""

from collections.abc import Sequence
from typing import Any, TypeVar

from django.core.exceptions import ValidationError
from django.db.models import Q, QuerySet
from django.db.models.functions import Lower

from apps.crm.models import Account, Case, CaseRule, Contact, Lead, LeadRule
from apps.workplace import access
from apps.workplace.models import Queue, Staff
from apps.workplace.objects.bulk import check_size
from apps.workplace.objects.declaration import Save
from apps.workplace.objects.services import automate, update_record
from apps.workplace.transactions import service

_Routed = TypeVar("_Routed", Lead, Case)
Place = tuple[Staff | None, Queue | None]
HOLDS: dict[str, type[Lead] | type[Case]] = {"leads": Lead, "cases": Case}


def can_work(staff: Staff, model: type[Lead] | type[Case]) -> bool:
    return staff.active and access.may(staff, "edit", model)


def accounts_like(lead: Lead) -> QuerySet[Account]:
    """Accounts with the lead's company name, its mail domain as their site, or its address."""
    same = Q(name__iexact=lead.company.strip())
    if lead.email:
        domain = lead.email.rpartition("@")[2].lower()
        same |= Q(site__in=[domain, f"www.{domain}"])
        same |= Q(pk__in=Contact.objects.filter(email__iexact=lead.email).values("account"))
    return Account.objects.alias(site=Lower("website")).filter(same).select_related("owner")


def by_rules(record: Lead | Case) -> Place | None:
    """Where the first rule that fits sends a record. A rule for someone who has left is passed over."""
    model = LeadRule if isinstance(record, Lead) else CaseRule
    for rule in model.objects.filter(active=True).select_related("assignee", "queue"):
        owner = rule.assignee
        if isinstance(rule, LeadRule) and isinstance(record, Lead):
            fits = _fits_lead(rule, record)
            if fits and rule.to_account_owner:
                account = accounts_like(record).first()
                owner = account.owner if account else None
        else:
            fits = isinstance(rule, CaseRule) and isinstance(record, Case) and _fits_case(rule, record)
        if fits and (rule.queue or (owner and can_work(owner, type(record)))):
            return owner, rule.queue
    return None


def settle(save: Save) -> None:
    """Leave a record with an owner or a queue, never both. One with neither goes by the rules."""
    record, user, model = save.record, save.user, type(save.record)
    if save.verb == "edit" and not save.old.keys() & {"owner", "queue"}:
        return
    if save.verb == "create" and record.owner == user and not can_work(user, model):
        record.owner = None
    if record.owner and record.queue:
        # A new record's owner is its maker by default, which is no choice against the queue.
        chose_owner = record.owner != user if save.verb == "create" else "owner" in save.old
        if chose_owner and "queue" in save.old:
            raise ValidationError({"queue": "Choose an owner or a queue, not both."})
        record.owner, record.queue = (record.owner, None) if chose_owner else (None, record.queue)
    if record.owner and not can_work(record.owner, model):
        raise ValidationError({"owner": f"{record.owner} can't work on {model._meta.verbose_name_plural}."})
    if not (record.owner or record.queue):
        record.owner, record.queue = by_rules(record) or fallback(model, user)


def fallback(model: type[Lead] | type[Case], user: Staff | None = None) -> Place:
    if user and can_work(user, model):
        return user, None
    return None, Queue.objects.filter(holds=model._meta.verbose_name_plural).first()


def may_accept(user: Staff, record: Lead | Case) -> bool:
    return record.queue_id is not None and user.memberships.filter(queue=record.queue_id).exists()


@service
def accept(user: Staff, record: _Routed, /) -> _Routed:
    """Take a record out of one of the user's queues."""
    current = access.fetch(user, type(record), record.pk)
    if current.queue is None:
        raise ValidationError(f"{current} is not in a queue. It is with {current.owner or 'nobody'}.")
    if not may_accept(user, current):
        raise access.Denied(f"Only members of {current.queue} can accept from it.")
    return update_record(user, current, owner=user)


@service
def accept_all(user: Staff, records: Sequence[Any], /) -> None:
    """All of them, or none."""
    check_size(records)
    for record in records:
        accept(user, record)


@service
def reassign_by_rules(user: Staff, record: _Routed, /) -> _Routed:
    current = update_record(user, record)
    place = by_rules(current)
    if place is None:
        raise ValidationError(f"No assignment rule fits {current}.")
    return automate(user, current, owner=place[0], queue=place[1])


def _fits_lead(rule: LeadRule, lead: Lead) -> bool:
    size, least, most = lead.headcount, rule.min_headcount, rule.max_headcount
    return (
        (least is None or (size is not None and size >= least))
        and (most is None or (size is not None and size <= most))
        and rule.source in ("", lead.source)
        and rule.industry in ("", lead.industry)
        and rule.country.casefold() in ("", lead.country.casefold())
    )


def _fits_case(rule: CaseRule, case: Case) -> bool:
    return (
        rule.priority in ("", case.priority)
        and rule.type in ("", case.type)
        and rule.origin in ("", case.origin)
        and rule.tier in ("", case.account.tier if case.account else "")
        and rule.words.casefold() in case.subject.casefold()
    )
