"""Contracts, invoices, payments, refunds and campaigns."""

from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any

import factory
from factory import LazyAttribute, LazyFunction, SelfAttribute

from apps.crm.models import Campaign, Contract, Invoice, Payment, Refund
from apps.workplace import clock
from apps.workplace.models import Staff
from apps.workplace.rights import Role
from seeds.dice import chance, dice, digits, pick, weighted
from seeds.factories.crm import AccountFactory, place_of
from seeds.factories.memory import staff_in
from seeds.factories.quotes import ask_approval, in_finance, selling, soon_after
from seeds.factories.workplace import RecordFactory


def days_ago(newest: int, oldest: int) -> date:
    return clock.today() - timedelta(days=dice().randint(newest, oldest))


def during(day: date, staff: Staff) -> datetime:
    """A moment of that working day, or of yesterday if it has yet to end."""
    moment = time(dice().randint(9, 16), dice().randrange(60), dice().randrange(60))
    return datetime.combine(min(day, days_ago(1, 1)), moment, staff.tzinfo)


def payments_on(invoice: Invoice, amounts: Sequence[Decimal | int]) -> list[Payment]:
    """Unsaved, and dated between the invoice and a little after it fell due."""
    latest = max((min(invoice.due_date + timedelta(days=9), days_ago(1, 1)) - invoice.date).days, 0)
    method = weighted(dict(zip(Payment.Method, (6, 1, 2, 1), strict=True)))
    return [
        Payment(
            invoice=invoice,
            amount=Decimal(amount),
            date=invoice.date + timedelta(days=dice().randint(0, latest)),
            method=method,
            reference=digits("########"),
            currency=invoice.currency,
        )
        for amount in amounts
    ]


def _settle(invoice: Invoice) -> None:
    vars(invoice).update(invoice.sums(list(invoice.payments.all()), list(invoice.refunds.all())))
    invoice.save()


class ContractFactory(RecordFactory):
    class Meta:
        model = Contract

    account = factory.SubFactory(AccountFactory, type="customer")
    owner = SelfAttribute("account.owner")
    number = LazyFunction(Contract.new_number)
    status = Contract.Status.ACTIVE
    start_date = LazyFunction(lambda: days_ago(200, 360))
    term = LazyFunction(lambda: weighted({12: 7, 24: 2, 36: 1}))
    created_at = LazyAttribute(lambda c: during(c.start_date, c.owner))
    auto_renews = LazyFunction(lambda: chance(0.4))
    value = LazyFunction(lambda: Decimal(2000 + 50 * int(dice().lognormvariate(5.8, 0.8))))
    currency = LazyAttribute(lambda c: place_of(c.account)["currency"])
    description = LazyFunction(lambda: pick(selling()["special_terms"]))

    @classmethod
    def _create(cls, model_class: type[Contract], *args: Any, **kwargs: Any) -> Contract:
        contract = model_class(**kwargs)
        contract.reckon()
        contract.save()
        return contract


class InvoiceFactory(RecordFactory):
    """`pays` lists the amounts that have come in. Without it the invoice is paid in full."""

    class Meta:
        model = Invoice
        skip_postgeneration_save = True

    class Params:
        terms = 30

    account = factory.SubFactory(AccountFactory, type="customer")
    owner = LazyFunction(in_finance)
    number = LazyFunction(Invoice.new_number)
    date = LazyFunction(lambda: days_ago(10, 120))
    due_date = LazyAttribute(lambda i: i.date + timedelta(days=i.terms))
    created_at = LazyAttribute(lambda i: during(i.date, i.owner))
    amount = LazyFunction(lambda: Decimal(500 + 50 * int(dice().lognormvariate(4.5, 0.9))))
    currency = LazyAttribute(lambda i: place_of(i.account)["currency"])
    purchase_order = LazyFunction(lambda: digits("PO-#####") if chance(0.5) else "")

    @factory.post_generation  # type: ignore[untyped-decorator]
    def pays(invoice: Any, create: bool, given: Sequence[Decimal | int] | None) -> None:
        invoice.amount = Decimal(invoice.amount)
        if create:
            for payment in payments_on(invoice, [invoice.amount] if given is None else given):
                payment.save()
            _settle(invoice)


def _after_payment(refund: Any) -> datetime:
    last = max((each.date for each in refund.invoice.payments.all()), default=refund.invoice.date)
    return during(last + timedelta(days=dice().randint(1, 9)), refund.owner)


class RefundFactory(RecordFactory):
    """It comes with the request and the decision that its `status` and the approval rules call for."""

    class Meta:
        model = Refund
        skip_postgeneration_save = True

    invoice = factory.SubFactory(InvoiceFactory)
    owner = LazyFunction(lambda: pick(staff_in(Role.SUPPORT_AGENT)))
    number = LazyFunction(Refund.new_number)
    currency = SelfAttribute("invoice.currency")
    amount = LazyAttribute(lambda r: Decimal(r.invoice.amount * pick([5, 10, 20]) // 100))
    reason = LazyFunction(lambda: pick(list(selling()["refunds"])))
    description = LazyAttribute(lambda r: pick(selling()["refunds"].get(r.reason, [""])))
    created_at = LazyAttribute(_after_payment)
    modified_at = LazyAttribute(lambda r: soon_after(r.created_at))

    @factory.post_generation  # type: ignore[untyped-decorator]
    def settled(refund: Any, create: bool, given: None) -> None:
        outcomes = {Refund.Status.IN_REVIEW: "pending", Refund.Status.REJECTED: "rejected"}
        if not ask_approval(refund, outcomes.get(refund.status, "approved")) and refund.status in outcomes:
            raise ValueError(
                f"A refund of {refund.amount} needs no approval, so it can't be {refund.status}."
            )
        _settle(refund.invoice)


class CampaignFactory(RecordFactory):
    """Give it a `name`."""

    class Meta:
        model = Campaign

    class Params:
        oldest = 60

    owner = LazyFunction(lambda: pick(staff_in(Role.SALES_MANAGER)))
    start_date = LazyFunction(lambda: days_ago(-45, -7))
    end_date = SelfAttribute("start_date")
    budget = LazyFunction(lambda: Decimal(500 * dice().randint(2, 40)))
