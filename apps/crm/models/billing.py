"""Contracts, invoices, payments, and money that goes back."""

from collections.abc import Sequence
from datetime import timedelta
from decimal import Decimal
from typing import Any

from dateutil.relativedelta import relativedelta
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import Q

from apps.crm.models.customers import Account, Contact
from apps.crm.models.deals import Deal
from apps.crm.models.numbered import CENT, Numbered, currency_field, money_field, sum_field
from apps.workplace import access, clock
from apps.workplace.models import Row, Staff
from apps.workplace.nature import ALWAYS, Nature
from apps.workplace.rights import ADMIN, FINANCE, NOBODY, SALES, SUPPORT, Reach, Rights

_BACK_OFFICE = FINANCE | SUPPORT | ADMIN
_POSITIVE = MinValueValidator(CENT, "This must be more than zero.")


def _of_own_accounts(user: Staff) -> Q:
    return Q(owner__in=user.team_ids) | Q(account__owner__in=user.team_ids)


class Contract(Numbered):
    PREFIX = "C"

    class Status(models.TextChoices):
        DRAFT = "draft"
        ACTIVE = "active"
        EXPIRED = "expired"
        TERMINATED = "terminated"

    account = models.ForeignKey(Account, models.PROTECT, related_name="contracts")
    deal = models.ForeignKey(Deal, models.SET_NULL, null=True, blank=True, related_name="contracts")
    signed_by = models.ForeignKey(Contact, models.SET_NULL, null=True, blank=True, related_name="+")
    status = models.CharField(max_length=20, choices=Status, default=Status.DRAFT)
    start_date = models.DateField()
    term = models.PositiveSmallIntegerField(
        "term in months", default=12, validators=[MinValueValidator(1), MaxValueValidator(120)]
    )
    end_date = models.DateField(editable=False)
    renewal_date = models.DateField(editable=False)
    auto_renews = models.BooleanField("renews automatically", default=False)
    value = money_field("contract value", null=True, blank=True)
    currency = currency_field()
    description = models.TextField("special terms", max_length=8000, blank=True)

    nature = Nature(derived=("end_date", "renewal_date"), free=("description",))
    rights = Rights(
        create=SALES | FINANCE | ADMIN,
        edit=SALES | FINANCE | ADMIN,
        delete=FINANCE | ADMIN,
        sees=_of_own_accounts,
        sees_all=_BACK_OFFICE,
        changes_all=FINANCE | ADMIN,
    )
    searchable = ("number",)

    class Meta:
        ordering = ["number", "id"]

    def reckon(self) -> None:
        self.renewal_date = self.start_date + relativedelta(months=self.term)
        self.end_date = self.renewal_date - timedelta(days=1)


