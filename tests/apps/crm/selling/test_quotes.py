from datetime import date, timedelta
from decimal import Decimal

import pytest
from django.core.exceptions import ValidationError

from apps.crm.models import ApprovalRule, Quote, QuoteLine
from apps.crm.selling import approvals, quotes
from apps.workplace import access, clock
from apps.workplace.objects.services import create_record, delete_record, update_record
from seeds.factories.quotes import itemize
from seeds.factories.workplace import StaffFactory


def send(user, quote):
    return quotes.send_quote(user, quote, to=[quote.contact.email], subject="Our quote", text="Attached.")


def status(record):
    record.refresh_from_db()
    return record.status


def test_a_quote_starts_with_the_deals_lines_and_totals_its_discount_and_tax(cast, shop):
    itemize(shop.deal, [(shop.tracking, 10)])
    terms = {
        "name": "First",
        "expires": date(2026, 5, 1),
        "discount": Decimal(5),
        "tax_rate": Decimal("7.25"),
    }
    quote = create_record(cast.ravi, Quote, deal=shop.deal, **terms)
    create_record(cast.ravi, QuoteLine, quote=quote, product=shop.training, sales_price=Decimal(500))
    quote.refresh_from_db()
    assert (quote.subtotal, quote.net, quote.tax) == (2500, 2375, Decimal("172.19"))
    assert (quote.total, quote.total_discount) == (Decimal("2547.19"), Decimal("18.10"))
    assert quotes.sync_quote(cast.ravi, quote).amount == 2375
    assert quotes.clone_quote(cast.ravi, quote, discount=Decimal(0)).net == 2500


def test_sending_attaches_the_quote_and_an_answer_locks_it(cast, shop):
    quote = shop.quote(discount=10)
    with pytest.raises(ValidationError, match="has been sent"):
        quotes.answer_quote(cast.ravi, quote, status="accepted")
    attachment = send(cast.ravi, quote).attachments.get()
    assert attachment.name == f"{quote.number}.txt"
    assert "Total: $9,000" in bytes(attachment.blob.content).decode()
    quotes.answer_quote(cast.ravi, quote, status="accepted")
    with pytest.raises(ValidationError, match="locked"):
        update_record(cast.ravi, quote, discount=Decimal(1))


def test_an_expired_quote_and_a_colleagues_cannot_be_sent(cast, shop):
    quote = shop.quote()
    with pytest.raises(access.Denied):
        send(cast.petra, quote)
    clock.advance(timedelta(days=18))
    with pytest.raises(ValidationError, match="expired"):
        send(cast.ravi, quote)


def test_the_threshold_picks_the_approver(cast, shop):
    assert quotes.submit_quote(cast.ravi, shop.quote(discount=20)).owner == cast.mona
    assert quotes.submit_quote(cast.ravi, shop.quote(discount=Decimal("20.01"))).owner == cast.cora
    for discount, cause in ((10, "needs no approval"), (31, "Nobody can approve")):
        with pytest.raises(ValidationError, match=cause):
            quotes.submit_quote(cast.ravi, shop.quote(discount=discount))


def test_nobody_approves_their_own_request(cast, shop):
    approval = quotes.submit_quote(cast.mona, shop.quote(discount=15))
    assert approval.owner == cast.cora
    with pytest.raises(access.Denied):
        approvals.approve(cast.mona, approval)
    with pytest.raises(ValidationError, match="can't decide"):
        approvals.reassign(cast.cora, approval, to=cast.mona)


def test_a_lowered_price_needs_approval_as_a_discount_does(cast, shop):
    quote = shop.quote()
    update_record(cast.ravi, quote.lines.get(), sales_price=Decimal(170))
    with pytest.raises(ValidationError, match="needs approval"):
        send(cast.ravi, quote)


