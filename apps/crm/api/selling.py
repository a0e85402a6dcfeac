"""Tools for quotes, approvals and campaigns. Lines, invoices and refunds are ordinary records."""

from typing import Annotated, Any, Literal

from django.core.exceptions import ValidationError

from apps.crm.models import Approval, Campaign, CampaignMember, Contact, Lead, Quote
from apps.crm.objects.quotes import QUOTES
from apps.crm.selling import approvals, campaigns, quotes
from apps.workplace.api.tools import Result, tool
from apps.workplace.api.values import read_values, shown
from apps.workplace.models import Staff
from apps.workplace.objects.services import create_record
from apps.workplace.rights import ADMIN, SALES

SELLERS = SALES | ADMIN


@tool("POST", "quotes", roles=SELLERS)
def create_quote(
    user: Staff,
    values: Annotated[dict[str, Any], "The quote's fields. A new one needs deal, name and expires."],
    clone: Annotated[Quote | None, "A quote whose deal, terms and lines to start from."] = None,
) -> Result:
    """Draft a quote, with its deal's line items. Add or change lines as quote-lines records."""
    read = read_values(user, QUOTES, values)
    return shown(
        user, quotes.clone_quote(user, clone, **read) if clone else create_record(user, Quote, **read)
    )


@tool("POST", "quotes/{quote}/advance", roles=SELLERS)
def advance_quote(
    user: Staff,
    quote: Quote,
    action: Literal["submit", "accepted", "declined", "sent", "sync"],
    comment: str = "",
) -> Result:
    """`submit` asks for approval, with a comment. `accepted` or `declined` records the customer's answer,
    and `sent` takes that back. `sync` replaces the deal's line items with the quote's."""
    if action == "submit":
        return shown(user, quotes.submit_quote(user, quote, comment=comment))
    if action == "sync":
        return shown(user, quotes.sync_quote(user, quote))
    return shown(user, quotes.answer_quote(user, quote, status=action))


@tool("POST", "quotes/{quote}/send", roles=SELLERS)
def send_quote(
    user: Staff, quote: Quote, to: list[str], subject: str, text: str, cc: list[str] | None = None
) -> Result:
    """Mail a quote as an attachment. One that needs approval must have it."""
    return {"message": quotes.send_quote(user, quote, to=to, cc=cc or (), subject=subject, text=text)}


@tool("POST", "approvals/{approval}/answer")
def answer_approval(
    user: Staff,
    approval: Approval,
    action: Literal["approve", "reject", "reassign", "recall"],
    comment: str = "",
    to: Annotated[Staff | None, "The new approver, for reassign."] = None,
) -> Result:
    """Decide or pass on a pending request for a quote or a refund, or recall your own."""
    if (action == "reassign") != (to is not None):
        raise ValidationError({"to": "Give this when you reassign, and only then."})
    if to:
        return shown(user, approvals.reassign(user, approval, to=to, comment=comment))
    answer = {"approve": approvals.approve, "reject": approvals.reject, "recall": approvals.recall}[action]
    return shown(user, answer(user, approval, comment=comment))


@tool("GET", "approvals/{approval}/history")
def get_approval_history(user: Staff, approval: Approval) -> Result:
    """Who decided or passed on a request, and their comments, newest first."""
    decisions = approval.decisions.select_related("by", "to")
    fields = ("action", "by", "to", "at", "comment")
    return {"decisions": [{name: getattr(each, name) for name in fields} for each in decisions]}


@tool("POST", "campaigns/{campaign}/members", roles=SELLERS)
def add_campaign_members(
    user: Staff,
    campaign: Campaign,
    contacts: list[Contact] | None = None,
    leads: list[Lead] | None = None,
    status: str = CampaignMember.Status.PLANNED.value,
    overwrite: Annotated[bool, "Also give the status to those who are members already."] = False,
) -> Result:
    """Add contacts and leads to a campaign."""
    people: list[Contact | Lead] = [*(contacts or ()), *(leads or ())]
    return {"added": campaigns.add_members(user, campaign, people=people, status=status, overwrite=overwrite)}
