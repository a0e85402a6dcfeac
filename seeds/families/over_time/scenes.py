"""What these families' scenes have in common."""

from datetime import date, datetime, time
from typing import Any

from apps.crm.models import Contact, ContactRole, Deal, Stage
from apps.workplace.models import Staff
from seeds.factories.crm import AccountFactory, ContactFactory, DealFactory

RETRIES = 3
"""How many mails an agent may need to make itself understood."""


def customer(rep: Staff, **values: Any) -> Contact:
    """A contact at a new account of the rep's, who keeps the rep's hours."""
    account = AccountFactory.create(owner=rep, type="customer", **values)
    contact: Contact = ContactFactory.create(account=account, zone=rep.zone)
    return contact


def deal_with(contact: Contact, **values: Any) -> Deal:
    deal: Deal = DealFactory.create(
        **{"account": contact.account, "stage": Stage.NEGOTIATION, "currency": "USD"} | values
    )
    ContactRole.objects.create(deal=deal, contact=contact, role="decision_maker", primary=True)
    return deal


def spoken(deal: Deal) -> str:
    """A deal's name without its account's."""
    return deal.name.partition(" ")[2]


def at(person: Staff, day: date, hour: int, minute: int = 0) -> datetime:
    return datetime.combine(day, time(hour, minute), person.tzinfo)
