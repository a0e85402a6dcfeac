"""What the CRM adds to the mail app."""

from collections.abc import Collection, Iterator

from django.db.models import Q
from django.db.models.functions import Lower

from apps.crm.models import Account, Contact
from apps.inbox import extensions
from apps.inbox.directory import MAX_SUGGESTIONS
from apps.inbox.extensions import Person
from apps.workplace import access, fulltext
from apps.workplace.models import Staff


def plug_in() -> None:
    extensions.directories.append(_known)
    extensions.suggesters.append(_suggested)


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