class Invoice(Numbered):
    PREFIX = "INV"

    class Status(models.TextChoices):
        UNPAID = "unpaid"
        PART_PAID = "part_paid", "Partly paid"
        PAID = "paid"
        OVERPAID = "overpaid"
        CREDITED = "credited"
        PART_REFUNDED = "part_refunded", "Partly refunded"
        REFUNDED = "refunded"

    account = models.ForeignKey(Account, models.PROTECT, related_name="invoices")
    contract = models.ForeignKey(Contract, models.PROTECT, null=True, blank=True, related_name="invoices")
    date = models.DateField("invoice date", default=clock.today)
    due_date = models.DateField()
    amount = money_field(validators=[_POSITIVE])
    currency = currency_field()
    purchase_order = models.CharField(max_length=40, blank=True)
    description = models.TextField(max_length=8000, blank=True)
    paid = sum_field()
    credited = sum_field()
    refunded = sum_field()
    balance = sum_field()
    status = models.CharField(max_length=20, choices=Status, default=Status.UNPAID, editable=False)

    nature = Nature(derived=("paid", "credited", "refunded", "balance", "status"), free=("description",))
    rights = Rights(
        create=FINANCE | ADMIN,
        edit=FINANCE | ADMIN,
        delete=FINANCE | ADMIN,
        sees=_of_own_accounts,
        sees_all=_BACK_OFFICE,
        changes=Reach.ALL,
    )
    searchable = ("number", "purchase_order")

    class Meta:
        ordering = ["number", "id"]

    def sums(self, payments: Sequence["Payment"], refunds: Sequence["Refund"]) -> dict[str, Any]:
        """A refund does not make the invoice due again."""
        issued = [each for each in refunds if each.status == Refund.Status.ISSUED]
        paid = sum((each.amount for each in payments), Decimal(0))
        credited = sum((each.amount for each in issued if each.type == Refund.Type.CREDIT_NOTE), Decimal(0))
        refunded = sum((each.amount for each in issued), Decimal(0)) - credited
        owed, kept = self.amount - credited, paid - refunded
        cases = (
            (paid < owed, self.Status.PART_PAID if paid else self.Status.UNPAID),
            (kept > owed, self.Status.OVERPAID),
            (kept < owed, self.Status.PART_REFUNDED if kept else self.Status.REFUNDED),
            (True, self.Status.PAID if owed else self.Status.CREDITED),
        )
        return {
            "paid": paid,
            "credited": credited,
            "refunded": refunded,
            "balance": max(owed - paid, Decimal(0)),
            "status": next(status for applies, status in cases if applies),
        }


class Payment(Row):
    class Method(models.TextChoices):
        TRANSFER = "transfer", "Bank transfer"
        CARD = "card"
        DIRECT_DEBIT = "direct_debit", "Direct debit"
        CHECK = "check"

    invoice = models.ForeignKey(Invoice, models.PROTECT, related_name="payments")
    date = models.DateField(default=clock.today)
    amount = money_field(validators=[_POSITIVE])
    method = models.CharField(max_length=20, choices=Method, default=Method.TRANSFER)
    reference = models.CharField(max_length=60, blank=True)
    currency = currency_field(editable=False)

    nature = Nature(part_of="invoice", derived=("currency",), free=("reference",))
    rights = access.rights_of_part(Invoice, "invoice")

    class Meta:
        ordering = ["date", "id"]

    def __str__(self) -> str:
        return f"{self.get_method_display()} of {self.date}"


class Refund(Numbered):
    """A refund returns money that was paid. A credit note cancels money that is still owed."""

    PREFIX = "R"

    class Type(models.TextChoices):
        REFUND = "refund"
        CREDIT_NOTE = "credit_note", "Credit note"

    class Reason(models.TextChoices):
        CANCELLATION = "cancellation"
        PAID_TWICE = "paid_twice", "Paid twice"
        BILLING_ERROR = "billing_error", "Billing error"
        SERVICE_PROBLEM = "service_problem", "Service problem"
        GOODWILL = "goodwill"
        WRITE_OFF = "write_off", "Write-off"

    class Status(models.TextChoices):
        IN_REVIEW = "in_review", "In review"
        ISSUED = "issued"
        REJECTED = "rejected"
        RECALLED = "recalled"

    invoice = models.ForeignKey(Invoice, models.PROTECT, related_name="refunds")
    type = models.CharField(max_length=20, choices=Type, default=Type.REFUND)
    amount = money_field(validators=[_POSITIVE])
    reason = models.CharField(max_length=20, choices=Reason)
    description = models.TextField("comments", max_length=8000, blank=True)
    status = models.CharField(max_length=20, choices=Status, default=Status.ISSUED, editable=False)
    currency = currency_field(editable=False)

    nature = Nature(derived=("status", "currency"), free=("description",), about=("invoice",), final=ALWAYS)
    rights = Rights(
        create=_BACK_OFFICE,
        sees=lambda user: Q(invoice__in=access.visible(user, Invoice)),
        set_by={"owner": NOBODY},
    )
    searchable = ("number",)

    class Meta:
        ordering = ["number", "id"]
