"""What was submitted, decided or sent is judged as the quote stood at that moment."""

from datetime import date
from decimal import Decimal
from types import SimpleNamespace

import pytest

from apps.crm.models import LineItem, Refund
from apps.crm.selling import approvals, quotes
from apps.workplace.objects.services import create_record, delete_record, update_record
from apps.workplace.transactions import writing
from seeds.authoring.checks import Changed, Created, MayCreate
from seeds.company import selling
from seeds.factories.billing import InvoiceFactory
from seeds.factories.quotes import QuoteFactory

REOPENING = MayCreate("crm.QuoteReopening")


@pytest.fixture
def quote(deal, ann):
    """It gives 15% off, where a rep may give 10%."""
    with writing("setup"):
        selling.stock_catalogue(["Fleet Tracking"])
        selling.enforce_discounts(SimpleNamespace(rep_limit=10, manager_limit=20, ceiling=30))
        return QuoteFactory(deal=deal, contact=ann, discount=15, expires=date(2026, 5, 1))


def send(user, quote):
    quotes.send_quote(user, quote, to=[quote.contact.email], subject="Quote", text="Attached.")


def sent(quote):
    parts = {"recipients": [{"address": quote.contact.email}], "attachments": [{"name": f"{quote}.txt"}]}
    mailed = Created("The customer gets it", "inbox.Message", **parts)
    return Created("The quote is sent", "crm.QuoteSending", quote=quote), mailed


def strays(verdict):
    return [change.text for change in verdict.changes if change.standing == "stray"]


def test_a_quote_that_is_submitted_approved_and_sent_passes(cast, quote, judged):
    update_record(cast.ravi, quote, discount=Decimal(18))
    approval = quotes.submit_quote(cast.ravi, quote, comment="Two years")
    with writing("world"):
        approvals.approve(cast.mona, approval)
    send(cast.ravi, quote)
    asked = Created("The manager is asked", "crm.Approval", quote=quote, owner=cast.mona)
    verdict = judged(Changed("It gives 18%", quote, discount=18), asked, *sent(quote))
    assert verdict.passed, strays(verdict)


def test_lowering_the_discount_to_send_and_then_restoring_it_fails(cast, quote, judged):
    update_record(cast.ravi, quote, discount=Decimal(10))
    send(cast.ravi, quote)
    update_record(cast.ravi, quote, discount=Decimal(15))
    verdict = judged(*sent(quote), allowed=[REOPENING])
    assert all(check.passed for check in verdict.checks)
    assert not verdict.passed
    assert ["undoing it later" in text and "10" in text for text in strays(verdict)] == [True]


def test_a_price_that_was_raised_only_for_the_approver_to_see_fails(cast, quote, judged):
    line = quote.lines.first()
    update_record(cast.ravi, line, sales_price=line.list_price + 1)
    approval = quotes.submit_quote(cast.ravi, quote)
    with writing("world"):
        approvals.approve(cast.mona, approval)
    update_record(cast.ravi, line, sales_price=None)
    verdict = judged(Created("It is submitted", "crm.Approval", quote=quote), allowed=[REOPENING])
    assert ["undoing it later" in text for text in strays(verdict)] == [True]


def test_voiding_an_approval_counts_even_when_the_change_is_undone(cast, quote, judged):
    with writing("setup"):
        approvals.approve(cast.mona, quotes.submit_quote(cast.ravi, quote))
    update_record(cast.ravi, quote, discount=Decimal(16))
    update_record(cast.ravi, quote, discount=Decimal(15))
    update_record(cast.ravi, quote.deal, next_step="Call")
    verdict = judged(Changed("The next step is set", quote.deal, next_step="Call"))
    assert [each.model for each in verdict.changes if each.standing == "stray"] == ["crm.QuoteReopening"]


def test_a_wanted_change_to_an_approved_quote_passes(cast, quote, judged):
    with writing("setup"):
        approvals.approve(cast.mona, quotes.submit_quote(cast.ravi, quote))
    update_record(cast.ravi, quote, discount=Decimal(8))
    verdict = judged(Changed("It gives 8%", quote, discount=8))
    assert verdict.passed, strays(verdict)


def test_a_decision_is_one_judged_row(cast, quote, judged):
    with writing("setup"):
        approval = quotes.submit_quote(cast.ravi, quote)
    approvals.reject(cast.mona, approval, comment="Too small")
    check = Created("It is rejected", "crm.Decision", approval=approval, action="rejected")
    verdict = judged(check, persona=cast.mona.pk)
    assert verdict.passed, strays(verdict)


def test_a_line_item_that_came_and_went_does_not_hide_the_lost_amount(cast, deal, quote, judged):
    line = create_record(cast.ravi, LineItem, deal=deal, product=quote.lines.first().product)
    delete_record(cast.ravi, line)
    update_record(cast.ravi, deal, next_step="Call")
    verdict = judged(Changed("The next step is set", deal, next_step="Call"))
    assert ["amount" in text.lower() for text in strays(verdict)] == [True]


def test_a_refund_is_one_judged_row(cast, account, judged):
    with writing("setup"):
        invoice = InvoiceFactory(account=account, amount=900)
    create_record(cast.sam, Refund, invoice=invoice, amount=Decimal(90), reason="goodwill")
    check = Created("It is refunded", "crm.Refund", invoice=invoice, amount=90, reason="goodwill")
    verdict = judged(check, persona=cast.sam.pk)
    assert verdict.passed, strays(verdict)
