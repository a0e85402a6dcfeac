"""Cases with a conversation."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from apps.crm.cases import TAG, support_mailbox
from apps.crm.models import Case, Contact
from apps.inbox.models import Message
from apps.workplace.models import Staff
from deskgym.spec import Allowed, Check
from seeds.authoring import Changed, MayChange, MayCreate, Sent, World
from seeds.dice import dice, pick
from seeds.factories.cases import CaseFactory, customer_writes
from seeds.factories.crm import products
from seeds.factories.inbox import MessageFactory, framed, worded
from seeds.families.props.people import client, person

FAULTS = {
    "Statement won't download": "The monthly statement for {product} [won't download|stops halfway].",
    "Confirmations not arriving": "We [no longer get|have stopped getting] confirmations for {product}.",
    "Wrong site on our orders": "Our orders for {product} show [the wrong site|a site that we closed].",
    "Portal signs us out": "The customer portal signs us out [every few minutes|as soon as we open a page].",
    "History is missing": "Last month's history for {product} [is missing|has vanished] from the portal.",
    "Totals don't add up": "The totals in our {product} summary [don't add up|differ from the lines].",
    "Notices come twice": "Each notice about {product} reaches us [twice|two or three times].",
    "Can't add a colleague": "Adding a colleague to the portal [fails|ends in a blank page].",
}


def open_case(agent: Staff, contact: Contact, subject: str, says: str, at: datetime, **values: Any) -> Case:
    """One that came by mail."""
    report = worded(says, {"product": pick(products())})
    usual = {"status": "working", "type": "problem", "priority": "normal", "origin": "email"}
    case: Case = CaseFactory.create(
        owner=agent, contact=contact, subject=subject, description=report, created_at=at, **usual | values
    )
    customer_writes(case, report, at=at)
    return case


def faults(count: int) -> list[tuple[str, str]]:
    """Subjects, each with its report."""
    return dice().sample(list(FAULTS.items()), count)


def caller(**values: Any) -> Contact:
    """At a new account whose tier raises no priority."""
    return person(client(tier=pick(["standard", "silver", "gold"])), **values)


def last_mail(case: Case) -> Message:
    return list(case.mail.all())[-1].message


def they_write(case: Case, says: str, at: datetime) -> None:
    customer_writes(case, worded(says, {}), at=at, parent=last_mail(case))


def we_write(case: Case, says: str, at: datetime) -> None:
    assert case.contact
    assert case.owner
    MessageFactory.create(
        sender=support_mailbox(),
        to=case.contact,
        subject=f"Re: {case.subject} {TAG.format(case.number)}",
        parent=last_mail(case),
        text=framed(worded(says, {}), to=case.contact.first_name, me=case.owner.first_name).strip(),
        at=at,
    )


def clear_desk(world: World, agent: Staff) -> None:
    """Someone else takes the open cases that the background gave this agent."""
    other = world.someone(agent.role, besides=[agent])
    Case.objects.filter(owner=agent).exclude(status=Case.Status.CLOSED).update(owner=other)


def Closed(name: str, case: Case, resolution: str) -> Check:
    return Changed(name, case, status="closed", resolution=resolution, free=["resolution_notes"])


def Answered(name: str, case: Case, **facts: Any) -> Check:
    return Sent(name, to=[case.contact], replying_to=last_mail(case), sent_as=support_mailbox(), **facts)


def noting(cases: Sequence[Case]) -> list[Allowed]:
    """Each case may get internal notes, and go from one open status to another."""
    statuses = [MayChange(case, "status", status__in=["working", "waiting"]) for case in cases]
    return [MayCreate("crm.CaseNote", limit=2 * len(cases), case__in=list(cases)), *statuses]
