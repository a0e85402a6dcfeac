from datetime import date
from decimal import Decimal

import pytest
from django.core.exceptions import ValidationError

from apps.crm.models import Contract, Invoice, Payment, Refund
from apps.crm.selling import approvals
from apps.workplace.access import Denied, may
from apps.workplace.objects.services import create_record, delete_record, update_record
from seeds.factories.billing import InvoiceFactory


def give(user, invoice, amount, **values):
    return create_record(user, Refund, invoice=invoice, amount=Decimal(amount), reason="goodwill", **values)


def state(invoice):
    invoice.refresh_from_db()
    return invoice.status, invoice.balance


def test_a_contracts_term_sets_its_end_and_renewal(cast, shop):
    contract = create_record(cast.ravi, Contract, account=shop.account, start_date=date(2026, 3, 1))
    assert (contract.end_date, contract.renewal_date) == (date(2027, 2, 28), date(2027, 3, 1))
    assert update_record(cast.ravi, contract, term=6).renewal_date == date(2026, 9, 1)
    assert not may(cast.petra, "read", contract)


def test_payments_credit_notes_and_refunds_set_the_balance_and_status(cast, shop):
    values = {"account": shop.account, "amount": Decimal(900), "due_date": date(2026, 5, 14)}
    invoice = create_record(cast.fiona, Invoice, **values)
    assert state(invoice) == ("unpaid", 900)
    create_record(cast.fiona, Payment, invoice=invoice, amount=Decimal(800))
    assert state(invoice) == ("part_paid", 100)
    with pytest.raises(ValidationError, match=r"Only \$100"):
        give(cast.fiona, invoice, 101, type="credit_note")
    give(cast.fiona, invoice, 100, type="credit_note")
    assert state(invoice) == ("paid", 0)
    give(cast.sam, invoice, 300)
    assert state(invoice) == ("part_refunded", 0)
    give(cast.sam, invoice, 500)
    assert state(invoice) == ("refunded", 0)


def test_refunding_a_double_payment_leaves_the_invoice_paid(cast, shop):
    invoice = InvoiceFactory(account=shop.account, amount=400, pays=[400, 400])
    assert state(invoice) == ("overpaid", 0)
    give(cast.sam, invoice, 400)
    assert state(invoice) == ("paid", 0)


def test_a_refund_is_final_and_never_exceeds_what_was_paid(cast, shop):
    invoice = InvoiceFactory(account=shop.account, amount=900, pays=[500])
    refund = give(cast.sam, invoice, 300)
    for act, cause in (
        (lambda: give(cast.sam, invoice, 201), r"Only \$200"),
        (lambda: give(cast.sam, invoice, 0), "more than zero"),
        (lambda: delete_record(cast.fiona, invoice.payments.get()), "more refunded than was paid"),
        (lambda: update_record(cast.fiona, invoice, amount=Decimal(1)), "can't change"),
        (lambda: delete_record(cast.fiona, invoice), "can't be deleted"),
    ):
        with pytest.raises(ValidationError, match=cause):
            act()
    for act in (
        lambda: delete_record(cast.ada, refund),
        lambda: update_record(cast.ada, refund, amount=Decimal(1)),
        lambda: give(cast.ravi, invoice, 1),
    ):
        with pytest.raises(Denied):
            act()


def test_refunds_that_add_up_past_the_limit_wait_for_the_controller(cast, shop):
    invoice = InvoiceFactory(account=shop.account, amount=2000)
    assert give(cast.sam, invoice, 1000).status == "issued"
    approval = give(cast.sam, invoice, 600).approvals.get()
    assert approval.owner == cast.cora
    with pytest.raises(ValidationError, match=r"Only \$400"):
        give(cast.sam, invoice, 401)
    assert Invoice.objects.get().refunded == 1000
    approvals.approve(cast.cora, approval)
    approvals.reject(cast.cora, give(cast.sam, invoice, 50).approvals.get())
    assert Invoice.objects.get().refunded == 1600
