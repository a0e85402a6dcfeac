"""The quotes in deals' stories, and the requests for approval that they call for."""

from datetime import datetime
from decimal import Decimal
from types import SimpleNamespace

from django.template.loader import render_to_string

from apps.crm.models import Contact, Deal, LineItem, Quote, QuoteLine
from apps.crm.selling.quotes import file_name
from apps.inbox.parts import File
from seeds.company.plan import Plan
from seeds.company.policies import first_values
from seeds.company.rows import Rows, unused_number
from seeds.dice import chance, dice, pick, weighted
from seeds.factories.memory import organization
from seeds.factories.quotes import QuoteFactory, ask_approval

Status = Quote.Status
WAITING_WITH_EACH = 3
OUTCOMES: dict[str, str] = {Status.IN_REVIEW: "pending", Status.REJECTED: "rejected"}


def order_number(deal: Deal) -> str:
    """The customer's, as their mail and our invoices both give it."""
    return f"PO-{deal.pk % 100_000:05}"


class Quoting:
    def __init__(self, plan: Plan, rows: Rows) -> None:
        self._rows, self._limits = rows, SimpleNamespace(**first_values(plan, "discounts"))
        self._waiting: list[int | None] = []
        self._lines: dict[int, list[QuoteLine]] = {}

    def standing(self, deal: Deal) -> tuple[Status, int]:
        """The status and discount for a deal that rests at Proposal. Each approver gets a few to decide."""
        limits = self._limits
        above = dice().randint(limits.rep_limit + 1, limits.manager_limit)
        steep = dice().randint(limits.manager_limit + 1, limits.ceiling)
        for approver, discount in ((deal.owner.manager_id, above), (None, steep)):
            if self._waiting.count(approver) < WAITING_WITH_EACH and chance(0.7):
                self._waiting.append(approver)
                return Status.IN_REVIEW, discount
        status = weighted({Status.DRAFT: 3, Status.SENT: 7, Status.APPROVED: 1, Status.REJECTED: 1})
        decided = status in (Status.APPROVED, Status.REJECTED) or chance(0.2)
        return status, above if decided else pick([0, 0, 3, 5, limits.rep_limit])

    def draft(
        self, deal: Deal, contact: Contact, items: list[LineItem], at: datetime, status: Status, discount: int
    ) -> Quote:
        """Its `modified_at` is when it was last touched, which for some is the approver's decision."""
        given = {"created_at": at, "status": status, "discount": Decimal(discount)}
        quote: Quote = QuoteFactory.build(number=unused_number(Quote), deal=deal, contact=contact, **given)
        self._rows.add(quote)
        kept = ("product", "quantity", "list_price", "discount", "total", "currency")
        lines = self._lines[quote.pk] = [
            self._rows.add(QuoteLine(quote=quote, **{name: getattr(item, name) for name in kept}))
            for item in sorted(items, key=lambda item: item.product.name)
        ]
        vars(quote).update(quote.sums(lines))
        if status != Status.DRAFT and quote.total_discount > self._limits.rep_limit:
            approval = ask_approval(quote, OUTCOMES.get(status, "approved"))
            assert approval
            moments = [approval.created_at, *approval.decisions.values_list("at", flat=True)]
            quote.modified_at = max(moments)
        return quote

    def paper(self, quote: Quote) -> File:
        """What the Send button attaches."""
        shown = {"quote": quote, "lines": self._lines[quote.pk], "company": organization()}
        return File(file_name(quote), render_to_string("crm/quotes/paper.txt", shown).encode())
