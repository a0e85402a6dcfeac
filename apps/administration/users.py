"""Adding, changing and deactivating users."""

from collections.abc import Mapping
from typing import Any
from zoneinfo import available_timezones

from django.core.exceptions import ValidationError
from django.db.models import Q, QuerySet

from apps.administration.pages import require_admin
from apps.administration.queues import set_members
from apps.crm.models import (
    Account,
    Approval,
    Call,
    Campaign,
    Contact,
    Contract,
    Deal,
    File,
    Invoice,
    Note,
    PriceBook,
    Product,
    Quote,
    Refund,
    Todo,
)
from apps.crm.models.deals import CLOSED
from apps.crm.routing import HOLDS, can_work
from apps.crm.selling import approvals
from apps.crm.service_panels import STILL_OPEN
from apps.inbox.directory import home_domain
from apps.inbox.models import Mailbox
from apps.workplace import access
from apps.workplace.models import Queue, Record, Staff
from apps.workplace.objects.declaration import ObjectType, declared
from apps.workplace.objects.services import automate, create_record, update_record
from apps.workplace.transactions import service

IN_HAND: dict[Any, Q] = {
    Account: Q(),
    Contact: Q(),
    **STILL_OPEN,
    Deal: ~Q(stage__in=CLOSED),
    Quote: ~Q(status__in=(Quote.Status.ACCEPTED, Quote.Status.DECLINED)) & ~Q(deal__stage__in=CLOSED),
    Approval: Q(status=Approval.Status.PENDING),
    Contract: Q(status__in=(Contract.Status.DRAFT, Contract.Status.ACTIVE)),
    Invoice: Q(balance__gt=0),
    Campaign: Q(status__in=(Campaign.Status.PLANNED, Campaign.Status.IN_PROGRESS)),
    Todo: Q(status=Todo.Status.OPEN),
}
"""What a leaver hands over. Finished work stays to its owner's credit."""

KEPT = (Call, Note, File, Refund, Product, PriceBook)
"""What never changes hands: a record of what happened, or what a whole role looks after."""


@service
def add_user(user: Staff, /, **values: Any) -> Staff:
    require_admin(user)
    return _checked(create_record(user, Staff, **_tidied(None, values)), values)


@service
def update_user(
    user: Staff, staff: Staff, /, *, seen: Mapping[str, str] | None = None, **values: Any
) -> Staff:
    require_admin(user)
    if staff == user and values.get("role", user.role) != user.role:
        raise ValidationError({"role": "You can't change your own role. Ask another admin."})
    before = Staff.objects.get(pk=staff.pk)
    saved = _checked(update_record(user, staff, seen=seen, **_tidied(staff, values)), values)
    if saved.role != before.role:
        for kind, records in holdings(saved):
            if not _can_own(saved, kind):
                cause = f"{saved} owns {kind.plural} ({records.count()}) that this role can't work on."
                raise ValidationError({"role": f"{cause} Reassign them first."})
        _leave_queues(user, saved, [key for key, model in HOLDS.items() if not can_work(saved, model)])
    return saved


def holdings(staff: Staff) -> list[tuple[ObjectType, QuerySet[Any]]]:
    owned = [(declared(model), model.objects.filter(test, owner=staff)) for model, test in IN_HAND.items()]
    return [(kind, records) for kind, records in owned if records.exists()]


@service
def deactivate(user: Staff, staff: Staff, /, *, successor: Staff | None = None) -> Staff:
    """Their holdings go to `successor`, their reports to their manager, and they leave their queues."""
    require_admin(user)
    if staff == user:
        raise ValidationError("You can't deactivate yourself. Ask another admin.")
    staff = update_record(user, staff, active=False)
    for kind, records in holdings(staff):
        if successor is None or successor == staff or not successor.active:
            raise ValidationError({"successor": f"Choose an active colleague to take over from {staff}."})
        if not _can_own(successor, kind):
            raise ValidationError({"successor": f"{successor} can't work on {kind.plural}."})
        for record in records:
            _hand_over(user, record, successor)
    for report in staff.reports.filter(active=True):
        automate(user, report, manager=staff.manager)
    _leave_queues(user, staff, list(HOLDS))
    return staff


@service
def reactivate(user: Staff, staff: Staff, /) -> Staff:
    require_admin(user)
    return update_record(user, staff, active=True)


def _hand_over(user: Staff, record: Record, successor: Staff) -> None:
    try:
        if isinstance(record, Approval):
            approvals.reassign(user, record, to=successor)
        else:
            automate(user, record, owner=successor)
    except ValidationError as error:
        cause = f"The {record._meta.verbose_name} “{record}” can't be handed over. {' '.join(error.messages)}"
        raise ValidationError({"successor": cause}) from None


def _can_own(staff: Staff, kind: ObjectType) -> bool:
    return access.may(staff, "edit" if kind.model in HOLDS.values() else "read", kind.model)


def _leave_queues(user: Staff, staff: Staff, holding: list[str]) -> None:
    for queue in Queue.objects.filter(members__staff=staff, holds__in=holding):
        set_members(user, queue, members=[each.staff for each in queue.members.exclude(staff=staff)])


def _tidied(staff: Staff | None, values: dict[str, Any]) -> dict[str, Any]:
    if "active" in values:
        raise ValidationError("Deactivate or reactivate a user in place of setting “active”.")
    if "zone" in values and values["zone"] not in available_timezones():
        raise ValidationError({"zone": "Choose a time zone such as America/Chicago."})
    if "email" not in values:
        return values
    email = values["email"].lower()
    if not email.endswith(f"@{home_domain()}"):
        raise ValidationError({"email": f"A user's address must be at {home_domain()}."})
    if Mailbox.objects.filter(team_address=email).exists():
        raise ValidationError({"email": "A shared mailbox has this address."})
    return {**values, "email": email}


def _checked(staff: Staff, changed: Mapping[str, Any]) -> Staff:
    if changed.keys() & {"day_starts", "day_ends"} and staff.day_ends <= staff.day_starts:
        raise ValidationError({"day_ends": "The working day must end after it starts."})
    return staff
