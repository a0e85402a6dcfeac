"""Each test reads the finished company as a user would, and knows nothing of how its stories were told."""

import re
from collections import defaultdict
from datetime import timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

import pytest
from django.apps import apps
from django.db.models import F, Q

from apps.calendar import occurrences
from apps.calendar.models import Event
from apps.crm.models import (
    Call,
    Case,
    Contact,
    Contract,
    Deal,
    File,
    Invoice,
    Lead,
    Note,
    Quote,
    QuoteSending,
    Stage,
    Todo,
)
from apps.inbox.models import Message
from apps.workplace import clock
from apps.workplace.formats import money
from apps.workplace.models import FieldChange, Record

pytestmark = pytest.mark.usefixtures("each_company")

WHEN = re.compile(r"\w+day, \w+ \d+ at \d+:\d\d [AP]M [A-Z]+")
REASONS = {
    "price": "price",
    "competitor": "another supplier",
    "no_budget": "budget",
    "no_decision": "no decision",
    "missing_feature": "missing",
}


def mail_with(contact):
    theirs = Q(sender_address=contact.email) | Q(recipients__address=contact.email, recipients__kind="to")
    return Message.objects.filter(theirs).distinct().order_by("sent_at")


def primary(deal):
    return deal.contact_roles.get(primary=True).contact


def histories():
    lines = defaultdict(list)
    for line in FieldChange.objects.filter(model="crm.Deal", field="stage").order_by("at"):
        lines[line.record_id].append(line)
    return lines


def with_customers():
    return (
        Event.objects.filter(record_model="crm.Deal").select_related("organizer").prefetch_related("guests")
    )


def test_a_thread_that_names_a_time_has_that_meeting_with_those_people():
    zones, meetings = dict(Contact.objects.values_list("email", "zone")), {}
    for event in with_customers():
        guests = frozenset(guest.address for guest in event.guests.all())
        for zone in {event.zone, *(zones[address] for address in guests)}:
            at = event.start.astimezone(ZoneInfo(zone))
            meetings[f"{at:%A, %B %-d at %-I:%M %p %Z}", guests | {event.organizer.email}] = event
    arranging = Message.objects.filter(body_text__regex=WHEN.pattern).prefetch_related("recipients")
    assert len(arranging) > 150
    notes = set(Note.objects.values_list("deal", "created_at", "title"))
    for message in arranging:
        people = frozenset({message.sender_address, *(each.address for each in message.recipients.all())})
        event = meetings[WHEN.search(message.body_text)[0], people]
        assert message.sent_at < event.start
        if event.end < clock.now() - timedelta(days=1):
            day = f", {event.start.astimezone(event.tzinfo):%B %-d}"
            written = [at for deal, at, title in notes if deal == event.record_id and title.endswith(day)]
            assert written
            assert event.end < max(written) < event.end + timedelta(hours=1)


def test_no_meeting_with_a_customer_clashes_with_anything():
    diaries = defaultdict(list)
    for event in Event.objects.select_related("organizer").prefetch_related("guests"):
        spans = (
            occurrences.of(event, event.start, clock.now() + timedelta(days=60)) if event.pattern else [event]
        )
        for person in {event.organizer.email, *(guest.address for guest in event.guests.all())}:
            diaries[person] += [(span.start, span.end, event.pk) for span in spans]
    for event in with_customers():
        for person in {event.organizer.email, *(guest.address for guest in event.guests.all())}:
            at_once = [pk for start, end, pk in diaries[person] if start < event.end and event.start < end]
            assert at_once == [event.pk], (event.title, person)


def test_the_quote_mail_states_the_real_quote_and_moves_the_deal_to_proposal():
    sendings, history = QuoteSending.objects.select_related("quote", "message"), histories()
    assert len(sendings) > 50
    for sending in sendings:
        quote, message = sending.quote, sending.message
        total, paper = (
            money(quote.total, quote.currency),
            bytes(message.attachments.get().blob.content).decode(),
        )
        assert all(quote.number in text and total in text for text in (message.body_text, paper))
        assert f"{quote.expires:%B %-d}" in message.body_text
        assert quote.created_at < message.sent_at
        for line in history[quote.deal_id]:
            if line.new == "Proposal":
                assert timedelta() < line.at - message.sent_at < timedelta(hours=1)


def test_history_leads_to_each_deals_stage_and_each_step_follows_its_evidence():
    history, calls, meetings = histories(), defaultdict(list), defaultdict(list)
    for deal, at in Call.objects.filter(outcome="connected").values_list("deal", "created_at"):
        calls[deal].append(at)
    for deal, end in with_customers().values_list("record_id", "end"):
        meetings[deal].append(end)
    told = set(QuoteSending.objects.values_list("quote__deal", flat=True))
    deals = Deal.objects.filter(pk__in=list(history))
    assert 0.55 < len(deals) / Deal.objects.count() < 0.8
    for deal in deals:
        lines = history[deal.pk]
        assert (lines[0].old, lines[-1].new) == ("Prospecting", Stage(deal.stage).label)
        assert all(before.new == after.old for before, after in pairwise(lines))
        assert deal.created_at < lines[0].at
        assert lines[-1].at <= deal.modified_at
        assert any(timedelta() < lines[0].at - at < timedelta(hours=1) for at in calls[deal.pk])
        if deal.pk in told:
            assert any(timedelta() < lines[1].at - end < timedelta(hours=1) for end in meetings[deal.pk])
        if deal.stage.startswith("closed"):
            assert 0 <= (lines[-1].at.astimezone(deal.owner.tzinfo).date() - deal.close_date).days <= 5


