import pytest
from django.db.models import F, Sum

from apps.crm.models import Approval, ApprovalRule, Contract, Deal, Invoice, Payment, Quote, Refund
from apps.crm.selling import approvals
from apps.episodes.files import EpisodeFile
from apps.policies.models import Policy
from apps.workplace import clock
from apps.workplace.models import Staff
from seeds import policies, pool
from seeds.dice import seeded


@pytest.fixture(autouse=True)
def halcyon():
    file = EpisodeFile.copy_of(pool.company("halcyon").digest)
    with file.bound(), seeded("test"):
        yield
    file.delete()


def test_each_won_deal_agrees_with_its_lines_quote_contract_and_invoices():
    for deal in Deal.objects.filter(stage="closed_won").annotate(lined=Sum("lines__total")):
        quote, contract = deal.quotes.get(), deal.contracts.get()
        assert deal.amount == deal.lined == quote.net == contract.value
        assert deal.amount % 50 == 0
        assert 0 < sum(each.amount for each in contract.invoices.all()) <= quote.total


def test_nothing_is_in_the_future_or_out_of_order():
    for model in (Quote, Approval, Contract, Invoice, Refund):
        assert not model.objects.filter(modified_at__gt=clock.now()).exists(), model
    assert not Payment.objects.filter(date__gt=clock.today()).exists()
    assert not Invoice.objects.filter(refunded__gt=F("paid")).exists()
    assert not Invoice.objects.filter(number__startswith="INV-0").exists()


def test_each_manager_and_the_controller_have_requests_waiting():
    deciders = {each.manager for each in Staff.objects.filter(role="sales_rep")}
    waiting = {each.owner for each in Approval.objects.filter(status="pending")}
    assert waiting == {*deciders, Staff.objects.get(title="Controller")}
    for quote in Quote.objects.exclude(status="draft"):
        assert bool(approvals.rule_for(quote)) == quote.approvals.exists()


def test_the_rules_say_what_the_wiki_says_before_and_after_a_redraw():
    page = Policy.objects.get(slug="discounts").body
    for rule in ApprovalRule.objects.filter(measure="discount"):
        assert f"Above {rule.above:.0f}%" in page
    discounts, refunds = (
        policies.redraw("discounts", rep_limit=7),
        policies.redraw("refunds", agent_limit=999),
    )
    thresholds = [7, discounts.manager_limit, discounts.ceiling, refunds.agent_limit]
    assert [rule.above for rule in ApprovalRule.objects.all()] == thresholds
