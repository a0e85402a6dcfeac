"""Quotes, their lines, and requests for approval."""

from apps.crm.models import Approval, Quote, QuoteLine
from apps.crm.objects.products import LINE, LINE_FIELDS
from apps.crm.selling import quotes
from apps.workplace.objects.declaration import ListView, ObjectType, Related, Section

OUTCOME_TONES = {"in_review": "amber", "pending": "amber", "approved": "teal", "rejected": "red"}
_UNANSWERED = "status:out:accepted|declined"
_IN_BRIEF = ("number", "status", "total_discount", "total", "expires")

QUOTES = ObjectType(
    model=Quote,
    slug="quotes",
    icon="file-text",
    tone="blue",
    apps=("sales", "finance"),
    order=28,
    sections=(
        Section("Quote information", ("name", "owner", "deal", "account", "contact", "expires")),
        Section("Pricing", ("discount", "tax_rate", "price_book", "currency")),
        Section("Terms", ("description",)),
        Section("Totals", ("list_total", "subtotal", "net", "tax"), collapsed=True, fixed=True),
    ),
    columns=("number", "account", "status", "total_discount", "total", "expires", "owner"),
    highlights=("account", "status", "total", "total_discount", "expires", "owner"),
    detail=("account", "status", "total"),
    related=(
        Related("deal", _IN_BRIEF, sort=("-created_at",)),
        Related("account", _IN_BRIEF, sort=("-created_at",)),
    ),
    views=(
        ListView("open", "Open quotes", (_UNANSWERED,), sort="expires"),
        ListView("review", "In review", ("status:is:in_review",)),
        ListView("expired", "Expired quotes", (_UNANSWERED, "expires:during:before_today"), sort="-expires"),
    ),
    labels={"number": "Quote number"},
    hints={"discount": "In percent, on top of any discount on a line.", "tax_rate": "In percent."},
    kinds={"discount": "percent", "tax_rate": "percent", "total_discount": "percent"},
    tones={"status": OUTCOME_TONES | {"sent": "blue", "accepted": "green", "declined": "red"}},
    before_save=quotes.prepare,
    after_change=quotes.follow,
    locked=quotes.lock_on,
    frozen=lambda quote: {"deal": "A quote can't be moved."},
    timeline=False,
    own_form=True,
)

QUOTE_LINES = ObjectType(
    model=QuoteLine,
    slug="quote-lines",
    sections=(Section("Quote line", ("quote", *LINE_FIELDS), fixed=True),),
    after_change=quotes.follow_line,
    **LINE,
)

APPROVALS = ObjectType(
    model=Approval,
    slug="approvals",
    icon="stamp",
    tone="amber",
    apps=("sales", "finance"),
    order=39,
    sections=(Section("Request", ("quote", "refund", "owner", "status", "comment"), fixed=True),),
    columns=("subject", "status", "created_by", "created_at", "owner"),
    highlights=("status", "created_by", "created_at", "owner"),
    detail=("status", "owner"),
    views=(
        ListView("waiting", "Waiting for me", ("status:is:pending",), scope="mine", sort="created_at"),
        ListView("pending", "All pending", ("status:is:pending",), sort="created_at"),
    ),
    opens_at="waiting",
    labels={"owner": "Approver", "created_by": "Submitted by", "created_at": "Submitted"},
    tones={"status": OUTCOME_TONES},
    timeline=False,
    read_only=True,
)
