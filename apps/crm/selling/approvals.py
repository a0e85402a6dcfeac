"""Asking for approval, and answering. The same services serve quotes and refunds."""

from decimal import Decimal

from django.core.exceptions import ValidationError
from django.db.models import QuerySet, Sum

from apps.crm.models import Approval, ApprovalRule, Decision, Quote, Refund
from apps.crm.models.approvals import MAX_COMMENT, Approvable
from apps.workplace import access, formats
from apps.workplace.models import Staff
from apps.workplace.notifications import notify
from apps.workplace.objects.services import automate
from apps.workplace.rights import ADMIN, FINANCE, MANAGERS, Roles
from apps.workplace.transactions import derived, service

Action = Decision.Action
APPROVERS = MANAGERS | FINANCE | ADMIN
_LEADS_TO: dict[type[Approvable], dict[str, str]] = {
    Quote: {
        Action.APPROVED: Quote.Status.APPROVED,
        Action.REJECTED: Quote.Status.REJECTED,
        Action.RECALLED: Quote.Status.DRAFT,
    },
    Refund: {
        Action.APPROVED: Refund.Status.ISSUED,
        Action.REJECTED: Refund.Status.REJECTED,
        Action.RECALLED: Refund.Status.RECALLED,
    },
}


def standing_beside(refund: Refund) -> QuerySet[Refund]:
    """The invoice's other refunds and credit notes that are issued, or may yet be."""
    standing = (Refund.Status.ISSUED, Refund.Status.IN_REVIEW)
    return Refund.objects.filter(invoice=refund.invoice_id, status__in=standing).exclude(pk=refund.pk)


def rule_for(record: Approvable) -> ApprovalRule | None:
    """The rule that holds a record up. Refunds add up, so that several small ones can't pass for less."""
    if isinstance(record, Quote):
        measure, value = ApprovalRule.Measure.DISCOUNT, record.total_discount
    else:
        earlier = standing_beside(record).aggregate(sum=Sum("amount", default=Decimal(0)))["sum"]
        measure, value = ApprovalRule.Measure.REFUNDED, earlier + record.amount
    rules = ApprovalRule.objects.filter(active=True, measure=measure, above__lt=value)
    return rules.order_by("-above", "id").first()


def subject_of(record: Approvable) -> str:
    if isinstance(record, Quote):
        return f"{record}: {formats.number(record.total_discount)}% off for {record.account}"[:200]
    amount = formats.money(record.amount, record.currency)
    return f"{record}: {amount} {record.get_type_display().lower()} for {record.invoice.account}"[:200]


def _owner(record: Approvable) -> Staff:
    return record.deal.owner if isinstance(record, Quote) else record.owner


def deciders_of(model: type[Approvable]) -> Roles:
    return APPROVERS & (Quote.rights.read if model is Quote else Refund.rights.create)


def _eligible(record: Approvable, requester: Staff | None) -> list[Staff]:
    people = Staff.objects.filter(active=True, role__in=deciders_of(type(record)))
    return [each for each in people if each not in (requester, _owner(record))]


def approver_for(record: Approvable, rule: ApprovalRule, requester: Staff) -> Staff:
    """Whom the rule names. If they asked or have left, the next manager up, and failing that Finance."""
    if rule.route == ApprovalRule.Route.REFUSE:
        raise ValidationError(f"Nobody can approve this, under the rule “{rule}”.")
    eligible, passed = _eligible(record, requester), set()
    person = rule.approver if rule.route == ApprovalRule.Route.PERSON else _owner(record).manager
    while person and person not in eligible and person not in passed:
        passed.add(person)
        person = person.manager
    if person and person in eligible:
        return person
    for roles in (FINANCE, ADMIN):
        if standing_in := [each for each in eligible if each.role in roles]:
            return min(standing_in, key=lambda each: each.manager_id is not None)
    raise ValidationError("There is nobody who could approve this. Ask Operations to check the rules.")


