"""The rules of contracts, invoices, payments and refunds, which the object services run on each save."""

from decimal import Decimal

from django.core.exceptions import ValidationError
from django.db.models import Sum

from apps.crm.models import Contract, Invoice, Refund
from apps.crm.models.approvals import MAX_COMMENT
from apps.crm.selling import approvals
from apps.workplace import clock, formats
from apps.workplace.objects.declaration import Save
from apps.workplace.objects.services import automate
from apps.workplace.transactions import derived

LAST_START = 2200


def prepare_contract(save: Save) -> None:
    contract = save.record
    _check_same_account(save, "deal")
    if contract.start_date.year > LAST_START:
        raise ValidationError({"start_date": f"Choose a date before the year {LAST_START}."})
    contract.number = contract.number or Contract.new_number()
    contract.reckon()


def prepare_invoice(save: Save) -> None:
    invoice = save.record
    _check_same_account(save, "contract")
    if invoice.due_date < invoice.date:
        raise ValidationError({"due_date": "This can't be before the invoice date."})
    invoice.number = invoice.number or Invoice.new_number()
    if "amount" in save.old:
        # The amount is frozen once there are payments or refunds.
        invoice.balance = invoice.amount


def frozen_by_payments(invoice: Invoice) -> dict[str, str]:
    settled = invoice.payments.exists() or invoice.refunds.exists()
    reason = "This can't change once the invoice has payments or credit notes."
    return dict.fromkeys(("amount", "currency", "account"), reason) if settled else {}


def prepare_payment(save: Save) -> None:
    payment = save.record
    if "date" in save.old and payment.date > clock.today():
        raise ValidationError({"date": "A payment can't be in the future."})
    payment.currency = payment.invoice.currency


def follow_payment(save: Save) -> None:
    invoice = _settle(save)
    promised = invoice.refunds.filter(type=Refund.Type.REFUND, status=Refund.Status.IN_REVIEW)
    if invoice.refunded + sum(each.amount for each in promised) > invoice.paid:
        raise ValidationError("That would leave more refunded than was paid.")


def prepare_refund(save: Save) -> None:
    refund = save.record
    if save.verb == "create":
        refund.number, refund.currency = Refund.new_number(), refund.invoice.currency
        refund.status = Refund.Status.IN_REVIEW if approvals.rule_for(refund) else Refund.Status.ISSUED
    if save.verb == "create" or refund.status == Refund.Status.ISSUED:
        _check_room(refund)


def follow_refund(save: Save) -> None:
    refund = save.record
    if save.verb == "create" and (rule := approvals.rule_for(refund)):
        approvals.open_request(save.user, refund, rule, refund.description[:MAX_COMMENT])
    _settle(save)


def _check_room(refund: Refund) -> None:
    invoice = Invoice.objects.get(pk=refund.invoice_id)
    others = approvals.standing_beside(refund).filter(type=refund.type)
    returning = refund.type == Refund.Type.REFUND
    whole = invoice.paid if returning else invoice.amount - invoice.paid
    room = max(whole - others.aggregate(sum=Sum("amount", default=Decimal(0)))["sum"], 0)
    if refund.amount > room:
        what = "paid and is left to refund" if returning else "left unpaid and can be credited"
        raise ValidationError({"amount": f"Only {formats.money(room, invoice.currency)} was {what}."})


def _settle(save: Save) -> Invoice:
    invoice = Invoice.objects.get(pk=save.record.invoice_id)
    with derived():
        sums = invoice.sums(list(invoice.payments.all()), list(invoice.refunds.all()))
        return automate(save.user, invoice, **sums)


def _check_same_account(save: Save, link: str) -> None:
    linked = getattr(save.record, link)
    if linked and linked.account_id != save.record.account_id and {link, "account"} & set(save.old):
        raise ValidationError({link: "This belongs to another account."})
