"""Tools for leads, cases and their queues."""

from datetime import date
from decimal import Decimal
from typing import Annotated, Literal

from django.core.exceptions import ValidationError

from apps.crm import cases, leads, routing
from apps.crm.models import Account, CannedText, Case, Contact, Lead
from apps.crm.models.cases import HANDLERS
from apps.workplace import access
from apps.workplace.api.tools import Result, tool
from apps.workplace.api.values import shown
from apps.workplace.models import Queue, Staff
from apps.workplace.rights import SUPPORT

WORKERS = Lead.rights.edit | HANDLERS


@tool("GET", "queues", roles=WORKERS)
def list_queues(user: Staff) -> Result:
    """The queues of leads and cases, with their members. To put a record in one, set its `queue`."""
    queues = access.visible(user, Queue).prefetch_related("members__staff")
    return {
        "queues": [
            {
                "id": each.pk,
                "name": each.name,
                "holds": each.holds,
                "members": sorted((seat.staff for seat in each.members.all()), key=str),
            }
            for each in queues
        ]
    }


@tool("POST", "queues/{object}/{id}", roles=WORKERS)
def assign(
    user: Staff, object: Literal["leads", "cases"], id: int, how: Literal["accept", "by_rules"]
) -> Result:
    """Accept a lead or a case from one of your queues, or send it through the assignment rules."""
    act = routing.accept if how == "accept" else routing.reassign_by_rules
    if object == "leads":
        return shown(user, act(user, access.fetch(user, Lead, id)))
    return shown(user, act(user, access.fetch(user, Case, id)))


@tool("POST", "leads/{lead}/convert", roles=Lead.rights.edit)
def convert_lead(
    user: Staff,
    lead: Lead,
    account: Annotated[Account | None, "An existing account. Otherwise one is made."] = None,
    account_name: Annotated[str, "For a new account, if not the lead's company."] = "",
    contact: Annotated[Contact | None, "An existing contact. Otherwise one is made."] = None,
    deal_name: Annotated[str, "Give this and close_date to make a deal too."] = "",
    close_date: date | None = None,
    amount: Decimal | None = None,
    owner: Annotated[Staff | None, "Of the new records, if not the lead's owner."] = None,
) -> Result:
    """Convert a lead. Its activity goes to the contact, and it becomes read-only. This can't be undone."""
    if not deal_name and (close_date or amount is not None):
        raise ValidationError({"deal_name": "Name the deal, or leave out its date and amount."})
    lead = leads.convert(
        user,
        lead,
        account=account,
        account_name=account_name,
        contact=contact,
        deal_name=deal_name,
        close_date=close_date,
        amount=amount,
        owner=owner,
    )
    return {"account": lead.account, "contact": lead.contact, "deal": lead.deal}


@tool("GET", "cases/{case}/conversation")
def read_case_conversation(user: Staff, case: Case) -> Result:
    """A case's internal notes and its mail, the newest first."""
    posts = []
    for at, _, note, message in cases.conversation(case):
        if note:
            posts.append({"at": at, "kind": "internal note", "by": note.author, "text": note.body})
        elif message:
            mail = {
                "id": message.pk,
                "from": message.sender_address,
                "to": [each.address for each in message.addressed("to", "cc")],
            }
            posts.append({"at": at, "kind": "mail", **mail, "by": message.author, "text": message.body_text})
    return {"posts": posts}


@tool("POST", "cases/{case}/notes")
def add_case_note(user: Staff, case: Case, body: str) -> Result:
    """Add an internal note, which only colleagues see. Escalate, close or reopen with update_record."""
    return {"id": cases.add_note(user, case, body=body).pk}


@tool("POST", "cases/{case}/reply", roles=SUPPORT)
def reply_to_case(
    user: Staff,
    case: Case,
    text: str = "",
    canned: Annotated[CannedText | None, "A canned text, which is filled in and follows `text`."] = None,
    to: Annotated[list[str] | None, "Addresses, if not the case's customer."] = None,
    cc: list[str] | None = None,
    status: Annotated[Literal["working", "waiting"] | None, "The case's status afterwards."] = None,
) -> Result:
    """Mail the customer from the support mailbox. It can't be taken back."""
    text = cases.with_canned_text(user, case, text, canned) if canned else text
    message = cases.reply(user, case, text=text, to=to, cc=cc or (), status=status or "")
    return {
        "id": message.pk,
        "to": [each.address for each in message.addressed("to", "cc")],
        "text": message.body_text,
    }
