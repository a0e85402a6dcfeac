"""Approvers decide the persona's requests: by their script, or else as the wiki tells them to."""

import re
from decimal import Decimal

from apps.crm.models import Approval, Quote
from apps.crm.selling import approvals
from apps.policies.models import Policy
from apps.simulation import hours
from apps.workplace import access, clock, formats
from apps.workplace.models import Staff, Timer

DECIDE = "simulation.decide"
POLICY = "approving-requests"
_SMALLEST_ORDER = re.compile(r"worth at least \D{0,3}(\d[\d,]*)")


def take_up(persona: Staff) -> None:
    taken = Timer.objects.filter(kind=DECIDE).values("subject")
    waiting = Approval.objects.filter(status=Approval.Status.PENDING, created_by=persona, owner__active=True)
    for approval in waiting.exclude(owner=persona).exclude(pk__in=taken):
        clock.set_timer(DECIDE, approval.pk, hours.gets_to_it(approval.owner))


@clock.on_timer(DECIDE)
def _decide(pk: int) -> None:
    approval = Approval.objects.filter(pk=pk, status=Approval.Status.PENDING).first()
    if approval is None or not access.may(approval.owner, "read", approval):
        return
    if objection := _objection(approval):
        approvals.reject(approval.owner, approval, comment=objection)
    else:
        approvals.approve(approval.owner, approval)


def _objection(approval: Approval) -> str:
    record, character = approval.record, hours.character_at(approval.owner.email)
    if character and character.allows is not None:
        asked = record.total_discount if isinstance(record, Quote) else record.amount
        return (character.objection or "That is too much.") if asked > character.allows else ""
    # The page is the only place that holds this number, and a task may have drawn it again.
    body = Policy.objects.filter(slug=POLICY).values_list("body", flat=True).first()
    found = _SMALLEST_ORDER.search(body or "")
    if not (found and isinstance(record, Quote)):
        return ""
    smallest = Decimal(found[1].replace(",", ""))
    at_list = sum(line.list_price * line.quantity for line in record.lines.all())
    too_small = f"This discount needs an order of {formats.money(smallest)} or more at list price."
    return too_small if at_list < smallest else ""
