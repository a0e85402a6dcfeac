"""What leads and cases add to the mail app."""

from collections.abc import Collection, Iterator, Sequence

from django.db.models.functions import Lower
from django.template.loader import render_to_string

from apps.crm import case_mail
from apps.crm.mail import MAX_IN_PANEL
from apps.crm.models import Case, Lead
from apps.inbox import extensions
from apps.inbox.directory import MAX_SUGGESTIONS
from apps.inbox.extensions import Action, Person
from apps.inbox.models import Message
from apps.workplace import access, fulltext
from apps.workplace.models import Record, Staff
from apps.workplace.requests import DeskRequest


def plug_in() -> None:
    # First, so that a contact's details stand in place of those of a lead at the same address.
    extensions.directories.insert(0, _known)
    extensions.suggesters.append(_suggested)
    extensions.correspondents.append(_correspondents)
    extensions.panels.append(_panel)
    extensions.actions.append(_actions)
    extensions.listeners.append(case_mail.file)
    extensions.log_targets.update({Lead: "/leads/lookup/", Case: "/cases/lookup/"})


def _known(addresses: Collection[str]) -> Iterator[Person]:
    askers = Case.with_binned.alias(address=Lower("supplied_email")).filter(address__in=addresses)
    yield from (Person(each.lower()) for each in askers.values_list("supplied_email", flat=True))
    yield from map(_person, Lead.with_binned.alias(address=Lower("email")).filter(address__in=addresses))


def _suggested(user: Staff, text: str) -> Iterator[Person]:
    leads = access.visible(user, Lead).filter(fulltext.matching(Lead, text), converted_at=None)
    return map(_person, leads.exclude(email="")[:MAX_SUGGESTIONS])


def _person(lead: Lead) -> Person:
    fields = {name: getattr(lead, name) for name in ("first_name", "last_name", "title", "company")}
    return Person(lead.email.lower(), lead.name, lead.company, fields)


def _correspondents(record: Record) -> list[str]:
    return [record.requester_address] if isinstance(record, Case) else []


def _actions(user: Staff, message: Message) -> Iterator[Action]:
    if message.author_id is None and access.may(user, "create", Lead):
        yield Action("Create lead", "user-search", f"/leads/from-mail/{message.pk}/")
    if message.author_id != user.pk:
        yield Action("Create case", "life-buoy", f"/cases/from-mail/{message.pk}/")


def _panel(request: DeskRequest, messages: Sequence[Message]) -> str:
    """The conversation's cases, and the open leads of those who wrote in it."""
    senders = {each.sender_address for each in messages}
    leads = access.visible(request.staff, Lead).alias(address=Lower("email"))
    cases = access.visible(request.staff, Case).filter(mail__message__in=messages).distinct()
    context = {
        "leads": leads.filter(address__in=senders, converted_at=None)[:MAX_IN_PANEL],
        "cases": cases[:MAX_IN_PANEL],
    }
    return render_to_string("crm/mail_panel.html", context, request).strip()
