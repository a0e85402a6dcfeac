"""Keeping the CRM true to what the simulated buyers do. The economy never reads these records back."""

from decimal import Decimal
from typing import Any

from django.utils import timezone

from apps.crm.cases import draw_number
from apps.crm.models import Account, Campaign, Case, Contact, ContactRole, Deal, LineItem, Quote, Stage
from apps.crm.models.cases import Origin
from apps.crm.models.deals import OUTLOOK
from apps.territory.economy.business import Business, Buyer, Complaint, Decided, Enquiry, Report, Trouble
from apps.territory.economy.demand import ENQUIRY_WEEKS
from apps.territory.economy.market import Market
from apps.territory.models import Territory
from apps.territory.standing import WEEK, Records, Standing
from apps.workplace import clock

FIRST_STEP = "Send a quote"
_DECIDER = ContactRole.Role.DECISION_MAKER
_LOST_TO = {
    "price": Deal.LossReason.PRICE,
    "rival": Deal.LossReason.COMPETITOR,
    "no stock": Deal.LossReason.COMPETITOR,
    "lapsed": Deal.LossReason.NO_DECISION,
}
_TROUBLES: dict[Trouble, tuple[str, str]] = {
    "problem": ("A {} has stopped working", "One of our units won't start, whatever we try. Can you help?"),
    "billing": (
        "Charged twice for delivery",
        "Our last invoice for the {} has the delivery charge on it twice.",
    ),
    "question": (
        "How do we set up the {}?",
        "We are moving our units to another site. What do we need to do?",
    ),
}


def settle(standing: Standing, report: Report) -> dict[str, Records]:
    """Record the closed week's outcomes, and give the records that are still open."""
    records, now = {name: Records(**kept) for name, kept in standing.records.items()}, clock.now()
    for decided in report.decided:
        _close_deal(records[decided.customer].pop("deal"), decided)
    won = [each.customer for each in report.decided if each.outcome == "won"]
    taken = [pk for name, (_, pk) in standing.offers.items() if name in won]
    refused = [pk for name, (_, pk) in standing.offers.items() if name not in won]
    Quote.objects.filter(pk__in=taken).update(status=Quote.Status.ACCEPTED)
    Quote.objects.filter(pk__in=refused).update(status=Quote.Status.DECLINED)
    for name in standing.plan.answers:
        del records[name]["case"]
    for names, kind in ((won, Account.Type.CUSTOMER), (report.left, Account.Type.FORMER_CUSTOMER)):
        Account.with_binned.filter(pk__in=[records[name]["account"] for name in names]).update(type=kind)

    staying = {buyer.name for buyer in standing.business.buyers}
    gone = [records.pop(name) for name in list(records) if name not in staying]
    Deal.with_binned.filter(pk__in=[each["deal"] for each in gone if "deal" in each]).update(
        **_at(Stage.CLOSED_LOST), loss_reason=Deal.LossReason.NO_DECISION
    )
    Case.with_binned.filter(pk__in=[each["case"] for each in gone if "case" in each]).update(
        status=Case.Status.CLOSED, resolution=Case.Resolution.NO_RESPONSE, closed_at=now
    )
    if standing.plan.campaigns:
        running = Campaign.objects.filter(owner=standing.territory.manager_id)
        running.filter(status=Campaign.Status.IN_PROGRESS).update(status=Campaign.Status.COMPLETED)
    return records


def _close_deal(pk: int, decided: Decided) -> None:
    deal = Deal.with_binned.filter(pk=pk)
    if decided.outcome == "won":
        price = Decimal(decided.price or 0) / 100
        total = price * decided.quantity
        LineItem.objects.filter(deal=pk, quantity=decided.quantity).update(sales_price=price, total=total)
        deal.update(**_at(Stage.CLOSED_WON), amount=total, loss_reason="")
    else:
        deal.update(**_at(Stage.CLOSED_LOST), loss_reason=_LOST_TO[decided.outcome])


def _at(stage: Stage) -> dict[str, Any]:
    probability, forecast = OUTLOOK[stage]
    moment = {"close_date": clock.today(), "modified_at": clock.now()}
    return {"stage": stage, "probability": probability, "forecast": forecast, **moment}


def admit(territory: Territory, market: Market, business: Business, records: dict[str, Records]) -> None:
    """Give each new buyer, enquiry and complaint its records, and add them to `records`."""
    _add_accounts(territory, market, [each for each in business.buyers if each.name not in records], records)
    asking = [(b, b.enquiry) for b in business.buyers if b.enquiry and "deal" not in records[b.name]]
    lines = [_line(territory, market, buyer, enquiry, records[buyer.name]) for buyer, enquiry in asking]
    deals = Deal.objects.bulk_create(line.deal for line in lines)
    LineItem.objects.bulk_create(lines)
    for (buyer, _), deal in zip(asking, deals, strict=True):
        records[buyer.name]["deal"] = deal.pk
    ContactRole.objects.bulk_create(
        ContactRole(deal_id=each["deal"], contact_id=each["contact"], role=_DECIDER, primary=True)
        for each in (records[buyer.name] for buyer, _ in asking)
    )
    for buyer in business.buyers:
        if buyer.complaint and "case" not in records[buyer.name]:
            records[buyer.name]["case"] = _case(territory, market, buyer.complaint, records[buyer.name]).pk


def _add_accounts(
    territory: Territory, market: Market, buyers: list[Buyer], records: dict[str, Records]
) -> None:
    contacts = []
    for buyer in buyers:
        first_name, last_name, address = territory.people[buyer.name]
        account = Account(
            name=buyer.name,
            type=Account.Type.PROSPECT if buyer.loyalty is None else Account.Type.CUSTOMER,
            website=f"www.{address.partition('@')[2]}",
            description=f"Segment: {market.segments[buyer.segment].name}.",
            owner_id=territory.manager_id,
        )
        person = {"first_name": first_name, "last_name": last_name, "email": address}
        contacts.append((account, Contact(account=account, owner_id=territory.manager_id, **person)))
    Account.objects.bulk_create(account for account, _ in contacts)
    Contact.objects.bulk_create(contact for _, contact in contacts)
    for account, contact in contacts:
        records[account.name] = Records(account=account.pk, contact=contact.pk, address=contact.email)


def _line(territory: Territory, market: Market, buyer: Buyer, enquiry: Enquiry, records: Records) -> LineItem:
    product = market.products[enquiry.product]
    line = LineItem(
        product_id=territory.product_ids[enquiry.product],
        quantity=enquiry.quantity,
        list_price=Decimal(product.list_price) / 100,
    )
    line.reckon()
    lapses = timezone.localdate(clock.now() + ENQUIRY_WEEKS * WEEK)
    line.deal = Deal(
        name=f"{buyer.name.split()[0]} {product.name}, week {enquiry.since}",
        account_id=records["account"],
        amount=line.total,
        type=Deal.Type.NEW_BUSINESS if buyer.loyalty is None else Deal.Type.EXPANSION,
        next_step=FIRST_STEP,
        owner_id=territory.manager_id,
        **_at(Stage.PROPOSAL) | {"close_date": lapses},
    )
    return line


def _case(territory: Territory, market: Market, complaint: Complaint, records: Records) -> Case:
    product = market.products[complaint.product].name
    subject, description = (text.format(product) for text in _TROUBLES[complaint.trouble])
    return Case.objects.create(
        number=draw_number(),
        subject=subject,
        description=f"{description}\n\nAnswer this on the Territory tab.",
        type=complaint.trouble,
        origin=Origin.WEB,
        account_id=records["account"],
        contact_id=records["contact"],
        owner_id=territory.manager_id,
    )
