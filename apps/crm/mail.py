"""What the CRM adds to the mail app."""

from collections.abc import Collection, Iterator, Sequence
from urllib.parse import urlencode

from django.db.models import Q
from django.db.models.functions import Lower
from django.template.loader import render_to_string

from apps.crm.models import Account, Contact, Deal
from apps.crm.models.deals import CLOSED
from apps.inbox import extensions
from apps.inbox.directory import MAX_SUGGESTIONS, home_domain
from apps.inbox.extensions import Person
from apps.inbox.models import Message
from apps.workplace import access, fulltext
from apps.workplace.models import Record, Staff
from apps.workplace.requests import DeskRequest

MAX_IN_PANEL = 5


def plug_in() -> None:
    extensions.directories.append(_known)
    extensions.suggesters.append(_suggested)
    extensions.correspondents.append(_correspondents)
    extensions.panels.append(_panel)
    extensions.log_targets.update(
        {Contact: "/contacts/lookup/", Account: "/accounts/lookup/", Deal: "/deals/lookup/"}
    )


def _known(addresses: Collection[str]) -> Iterator[Person]:
    # A contact in the bin still has a mailbox.
    contacts = Contact.with_binned.alias(address=Lower("email")).filter(address__in=addresses)
    return map(_person, contacts.select_related("account"))


def _suggested(user: Staff, text: str) -> Iterator[Person]:
    accounts = access.visible(user, Account).filter(fulltext.matching(Account, text, field="name"))
    contacts = access.visible(user, Contact).exclude(email="")
    found = contacts.filter(fulltext.matching(Contact, text) | Q(account__in=accounts))
    return map(_person, found.select_related("account")[:MAX_SUGGESTIONS])


def _person(contact: Contact) -> Person:
    company = contact.account.name if contact.account else ""
    fields = {"first_name": contact.first_name, "last_name": contact.last_name, "title": contact.title}
    return Person(contact.email.lower(), contact.name, company, {**fields, "company": company})


def _correspondents(record: Record) -> list[str]:
    if isinstance(record, Account):
        return [contact.email for contact in record.contacts.all()]
    if isinstance(record, Deal):
        return list(
            record.contact_roles.filter(contact__deleted_at=None).values_list("contact__email", flat=True)
        )
    return []


def _panel(request: DeskRequest, messages: Sequence[Message]) -> str:
    """The CRM's view of the outsider who wrote last, or else of the first who was written to."""
    user, home = request.staff, home_domain()
    parties = [each.sender for each in reversed(messages) if not each.automatic] + messages[0].addressed(
        "to", "cc"
    )
    person = next((each for each in parties if each.domain != home), None)
    if person is None:
        return ""
    matches = access.visible(user, Contact).filter(email__iexact=person.address)
    contacts = list(matches.select_related("account", "owner")[:MAX_IN_PANEL])
    deals = access.visible(user, Deal).filter(account__in=[each.account_id for each in contacts])
    first, _, last = person.name.rpartition(" ")
    prefilled = urlencode({"first_name": first, "last_name": last, "email": person.address, "stay": 1})
    context = {
        "person": person,
        "contacts": contacts,
        "deals": deals.exclude(stage__in=CLOSED).order_by("close_date", "id")[:MAX_IN_PANEL],
        "adding": f"/contacts/new/?{prefilled}" if access.may(user, "create", Contact) else "",
    }
    return render_to_string("inbox/sender_panel.html", context, request)
