"""Pricing the lines of a deal or a quote, and keeping a deal's amount their sum."""

from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Q

from apps.crm.models import Deal, LineItem, Price, PriceBook, Product, Quote, QuoteLine
from apps.crm.models.numbered import cents, less
from apps.crm.models.products import Line
from apps.workplace.objects.declaration import Save
from apps.workplace.objects.services import automate
from apps.workplace.transactions import derived

MAX_LINES = 100


def list_price(product: Product, currency: str, book: PriceBook | None = None) -> Decimal:
    """From the book, or else from the standard book of the currency."""
    prices = Price.objects.filter(product=product, book__currency=currency, book__deleted_at=None)
    found = prices.filter(Q(book=book) | Q(book__standard=True)).order_by("book__standard", "id").first()
    if found is None:
        raise ValidationError({"product": f"{product} has no price in {currency}."})
    return Decimal(found.list_price)


def price_line(save: Save) -> None:
    line = save.record
    whole = line.deal if isinstance(line, LineItem) else line.quote
    if "product" in save.old:
        others = whole.lines.exclude(pk=line.pk)
        if others.filter(product=line.product).exists():
            raise ValidationError({"product": f"{line.product} already has a line here. Edit that one."})
        if others.count() >= MAX_LINES:
            raise ValidationError(f"There can be at most {MAX_LINES} lines.")
        line.currency = whole.currency
        line.list_price = list_price(line.product, whole.currency, whole.price_book)
    line.reckon()


def sum_deal(save: Save) -> None:
    """Not derived: users type the amount at other times, so a line that came and went must not hide it."""
    deal = Deal.objects.get(pk=save.record.deal_id)
    automate(save.user, deal, amount=sum_of_lines(deal))


def sum_of_lines(deal: Deal) -> Decimal | None:
    """Added here, since SQLite adds in floating point and gives more than cents."""
    totals = list(deal.lines.values_list("total", flat=True))
    return sum(totals, Decimal(0)) if totals else None


def frozen_by_lines(deal: Deal) -> dict[str, str]:
    if not deal.lines.exists():
        return {}
    priced = "Remove the line items to change this."
    return {"amount": "This is the sum of the line items.", "currency": priced, "price_book": priced}


def check_book(save: Save) -> None:
    book, currency = save.record.price_book, save.record.currency
    if book and book.currency != currency and {"price_book", "currency"} & set(save.old):
        raise ValidationError({"price_book": f"{book} is in {book.currency}, not {currency}."})


def move_quotes(save: Save) -> None:
    if save.verb == "edit" and "account" in save.old:
        with derived():
            Quote.with_binned.filter(deal=save.record).update(account=save.record.account)


def copy_lines(lines: Iterable[Line], whole: Deal | Quote, *, further: Decimal = Decimal(0)) -> list[Line]:
    """Copy lines at the prices that they have, with a `further` discount folded into each."""
    copies: list[Any] = []
    for line in lines:
        kept = ("product", "quantity", "list_price", "sales_price", "discount", "currency")
        values: dict[str, Any] = {name: getattr(line, name) for name in kept}
        copy = LineItem(deal=whole, **values) if isinstance(whole, Deal) else QuoteLine(quote=whole, **values)
        if further and line.discount:
            copy.sales_price = less(line.unit_price, line.discount)
        copy.discount = cents(further or line.discount)
        copy.reckon()
        copies.append(copy)
    whole.lines.bulk_create(copies)
    return copies