def test_submitting_locks_the_quote_and_its_lines_until_it_is_recalled(cast, shop):
    quote = shop.quote(discount=15)
    approval = quotes.submit_quote(cast.ravi, quote, comment="Two years")
    assert "asks you to approve" in cast.mona.notifications.get().text
    for act in (
        lambda: update_record(cast.ravi, quote, discount=Decimal(1)),
        lambda: update_record(cast.ravi, quote.lines.get(), quantity=1),
        lambda: create_record(cast.ravi, QuoteLine, quote=Quote.objects.get(), product=shop.training),
        lambda: delete_record(cast.ravi, quote),
        lambda: send(cast.ravi, quote),
    ):
        with pytest.raises(ValidationError, match="locked"):
            act()
    approvals.recall(cast.ravi, approval)
    assert status(quote) == "draft"
    with pytest.raises(ValidationError, match="already been recalled"):
        approvals.approve(cast.mona, approval)


@pytest.mark.parametrize("changed", ["quote", "line"])
def test_a_change_voids_the_approval(cast, shop, changed):
    quote = shop.quote(discount=15)
    approval = approvals.approve(cast.mona, quotes.submit_quote(cast.ravi, quote))
    send(cast.ravi, quote)
    update_record(cast.ravi, quote if changed == "quote" else quote.lines.get(), discount=Decimal(12))
    assert (status(quote), status(approval)) == ("draft", "voided")
    with pytest.raises(ValidationError, match="needs approval"):
        send(cast.ravi, quote)


def test_a_reassigned_request_is_the_new_approvers_to_see_and_reject(desk, cast, shop):
    other = StaffFactory(role="sales_manager")
    quote = shop.quote(discount=15, status="in_review")
    approval = quote.approvals.get()
    assert not access.may(other, "read", quote)
    approvals.reassign(cast.mona, approval, to=other, comment="I am away")
    assert approval.subject in desk.client(other).get("/").text
    assert desk.client(cast.mona).post(f"/approvals/{approval.pk}/approve/").status_code == 403
    approvals.reject(other, approval, comment="Too <b>steep</b>")
    assert status(quote) == "rejected"
    assert "Too <b>steep</b>" in cast.ravi.notifications.get().text
    page = desk.client(cast.ravi).get(f"/quotes/{quote.pk}/").text
    assert "I am away" in page
    assert "Too &lt;b&gt;steep" in page


def test_an_admin_changes_a_threshold_and_nobody_else_does(desk, cast, shop):
    rule, quote = ApprovalRule.objects.get(above=10), shop.quote(discount=15)
    url = f"/admin/approval-rules/{rule.pk}/"
    form = {"name": rule.name, "measure": "discount", "route": "manager", "active": "on"}
    assert desk.client(cast.mona).post(url, form | {"above": "15"}).status_code == 403
    assert "already has this threshold" in desk.client(cast.ada).post(url, form | {"above": "20"}).text
    assert quotes.needs_approval(quote)
    desk.client(cast.ada).post(url, form | {"above": "15"})
    assert not quotes.needs_approval(quote)


def test_the_tools_take_a_quote_from_draft_to_accepted(api, cast, shop):
    rep = api(cast.ravi)
    itemize(shop.deal, [(shop.tracking, 10)])
    values = {"deal": shop.deal.pk, "name": "First", "expires": "2026-05-01", "discount": 15}
    quote = rep("create_quote", values=values)["id"]
    letter = {"quote": quote, "to": [shop.contact.email], "subject": "Quote", "text": "Attached."}
    assert "needs approval" in rep.refused("send_quote", **letter)
    approval = rep("advance_quote", quote=quote, action="submit")["id"]
    rep.refused("answer_approval", 403, approval=approval, action="approve")
    api(cast.mona)("answer_approval", approval=approval, action="approve", comment="Fine")
    assert rep("get_approval_history", approval=approval)["decisions"][0]["comment"] == "Fine"
    rep("send_quote", **letter)
    rep("advance_quote", quote=quote, action="accepted")
    assert Quote.objects.get().status == "accepted"
