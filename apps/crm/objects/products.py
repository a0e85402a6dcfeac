"""Products, price books and a deal's line items."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Q
from django.db.models.functions import Coalesce

from apps.crm.models import LineItem, Price, PriceBook, Product
from apps.crm.selling import lines
from apps.workplace.objects.declaration import Computed, ListView, ObjectType, Related, Save, Section

LINE_FIELDS = ("product", "quantity", "sales_price", "discount")
LINE_COLUMNS = ("product", "quantity", "list_price", "unit_price", "discount", "total")
LINE: dict[str, Any] = {
    "icon": "package",
    "tone": "teal",
    "columns": LINE_COLUMNS,
    "computed": (Computed("unit_price", Coalesce("sales_price", "list_price"), "money"),),
    "kinds": {"discount": "percent"},
    "hints": {"sales_price": "Leave this empty to use the list price.", "discount": "In percent."},
    "before_save": lines.price_line,
}


def _keep_one_standard(save: Save) -> None:
    book = save.record
    other = PriceBook.objects.filter(standard=True, currency=book.currency).exclude(pk=book.pk).first()
    if book.standard and other and save.verb != "delete":
        raise ValidationError({"standard": f"{other} is already the standard book for {book.currency}."})


def _price_once(save: Save) -> None:
    price = save.record
    if price.book.prices.filter(product=price.product).exclude(pk=price.pk).exists():
        raise ValidationError({"product": f"{price.product} already has a price in this book."})
    price.currency = price.book.currency


PRODUCTS = ObjectType(
    model=Product,
    slug="products",
    icon="package",
    tone="teal",
    apps=("finance",),
    order=44,
    sections=(
        Section("Product information", ("name", "owner", "code", "family", "unit", "active")),
        Section("Description", ("description",)),
    ),
    columns=("name", "code", "family", "unit", "active"),
    highlights=("code", "family", "unit", "active"),
    detail=("code", "unit"),
    views=(ListView("active", "Active products", ("active:is:yes",)),),
    offered=Q(active=True),
    timeline=False,
)

PRICE_BOOKS = ObjectType(
    model=PriceBook,
    slug="price-books",
    icon="book-open",
    tone="teal",
    apps=("finance",),
    order=45,
    sections=(
        Section("Price book", ("name", "owner", "currency", "standard", "active", "description"), fixed=True),
    ),
    columns=("name", "currency", "standard", "active"),
    highlights=("currency", "standard", "active"),
    detail=("currency",),
    offered=Q(active=True),
    frozen=lambda book: {"currency": "Remove the prices to change this."} if book.prices.exists() else {},
    after_change=_keep_one_standard,
    timeline=False,
)

PRICES = ObjectType(
    model=Price,
    slug="prices",
    icon="tag",
    tone="teal",
    sections=(Section("Price", ("book", "product", "list_price"), fixed=True),),
    columns=("product", "list_price"),
    related=(Related("book", ("product", "list_price")), Related("product", ("book", "list_price"))),
    before_save=_price_once,
)

LINE_ITEMS = ObjectType(
    model=LineItem,
    slug="line-items",
    order=27,
    sections=(Section("Line item", ("deal", *LINE_FIELDS), fixed=True),),
    related=(Related("deal", LINE_COLUMNS),),
    after_change=lines.sum_deal,
    **LINE,
)
