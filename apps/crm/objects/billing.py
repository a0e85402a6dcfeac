"""Contracts, invoices, payments and refunds."""

from apps.crm.models import Contract, Invoice, Payment, Refund
from apps.crm.objects.quotes import OUTCOME_TONES
from apps.crm.selling import billing
from apps.workplace.objects.declaration import ListView, ObjectType, Path, Related, Section

_CONTRACT = ("number", "status", "value", "start_date", "renewal_date")
_INVOICE = ("number", "status", "date", "amount", "balance")
_ACTIVE, _OWING = "status:is:active", "balance:gt:0"

CONTRACTS = ObjectType(
    model=Contract,
    slug="contracts",
    icon="signature",
    tone="indigo",
    apps=("finance",),
    order=40,
    sections=(
        Section(
            "Contract information", ("account", "owner", "deal", "status", "value", "currency", "signed_by")
        ),
        Section(
            "Term",
            ("start_date", "term", "end_date", "renewal_date", "auto_renews", "description"),
            fixed=True,
        ),
    ),
    columns=("number", "account", "status", "value", "start_date", "renewal_date", "owner"),
    highlights=("account", "value", "term", "renewal_date", "owner"),
    detail=("account", "status", "renewal_date"),
    related=(Related("account", _CONTRACT, sort=("-start_date",)), Related("deal", _CONTRACT)),
    views=(
        ListView("active", "Active contracts", (_ACTIVE,), sort="renewal_date"),
        ListView(
            "renewing",
            "Renewing this quarter",
            (_ACTIVE, "renewal_date:during:this_quarter"),
            sort="renewal_date",
        ),
    ),
    path=Path("status", card=("account", "value", "renewal_date"), total="value", lost=("terminated",)),
    labels={"number": "Contract number"},
    tones={"status": {"active": "green", "expired": "amber", "terminated": "red"}},
    before_save=billing.prepare_contract,
    timeline=False,
)

INVOICES = ObjectType(
    model=Invoice,
    slug="invoices",
    icon="receipt-text",
    tone="green",
    apps=("finance", "service"),
    order=41,
    sections=(
        Section(
            "Invoice information",
            ("account", "owner", "contract", "purchase_order", "date", "due_date", "amount", "currency"),
        ),
        Section("Settlement", ("paid", "credited", "refunded", "balance"), fixed=True),
        Section("Description", ("description",)),
    ),
    columns=("number", "account", "status", "date", "due_date", "amount", "balance"),
    highlights=("account", "status", "amount", "balance", "date", "due_date"),
    detail=("account", "date", "amount"),
    related=(Related("account", _INVOICE, sort=("-date",)), Related("contract", _INVOICE, sort=("-date",))),
    views=(
        ListView("open", "Open invoices", (_OWING,), sort="due_date"),
        ListView("overdue", "Overdue invoices", (_OWING, "due_date:during:before_today"), sort="due_date"),
    ),
    labels={"number": "Invoice number"},
    tones={
        "status": {
            "unpaid": "blue",
            "part_paid": "amber",
            "paid": "green",
            "overpaid": "orange",
            "part_refunded": "purple",
            "refunded": "purple",
        }
    },
    before_save=billing.prepare_invoice,
    frozen=billing.frozen_by_payments,
    timeline=False,
)

PAYMENTS = ObjectType(
    model=Payment,
    slug="payments",
    icon="banknote",
    tone="green",
    order=42,
    sections=(Section("Payment", ("invoice", "amount", "date", "method", "reference"), fixed=True),),
    columns=("date", "amount", "method", "reference"),
    related=(Related("invoice", ("date", "method", "reference", "amount")),),
    before_save=billing.prepare_payment,
    after_change=billing.follow_payment,
    new_title="Record a payment",
)

REFUNDS = ObjectType(
    model=Refund,
    slug="refunds",
    icon="undo-2",
    tone="purple",
    apps=("finance",),
    order=43,
    sections=(
        Section("Refund or credit note", ("invoice", "type", "amount", "reason", "description"), fixed=True),
    ),
    columns=("number", "invoice", "type", "status", "amount", "reason", "owner", "created_at"),
    highlights=("invoice", "type", "status", "amount", "owner"),
    detail=("invoice", "amount", "status"),
    related=(
        Related(
            "invoice",
            ("number", "type", "status", "reason", "amount"),
            "Refunds and credit notes",
            ("-created_at",),
        ),
    ),
    views=(ListView("review", "In review", ("status:is:in_review",)),),
    labels={"owner": "Raised by"},
    hints={
        "type": "A refund returns money that was paid. A credit note lowers what is owed.",
        "amount": "Saving issues it for good, or sends it for approval if it needs that.",
    },
    tones={"status": OUTCOME_TONES | {"issued": "green"}},
    before_save=billing.prepare_refund,
    after_change=billing.follow_refund,
    timeline=False,
    new_title="Refund or credit",
)
