"""Quotes, their lines, and what is kept when one is sent or reopened."""

from collections.abc import Sequence
from decimal import Decimal

from django.apps import apps
from django.db import models
from django.db.models import Q

from apps.crm.models.customers import Account, Contact
from apps.crm.models.deals import Deal
from apps.crm.models.numbered import Numbered, cents, currency_field, less, percent_field, sum_field
from apps.crm.models.products import Line, PriceBook
from apps.inbox.models import Message
from apps.workplace import access, clock
from apps.workplace.models import Row, Staff
from apps.workplace.nature import ALWAYS, Nature
from apps.workplace.rights import ADMIN, FINANCE, NOBODY, SALES, Rights

SUMS = ("list_total", "subtotal", "net", "tax", "total", "total_discount")


def _seen_by(user: Staff) -> Q:
    asked = apps.get_model("crm.Approval").objects.filter(owner=user).values("quote")
    return Q(deal__in=access.visible(user, Deal)) | Q(pk__in=asked)


class Quote(Numbered):
    PREFIX = "Q"

    class Status(models.TextChoices):
        DRAFT = "draft"
        IN_REVIEW = "in_review", "In review"
        APPROVED = "approved"
        REJECTED = "rejected"
        SENT = "sent"
        ACCEPTED = "accepted"
        DECLINED = "declined"

    name = models.CharField("quote name", max_length=160)
    deal = models.ForeignKey(Deal, models.PROTECT, related_name="quotes")
    account = models.ForeignKey(Account, models.PROTECT, null=True, editable=False, related_name="quotes")
    contact = models.ForeignKey(Contact, models.SET_NULL, null=True, blank=True, related_name="quotes")
    status = models.CharField(max_length=20, choices=Status, default=Status.DRAFT, editable=False)
    expires = models.DateField("expiry date")
    discount = percent_field()
    tax_rate = percent_field()
    description = models.TextField("terms", max_length=8000, blank=True)
    price_book = models.ForeignKey(PriceBook, models.SET_NULL, null=True, editable=False, related_name="+")
    currency = currency_field(editable=False)
    list_total = sum_field("total at list price")
    subtotal = sum_field()
    net = sum_field("total before tax")
    tax = sum_field()
    total = sum_field()
    total_discount = percent_field(editable=False)

    nature = Nature(
        derived=("account", "price_book", "currency", *SUMS), free=("name", "description", "expires")
    )
    rights = Rights(
        read=Deal.rights.read,
        create=SALES | ADMIN,
        edit=SALES | ADMIN,
        delete=SALES | ADMIN,
        sees=_seen_by,
        changes=lambda user: Q(deal__in=access.permitted(user, "edit", Deal.objects.all())),
        sees_all=FINANCE | ADMIN,
    )
    searchable = ("number", "name")

    class Meta:
        ordering = ["number", "id"]

    @property
    def expired(self) -> bool:
        return self.expires < clock.today() and self.status not in ANSWERED

    @property
    def reduction(self) -> Decimal:
        return self.subtotal - self.net

    def sums(self, lines: Sequence[Line]) -> dict[str, Decimal]:
        """The total discount counts every way of lowering the price, so that none avoids an approval."""
        listed = sum((line.list_price * line.quantity for line in lines), Decimal(0))
        subtotal = sum((line.total for line in lines), Decimal(0))
        net = less(subtotal, self.discount)
        tax = cents(net * self.tax_rate / 100)
        off = cents(100 * (listed - net) / listed) if listed > net else Decimal(0)
        return dict(zip(SUMS, (listed, subtotal, net, tax, net + tax, off), strict=True))


ANSWERED = (Quote.Status.ACCEPTED, Quote.Status.DECLINED)


class QuoteLine(Line):
    quote = models.ForeignKey(Quote, models.CASCADE, related_name="lines")

    nature = Nature(part_of="quote", key=("quote", "product"))
    rights = access.rights_of_part(Quote, "quote")

    class Meta:
        ordering = ["product__name", "id"]


class QuoteSending(Row):
    """A quote went to the customer, attached to `message`."""

    quote = models.ForeignKey(Quote, models.CASCADE, related_name="sendings")
    message = models.ForeignKey(Message, models.PROTECT, related_name="quote_sendings")

    nature = Nature(derived=("message",), about=("quote",), final=ALWAYS)
    rights = Rights(read=NOBODY)

    def __str__(self) -> str:
        return str(self.quote)


class QuoteReopening(Row):
    """A change made a quote a draft again. Undoing the change leaves this row, as the approval stays lost."""

    quote = models.ForeignKey(Quote, models.CASCADE, related_name="reopenings")

    nature = Nature(part_of="quote", incidental=True)
    rights = Rights(read=NOBODY)

    def __str__(self) -> str:
        return str(self.quote)
