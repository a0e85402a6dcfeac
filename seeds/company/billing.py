"""Contracts for what was won, their invoices and payments, and a few refunds."""

from datetime import date, timedelta
from decimal import Decimal

from dateutil.relativedelta import relativedelta

from apps.crm.models import Account, Contract, Invoice, Quote, Refund
from apps.workplace import clock
from seeds.company.plan import Plan
from seeds.company.policies import first_values
from seeds.dice import chance, dice, pick, weighted
from seeds.factories.billing import ContractFactory, InvoiceFactory, RefundFactory, days_ago, during


def bill_customers(plan: Plan) -> None:
    terms = first_values(plan, "credit-and-collections")["terms"]
    for quote in Quote.objects.filter(status=Quote.Status.ACCEPTED).select_related(
        "deal__account__owner", "contact"
    ):
        deal = quote.deal
        ended = deal.account.type == Account.Type.FORMER_CUSTOMER
        contract = ContractFactory.create(
            account=deal.account,
            deal=deal,
            signed_by=quote.contact,
            status=Contract.Status.TERMINATED if ended else Contract.Status.ACTIVE,
            start_date=deal.close_date,
            term=12,
            value=deal.amount,
        )
        _invoice(contract, quote.total, weighted({1: 6, 2: 1, 4: 2}), terms, contract.start_date)

    older = Account.objects.filter(contracts=None).select_related("owner")
    for account in older.filter(type=Account.Type.CUSTOMER)[: 60 * plan.size]:
        years = weighted({1: 7, 2: 2, 3: 1})
        this_year = days_ago(215, 362)
        start = this_year - relativedelta(years=years - 1)
        if start >= account.created_at.date():
            contract = ContractFactory.create(account=account, start_date=start, term=12 * years)
            _invoice(contract, round(contract.value / years, 2), 1, terms, this_year)
    for account in older.filter(type=Account.Type.FORMER_CUSTOMER):
        start = days_ago(400, 600)
        if start >= account.created_at.date():
            ContractFactory.create(
                account=account, start_date=start, term=12, status=Contract.Status.EXPIRED, auto_renews=False
            )
    _give_back(plan)


def _invoice(contract: Contract, total: Decimal, parts: int, terms: int, first: date) -> None:
    """A year's bills, as far as they have come round."""
    share = round(total / parts, 2)
    for part in range(parts):
        day = first + relativedelta(months=part * 12 // parts)
        if day >= clock.today():
            return
        amount = share if part < parts - 1 else total - share * part
        late = (clock.today() - day).days - terms
        settled = chance(0.35 if late < 0 else 0.7 if late < 70 else 0.97)
        InvoiceFactory.create(
            account=contract.account,
            contract=contract,
            date=day,
            terms=terms,
            amount=amount,
            description=f"Instalment {part + 1} of {parts}" if parts > 1 else "Twelve months in advance",
            pays=[amount] if settled else pick([[], [], [amount // 2], [amount - pick([25, 40, 150])]]),
        )


def _give_back(plan: Plan) -> None:
    limit = first_values(plan, "refunds")["agent_limit"]
    paid = list(
        Invoice.objects.filter(status=Invoice.Status.PAID, amount__gt=2 * limit).order_by("-date", "id")
    )
    for invoice in paid[:2]:
        amount = limit + 50 * dice().randint(1, limit // 50)
        raised = max(invoice.created_at, during(clock.today() - timedelta(days=1), invoice.owner))
        RefundFactory.create(
            invoice=invoice, amount=Decimal(amount), status=Refund.Status.IN_REVIEW, created_at=raised
        )
    for invoice in dice().sample(paid[2:], 12 * plan.size):
        RefundFactory.create(invoice=invoice)
    for invoice in Invoice.objects.filter(status=Invoice.Status.UNPAID)[: 4 * plan.size]:
        RefundFactory.create(invoice=invoice, type=Refund.Type.CREDIT_NOTE, owner=invoice.owner)