def test_a_lost_deals_last_mail_gives_its_reason():
    seen = []
    for deal in Deal.objects.filter(stage=Stage.CLOSED_LOST):
        mail = mail_with(primary(deal)).filter(sent_at__gt=deal.created_at)
        if last := mail.last():
            assert REASONS[deal.loss_reason] in last.body_text.lower(), deal
            assert last.sent_at < deal.modified_at
            seen.append(deal.loss_reason)
    assert len(seen) > 10
    assert len(set(seen)) >= 4


def test_a_won_deal_has_its_order_its_contract_and_its_invoices():
    ordered = 0
    for deal in Deal.objects.filter(stage=Stage.CLOSED_WON).prefetch_related("contracts__invoices", "quotes"):
        (contract,), (quote,) = deal.contracts.all(), deal.quotes.all()
        invoices = contract.invoices.all()
        assert (contract.start_date, contract.value, quote.status) == (
            deal.close_date,
            deal.amount,
            "accepted",
        )
        assert quote.created_at.date() <= deal.close_date <= quote.expires
        assert deal.modified_at < contract.created_at < min(each.created_at for each in invoices)
        if quote.sendings.exists():
            order = mail_with(quote.contact).filter(body_text__contains=invoices[0].purchase_order).first()
            assert money(deal.amount, deal.currency) in order.body_text
            ordered += 1
    assert ordered > 15


def test_mail_and_cases_name_only_the_customers_own_invoices():
    invoices = {each.number: each for each in Invoice.objects.all()}
    accounts = dict(Contact.objects.values_list("email", "account"))
    naming = Message.objects.filter(body_text__contains="INV-").prefetch_related("recipients")
    checked = 0
    for message in naming:
        people = [message.sender_address, *(each.address for each in message.recipients.all())]
        if theirs := {accounts[address] for address in people if address in accounts}:
            invoice = invoices[re.search(r"INV-\d+", message.body_text)[0]]
            assert theirs == {invoice.account_id}
            assert invoice.created_at < message.sent_at
            checked += 1
    assert checked > 30
    for case in Case.objects.filter(description__contains="INV-"):
        assert invoices[re.search(r"INV-\d+", case.description)[0]].account_id == case.account_id


def test_a_case_follows_a_contract_and_its_mail_and_notes_fall_within_it():
    for case in Case.objects.prefetch_related("mail__message", "internal_notes", "account__contracts"):
        assert min(each.created_at for each in case.account.contracts.all()) < case.created_at
        mail = sorted((each.message for each in case.mail.all()), key=lambda message: message.sent_at)
        moments = [each.sent_at for each in mail] + [each.at for each in case.internal_notes.all()]
        assert all(case.created_at <= at <= case.modified_at for at in moments), case
        assert case.replied_at == next((each.sent_at for each in mail if each.sent_as_id), None)
        assert (case.closed_at is not None) == bool(case.resolution) == (case.status == "closed")
        if case.status == "waiting":
            assert mail[-1].sent_as_id


def test_a_converted_lead_became_its_account_contact_and_deal():
    converted = Lead.objects.filter(status="converted")
    assert len(converted) == 20
    for lead in converted:
        assert lead.created_at < lead.converted_at
        assert {lead.converted_at} == {each.created_at for each in (lead.account, lead.contact, lead.deal)}
        assert (lead.email, lead.company, lead.contact) == (
            lead.contact.email,
            lead.account.name,
            primary(lead.deal),
        )
        assert (lead.source == "email") == mail_with(lead.contact).filter(
            sent_at__lt=lead.created_at
        ).exists()


def test_nothing_predates_what_it_is_about_or_lies_in_the_future():
    for model in apps.get_models():
        if issubclass(model, Record):
            assert not model.objects.filter(
                Q(modified_at__gt=clock.now()) | Q(modified_at__lt=F("created_at"))
            )
    assert not FieldChange.objects.filter(at__gt=clock.now())
    for model in (Contact, Deal, Quote, Contract, Invoice, Case, Call, Note, Todo, File):
        for link in {"account", "deal", "contact"} & {field.name for field in model._meta.fields}:
            assert not model.objects.filter(created_at__lt=F(f"{link}__created_at")), (model, link)
    born = dict(Deal.objects.values_list("pk", "created_at"))
    assert all(born[deal] < start for deal, start in with_customers().values_list("record_id", "start"))
    known = dict(
        Contact.objects.filter(leads=None).order_by("-created_at").values_list("email", "created_at")
    )
    mail = Message.objects.values_list("sender_address", "sent_at")
    assert [sender for sender, at in mail if sender in known and at < known[sender]] == []