@service
def open_request(user: Staff, record: Approvable, rule: ApprovalRule, comment: str) -> Approval:
    """For the services that have checked the user's right to the record."""
    approval = Approval.objects.create(
        subject=subject_of(record),
        owner=approver_for(record, rule, user),
        created_by=user,
        modified_by=user,
        comment=_checked(comment),
        position=record.approvals.count(),
        **{record._meta.model_name or "": record},
    )
    notify(approval.owner, f"{user} asks you to approve {approval}.", record.get_absolute_url())
    return approval


def pending_on(record: Approvable) -> Approval | None:
    waiting = record.status == Quote.Status.IN_REVIEW
    return record.approvals.filter(status=Approval.Status.PENDING).first() if waiting else None


def may_take(user: Staff, approval: Approval, action: str) -> bool:
    """The approver decides, and their managers reassign. The asker or owner recalls. Admins do both."""
    match action:
        case Action.REASSIGNED:
            above = approval.owner_id in user.team_ids and user != approval.created_by
            return above or user.role in ADMIN
        case Action.RECALLED:
            return user == approval.created_by or user == _owner(approval.record) or user.role in ADMIN
    return user.pk == approval.owner_id


def require(user: Staff, approval: Approval, action: Action) -> None:
    if not may_take(user, approval, action):
        raise access.Denied(f"This request can't be {action.value} by you.")


@service
def approve(user: Staff, approval: Approval, *, comment: str = "") -> Approval:
    """Approve a request that is waiting for you. A refund is issued at once."""
    return _close(user, approval, Action.APPROVED, comment)


@service
def reject(user: Staff, approval: Approval, *, comment: str = "") -> Approval:
    """Reject a request that is waiting for you."""
    return _close(user, approval, Action.REJECTED, comment)


@service
def recall(user: Staff, approval: Approval, *, comment: str = "") -> Approval:
    """Take back your own request. A quote becomes a draft again."""
    return _close(user, approval, Action.RECALLED, comment)


@service
def reassign(user: Staff, approval: Approval, *, to: Staff, comment: str = "") -> Approval:
    """Pass a waiting request to another approver."""
    current = _waiting(user, approval, Action.REASSIGNED)
    if to == current.owner:
        raise ValidationError({"to": f"This is already waiting for {to}."})
    if to not in _eligible(current.record, current.created_by):
        raise ValidationError({"to": f"{to} can't decide this. Choose a manager who didn't ask for it."})
    _keep(user, current, Action.REASSIGNED, comment, to)
    with derived():
        return automate(user, current, owner=to)


@service
def void(user: Staff, quote: Quote) -> None:
    """For the service that reopens a quote, which leaves the row that is judged."""
    with derived():
        for approval in quote.approvals.filter(status=Approval.Status.APPROVED):
            _keep(user, approval, Action.VOIDED, "")
            automate(user, approval, status=Approval.Status.VOIDED)


def _close(user: Staff, approval: Approval, action: Action, comment: str) -> Approval:
    current = _waiting(user, approval, action)
    record = current.record
    _keep(user, current, action, comment)
    with derived():
        automate(user, current, status=action.value)
        automate(user, record, status=_LEADS_TO[type(record)][action])
    if told := current.owner if action == Action.RECALLED else current.created_by:
        notify(told, f"{user} {action.value} {current}. {comment}".strip(), record.get_absolute_url())
    return current


def _waiting(user: Staff, approval: Approval, action: Action) -> Approval:
    current = access.fetch(user, Approval, approval.pk)
    require(user, current, action)
    if current.status != Approval.Status.PENDING:
        raise ValidationError(f"This request has already been {current.status}.")
    return current


def _keep(user: Staff, approval: Approval, action: Action, comment: str, to: Staff | None = None) -> None:
    Decision.objects.create(
        approval=approval,
        quote=approval.quote,
        action=action,
        by=user,
        to=to,
        comment=_checked(comment),
        position=approval.decisions.count(),
    )


def _checked(comment: str) -> str:
    if len(comment) > MAX_COMMENT:
        raise ValidationError({"comment": f"Use at most {MAX_COMMENT:,} characters."})
    return comment.strip()
