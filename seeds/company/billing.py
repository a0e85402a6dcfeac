"""Contracts for what was won, their invoices and payments, and a few refunds."""

from datetime import date, timedelta
from decimal import Decimal
from typing import Any

from dateutil.relativedelta import relativedelta
from django.db.models import Count, Min, Q

from apps.crm.models import Account, Contract, Deal, Invoice, Quote, Refund, Stage
from apps.crm.models.deals import CLOSED
from apps.workplace import clock
from seeds.company.deal_quotes import order_number
from seeds.company.plan import Plan
from seeds.company.policies import first_values
from seeds.company.rows import Rows, unused_number
from seeds.dice import chance, dice, pick, weighted
from seeds.factories.billing import (
    ContractFactory,
    InvoiceFactory,
    RefundFactory,
    days_ago,
    during,
    payments_on,
)
from seeds.factories.quotes import soon_after


def bill_customers(plan: Plan) -> None:
    terms, rows = first_values(plan, "credit-and-collections")["terms"], Rows()
    won = Quote.objects.filter(status=Quote.Status.ACCEPTED)
    for quote in won.select_related("deal__account__owner", "contact"):
        deal = quote.deal
        ended = deal.account.type == Account.Type.FORMER_CUSTOMER
        contract = _contract(
            rows,
            account=deal.account,
            deal=deal,
            signed_by=quote.contact,
            status=Contract.Status.TERMINATED if ended else Contract.Status.ACTIVE,
            start_date=deal.close_date,
            term=12,
            value=deal.amount,
            created_at=soon_after(quote.modified_at),
        )
        _invoice(rows, contract, quote.total, weighted({1: 6, 2: 1, 4: 2}), terms, contract.start_date)

    # Whoever is renewing or expanding bought from us before their deals in Desk began.
    began = Min("deals__created_at")
    returning = Count("deals", filter=~Q(deals__type=Deal.Type.NEW_BUSINESS))
    newly_won = Deal.objects.filter(stage=Stage.CLOSED_WON, type=Deal.Type.NEW_BUSINESS).values("account")
    older = (
        Account.objects.exclude(pk__in=newly_won).annotate(began=began, returning=returning).order_by("id")
    )
    renewals = list(Deal.objects.filter(type=Deal.Type.RENEWAL).select_related("account__owner"))
    for deal in renewals:
        start = deal.close_date - relativedelta(years=1)
        status = Contract.Status.EXPIRED if deal.stage in CLOSED else Contract.Status.ACTIVE
        value = round((deal.amount or Decimal(0)) * Decimal("0.95") / 100) * Decimal(100)
        contract = _contract(
            rows,
            account=deal.account,
            start_date=start,
            term=12,
            status=status,
            value=value,
            auto_renews=False,
        )
        _invoice(rows, contract, value, 1, terms, start)
    others = older.filter(type=Account.Type.CUSTOMER).exclude(pk__in=[deal.account_id for deal in renewals])
    for account in others.select_related("owner"):
        years = weighted({1: 7, 2: 2, 3: 1})
        this_year = days_ago(215, 362)
        if account.began:
            this_year = max(min(this_year, account.began.date() - timedelta(days=30)), days_ago(362, 362))
        start = this_year - relativedelta(years=years - 1)
        if start <= account.created_at.date():
            years, start = 1, this_year
        if start > account.created_at.date() and (account.returning or chance(0.5)):
            contract = _contract(rows, account=account, start_date=start, term=12 * years)
            _invoice(rows, contract, round(contract.value / years, 2), 1, terms, this_year)
    for account in older.filter(type=Account.Type.FORMER_CUSTOMER):
        start = days_ago(400, 600)
        if start > account.created_at.date():
            expired = {"status": Contract.Status.EXPIRED, "auto_renews": False}
            _contract(rows, account=account, start_date=start, term=12, **expired)
    rows.flush()
    _give_back(plan)


def _contract(rows: Rows, **given: Any) -> Contract:
    contract: Contract = ContractFactory.build(number=unused_number(Contract), **given)
    contract.reckon()
    return rows.add(contract)


def _invoice(rows: Rows, contract: Contract, total: Decimal, parts: int, terms: int, first: date) -> None:
    """A year's bills, as far as they have come round."""
    share = round(total / parts, 2)
    for part in range(parts):
        day = first + relativedelta(months=part * 12 // parts)
        if day >= clock.today():
            return
        amount = share if part < parts - 1 else total - share * part
        late = (clock.today() - day).days - terms
        settled = chance(0.35 if late < 0 else 0.7 if late < 70 else 0.97)
        invoice = InvoiceFactory.build(
            number=unused_number(Invoice),
            account=contract.account,
            contract=contract,
            date=day,
            terms=terms,
            amount=amount,
            created_at=max(during(day, contract.owner), soon_after(contract.created_at)),
            description=f"Instalment {part + 1} of {parts}" if parts > 1 else "Twelve months in advance",
            **({"purchase_order": order_number(contract.deal)} if contract.deal else {}),
        )
        pays = [amount] if settled else pick([[], [], [amount // 2], [amount - pick([25, 40, 150])]])
        payments = [rows.add(each) for each in payments_on(rows.add(invoice), pays)]
        vars(invoice).update(invoice.sums(payments, []))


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
