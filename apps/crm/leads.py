"""Converting a lead."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from decimal import Decimal
from typing import Any

from django.core.exceptions import ValidationError

from apps.calendar.models import Event
from apps.crm.models import Account, Call, Contact, ContactRole, Deal, File, Lead, Note, Todo
from apps.inbox.models import LoggedMail
from apps.workplace import access, clock
from apps.workplace.models import Staff
from apps.workplace.objects.declaration import declared
from apps.workplace.objects.services import automate, create_record, update_record
from apps.workplace.transactions import derived, service

TO_CONTACT = ("first_name", "last_name", "title", "email", "phone", "mobile", "email_opt_out", "do_not_call")
PREFERENCES = ("email_opt_out", "do_not_call")


@service
def convert(
    user: Staff,
    lead: Lead,
    /,
    *,
    account: Account | None = None,
    account_name: str = "",
    contact: Contact | None = None,
    deal_name: str = "",
    close_date: date | None = None,
    amount: Decimal | None = None,
    owner: Staff | None = None,
) -> Lead:
    """Reuse `account` and `contact`, or make them from the lead. A `deal_name` makes a deal too."""
    lead = update_record(user, lead)
    owner = owner or lead.owner or user
    for name, reused in (("account", account), ("contact", contact)):
        if reused and not access.among(user, "read", type(reused), [reused.pk]):
            raise ValidationError({name: f"That {name} is not available."})
    if contact and contact.account and contact.account != account:
        raise ValidationError(
            {"contact": f"{contact} works at {contact.account}. Choose that account, or a new contact."}
        )
    with _making("account"):
        account = account or create_record(user, Account, owner=owner, **_account_values(lead, account_name))
    with _making("contact"):
        contact = _contact(user, lead, account, contact, owner)
    deal = None
    if deal_name:
        with _making("deal"):
            values = {"name": deal_name, "close_date": close_date, "amount": amount}
            deal = create_record(user, Deal, account=account, owner=owner, **values)
    converted = {"status": Lead.Status.CONVERTED, "converted_at": clock.now()}
    automate(user, lead, account=account, contact=contact, deal=deal, **converted)
    with derived():
        if deal:
            ContactRole.objects.create(
                deal=deal, contact=contact, role=ContactRole.Role.EVALUATOR, primary=True
            )
        _pass_on_activity(lead, contact)
    return lead


def _account_values(lead: Lead, name: str) -> dict[str, Any]:
    industry = lead.industry if lead.industry in declared(Account).attributes["industry"].offered else ""
    place = {"billing_city": lead.city, "billing_country": lead.country}
    facts = {"industry": industry, "website": lead.website, "headcount": lead.headcount}
    return {"name": name or lead.company, **facts, **place}


def _contact(user: Staff, lead: Lead, account: Account, contact: Contact | None, owner: Staff) -> Contact:
    if contact is None:
        values = {name: getattr(lead, name) for name in TO_CONTACT}
        return create_record(user, Contact, account=account, owner=owner, **values)
    if contact.account_id is None:
        contact = update_record(user, contact, account=account)
    # A wish not to be written to or called outlives the lead, whoever owns the contact.
    with derived():
        return automate(user, contact, **{name: True for name in PREFERENCES if getattr(lead, name)})


def _pass_on_activity(lead: Lead, contact: Contact) -> None:
    for model in (Todo, Call, Note, File):
        for link in ("contact", "account"):
            model.with_binned.filter(lead=lead, **{link: None}).update(**{link: getattr(lead, link)})
    lead.campaigns.exclude(campaign__members__contact=contact).update(lead=None, contact=contact)
    Event.objects.filter(record_id=lead.pk).update(record_id=contact.pk)
    for logged in LoggedMail.objects.filter(record_id=lead.pk):
        about = {"message_id": logged.message_id, "model": Contact._meta.label, "record_id": contact.pk}
        LoggedMail.objects.get_or_create(**about, defaults={"by_id": logged.by_id})


@contextmanager
def _making(what: str) -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        named = error.message_dict if hasattr(error, "error_dict") else {"": error.messages}
        causes = (
            f"{name.replace('_', ' ').capitalize()}: " * bool(name) + " ".join(texts)
            for name, texts in named.items()
        )
        raise ValidationError(f"The {what} could not be saved. {' '.join(causes)}") from None
