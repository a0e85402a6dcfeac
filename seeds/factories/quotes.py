"""The catalogue, line items, quotes and requests for approval."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Any

import factory
from factory import LazyAttribute, LazyFunction, SelfAttribute

from apps.crm.models import (
    Approval,
    Deal,
    Decision,
    LineItem,
    Price,
    PriceBook,
    Product,
    Quote,
    Stage,
)
from apps.crm.models.approvals import Approvable
from apps.crm.models.products import Line
from apps.crm.models.quotes import SUMS
from apps.crm.selling import approvals
from apps.crm.selling.lines import copy_lines, list_price
from apps.workplace import clock
from apps.workplace.models import Staff
from apps.workplace.rights import Role
from seeds.dice import dice, office_moment, pick
from seeds.factories.business import business, with_own
from seeds.factories.crm import DealFactory
from seeds.factories.memory import remembered, staff_in
from seeds.factories.workplace import RecordFactory
from seeds.stock import stock

STEP = 50
Order = Sequence[tuple[Product, int]]
"""Products, each with its quantity."""


def selling() -> Any:
    return stock("company/selling")


def in_finance() -> Staff:
    return pick(staff_in(Role.FINANCE))


def soon_after(moment: datetime) -> datetime:
    """Within the hour, and not in the future."""
    return min(moment + timedelta(seconds=dice().randint(240, 3400)), max(moment, clock.now()))


class PriceBookFactory(RecordFactory):
    class Meta:
        model = PriceBook

    owner = LazyFunction(in_finance)


class ProductFactory(RecordFactory):
    """`price`, in dollars, puts it in each standard price book."""

    class Meta:
        model = Product
        skip_postgeneration_save = True

    owner = LazyFunction(in_finance)
    code = LazyAttribute(lambda p: "SUB-" + "".join(word[:2] for word in p.name.upper().split()[:2]))
    unit = LazyFunction(lambda: pick(business()["subscription"]["units"]))
    description = LazyFunction(lambda: pick(business()["subscription"]["descriptions"]))

    @factory.post_generation  # type: ignore[untyped-decorator]
    def price(product: Any, create: bool, given: int | None) -> None:
        dollars = given or pick(business()["subscription"]["prices"])
        for book in PriceBook.objects.filter(standard=True):
            local = STEP * round(dollars * selling()["rates"][book.currency] / STEP)
            price = dollars if book.currency == "USD" else local
            Price.objects.create(book=book, product=product, list_price=price, currency=book.currency)


@remembered
def _price_list(currency: str) -> list[Price]:
    prices = Price.objects.filter(book__standard=True, currency=currency, product__active=True)
    return list(prices.select_related("product"))


def lines_worth(deal: Deal, discount: int = 0) -> list[LineItem]:
    """Unsaved lines that add up to the deal's amount, in steps of 50, with `discount` on the main one."""
    offered = _price_list(deal.currency)
    filler = next(each for each in offered if each.product.name == business()["filler"])
    extras = [
        each for each in offered if each.product.family != Product.Family.SUBSCRIPTION and each is not filler
    ]
    mains = [each for each in offered if each.list_price > STEP and each is not filler and each not in extras]
    main = next((each for each in mains if each.product.name in deal.name), None) or pick(mains)

    def line(price: Price, quantity: int, off: int = 0) -> LineItem:
        made = LineItem(deal=deal, product=price.product, quantity=quantity, discount=Decimal(off))
        made.list_price, made.currency = price.list_price, price.currency
        made.reckon()
        return made

    amount = deal.amount or Decimal(5000)
    lines = [
        line(each, 1) for each in dice().sample(extras, dice().randint(0, 2)) if each.list_price * 5 < amount
    ]
    left = amount - sum(each.total for each in lines)
    quantity = int(left * 100 / (main.list_price * (100 - discount)))
    while main.list_price * quantity * (100 - discount) % (100 * STEP):
        quantity -= 1
    lines.append(line(main, quantity, discount) if quantity else line(main, int(left // main.list_price)))
    lines.append(line(filler, int((left - lines[-1].total) // filler.list_price)))
    return [each for each in lines if each.quantity]


def _priced(deal: Deal, order: Order) -> list[LineItem]:
    lines = [LineItem(deal=deal, product=product, quantity=quantity) for product, quantity in order]
    for line in lines:
        line.list_price, line.currency = (
            list_price(line.product, deal.currency, deal.price_book),
            deal.currency,
        )
        line.reckon()
    return lines


def itemize(deal: Deal, order: Order = (), *, discount: int = 0) -> None:
    """Give a deal line items: those of `order`, or else some that are worth its amount."""
    lines = _priced(deal, order) or lines_worth(deal, discount)
    LineItem.objects.bulk_create(lines)
    deal.amount = sum((line.total for line in lines), Decimal(0))
    deal.save(update_fields=["amount"])


def ask_approval(record: Approvable, outcome: str = Approval.Status.PENDING) -> Approval | None:
    """The request that the rules call for, if any, with its decision. The record's status is left alone."""
    rule = approvals.rule_for(record)
    if rule is None:
        return None
    at, comments = soon_after(record.created_at), selling()["comments"]
    quoted = isinstance(record, Quote)
    approval = Approval.objects.create(
        subject=approvals.subject_of(record),
        owner=approvals.approver_for(record, rule, record.owner),
        status=outcome,
        comment=pick(comments["submitted"]) if quoted else record.description,
        **dict.fromkeys(("created_by", "modified_by"), record.owner),
        **dict.fromkeys(("created_at", "modified_at"), at),
        **{"quote" if quoted else "refund": record},
    )
    if outcome != Approval.Status.PENDING:
        comment = pick(comments[outcome]) if quoted else ""
        Decision.objects.create(
            approval=approval,
            quote=approval.quote,
            action=outcome,
            by=approval.owner,
            comment=comment,
            at=soon_after(at),
        )
    return approval


def _drafted(quote: Any) -> datetime:
    moment: datetime = max(
        office_moment(quote.owner.zone, newest=1, oldest=quote.oldest), quote.deal.created_at
    )
    return moment


def _primary_contact(quote: Any) -> Any:
    role = quote.deal.contact_roles.select_related("contact").filter(primary=True).first()
    return role and role.contact


class QuoteFactory(RecordFactory):
    """Its lines are those of `order`, or the deal's, or some that are worth the deal's amount.

    A `status` past draft comes with the request and the decision that the approval rules call for.
    """

    class Meta:
        model = Quote
        skip_postgeneration_save = True

    class Params:
        oldest = 12

    deal = factory.SubFactory(DealFactory, stage=Stage.PROPOSAL)
    owner = SelfAttribute("deal.owner")
    account = SelfAttribute("deal.account")
    currency = SelfAttribute("deal.currency")
    price_book = SelfAttribute("deal.price_book")
    contact = LazyAttribute(_primary_contact)
    number = LazyFunction(Quote.new_number)
    name = LazyAttribute(lambda q: pick(selling()["quote_names"]).format(deal=q.deal.name))
    created_at = LazyAttribute(_drafted)
    modified_at = LazyAttribute(lambda q: soon_after(q.created_at))
    expires = LazyAttribute(lambda q: q.created_at.date() + timedelta(days=pick([30, 30, 45])))
    tax_rate = LazyAttribute(lambda q: Decimal(str(pick(selling()["tax_rates"][q.currency]))))
    description = LazyFunction(lambda: pick(with_own("company/selling", "quote_terms")))

    @factory.post_generation  # type: ignore[untyped-decorator]
    def order(quote: Any, create: bool, given: Order | None) -> None:
        if not create:
            return
        deal = quote.deal
        lines: Sequence[Line] = _priced(deal, given or ()) or list(deal.lines.select_related("product"))
        quote.discount = Decimal(quote.discount)
        vars(quote).update(quote.sums(copy_lines(lines or lines_worth(deal), quote)))
        quote.save(update_fields=SUMS)
        outcomes = {Quote.Status.IN_REVIEW: "pending", Quote.Status.REJECTED: "rejected"}
        asked = quote.status != Quote.Status.DRAFT and ask_approval(
            quote, outcomes.get(quote.status, "approved")
        )
        if not asked and quote.status in (*outcomes, Quote.Status.APPROVED):
            raise ValueError(
                f"A quote at {quote.total_discount}% needs no approval, so it can't be {quote.status}."
            )
