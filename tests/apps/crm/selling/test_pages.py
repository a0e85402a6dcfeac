from datetime import date

from apps.crm.models import Contact, Deal, LineItem, Product, Quote, QuoteLine
from apps.crm.selling import approvals
from apps.crm.selling.campaigns import add_members
from apps.crm.selling.quotes import submit_quote
from apps.workplace.objects.services import create_record
from seeds.factories.billing import CampaignFactory, ContractFactory, InvoiceFactory, RefundFactory
from seeds.factories.crm import ContactFactory
from seeds.factories.workplace import StaffFactory
from seeds.moves import billing, campaigns, quotes, records
from tests.pages import both_ways


def test_no_pages_query_count_grows_with_its_rows(desk, cast, shop, queries):
    quote, campaign = shop.quote(discount=15), CampaignFactory(name="Expo")
    invoice = InvoiceFactory(account=shop.account, amount=9000)
    products = list(Product.objects.filter(active=True).exclude(pk=shop.tracking.pk))
    lists = (
        "quotes",
        "approvals",
        "contracts",
        "invoices",
        "refunds",
        "campaigns",
        "products",
        "price-books",
    )
    paths = ["/", "/admin/approval-rules/", f"/quotes/{quote.pk}/", f"/quotes/{quote.pk}/print/"]
    paths += [f"/{slug}/?view=all" for slug in lists]
    paths += [
        f"{each.get_absolute_url()}?tab=related" for each in (shop.deal, shop.account, invoice, campaign)
    ]

    def grow():
        product = products.pop()
        create_record(cast.ravi, LineItem, deal=shop.deal, product=product)
        create_record(cast.ravi, QuoteLine, quote=Quote.objects.get(pk=quote.pk), product=product)
        for each in (quote, shop.quote(discount=15)):
            approval = approvals.reassign(cast.mona, submit_quote(cast.ravi, each), to=cast.ada)
            if each is quote:
                approvals.recall(cast.ravi, approval)
        ContractFactory(account=shop.account, deal=shop.deal)
        InvoiceFactory(account=shop.account)
        RefundFactory(invoice=invoice, amount=5)
        add_members(cast.ravi, campaign, people=[ContactFactory(account=shop.account)])
        client = desk.client(cast.ada)
        return {path: queries(client, path) for path in paths}

    few = grow()
    grow()
    assert grow() == few


def test_a_rep_prices_quotes_and_sends(browse, cast, shop):
    tab = browse(cast.ravi, shop.deal.get_absolute_url(), skin="slate")
    tab.do(
        quotes.add_line_item(shop.tracking, quantity=10), quotes.new_quote(contact=shop.contact, discount=15)
    )
    tab.do(
        quotes.add_line(shop.training), quotes.edit_line(shop.tracking, quantity=20), quotes.submit("Please")
    )
    assert tab.serious_violations() == []
    tab.do(
        quotes.recall("Too early"),
        quotes.clone(discount=7),
        records.edit(Quote(), discount=5),
        quotes.remove_line(shop.training),
    )
    tab.do(
        quotes.send(cc=[cast.mona.email], text="As agreed."),
        quotes.record_answer(accepted=True),
        quotes.sync(),
    )
    quote = Quote.objects.get(status="accepted")
    tab.do(records.follow(shop.deal), records.edit(shop.deal, next_step="Sign"), records.open_record(quote))
    assert Deal.objects.get().next_step == "Sign"
    assert quote.total == Deal.objects.get().amount == 3800
    message = quote.sendings.get().message
    assert [each.address for each in message.addressed("to", "cc")] == [shop.contact.email, cast.mona.email]
    assert "$3,800" in tab.do({"type": "click", "role": "link", "name": "Printable view"})
    assert tab.serious_violations() == []


def test_a_manager_works_through_requests(browse, cast, shop):
    other = StaffFactory(role="sales_manager")
    first, second, third = (shop.quote(discount=n, status="in_review").approvals.get() for n in (11, 12, 13))
    tab = browse(cast.mona, skin="ember")
    assert tab.serious_violations() == []
    tab.do(quotes.open_request(first), quotes.approve(), quotes.open_request(second), quotes.reject("No"))
    tab.do(quotes.open_request(third), quotes.reassign(other))
    assert [each.decisions.get().action for each in (first, second, third)] == [
        "approved",
        "rejected",
        "reassigned",
    ]


def test_finance_settles_an_invoice(browse, cast, shop):
    invoice = InvoiceFactory(account=shop.account, amount=900, pays=[], date=date(2026, 1, 5))
    tab = browse(cast.fiona, invoice.get_absolute_url(), skin="meadow")
    assert tab.serious_violations() == []
    tab.do(billing.record_payment(800, method="card"), billing.credit(100, "write_off"))
    tab.do(records.follow(invoice), billing.refund(50, "goodwill"))
    invoice.refresh_from_db()
    assert (invoice.paid, invoice.credited, invoice.refunded) == (800, 100, 50)


def test_a_rep_starts_a_renewal_from_the_contract(browse, cast, shop):
    contract = ContractFactory(account=shop.account)
    browse(cast.ravi, contract.get_absolute_url()).do(billing.start_renewal(amount=4321))
    assert Deal.objects.values_list("type", "close_date").get(amount=4321) == (
        "renewal",
        contract.renewal_date,
    )


@both_ways
def test_ticked_contacts_join_a_campaign(browse, cast, shop):
    campaign = CampaignFactory(name="Spring webinar")
    second, third = ContactFactory.create_batch(2, account=shop.account)
    tab = browse(cast.ravi, third.get_absolute_url())
    tab.do(campaigns.add_open_record(campaign, "attended"), records.open_list(Contact))
    tab.do(
        records.tick_rows([shop.contact, second, third]),
        campaigns.add_ticked(campaign, "sent", overwrite=True),
    )
    tab.do(
        records.open_record(campaign),
        campaigns.set_status(second, "declined"),
        campaigns.remove(shop.contact),
    )
    assert dict(campaign.members.values_list("contact", "status")) == {
        second.pk: "declined",
        third.pk: "sent",
    }
    assert tab.serious_violations() == []
