"""What the company sells, at which prices, and the lines that put it on a deal."""

from decimal import Decimal

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

from apps.crm.models.deals import Deal
from apps.crm.models.numbered import currency_field, less, money_field, percent_field, sum_field
from apps.workplace import access
from apps.workplace.models import Record, Row
from apps.workplace.nature import Nature
from apps.workplace.rights import ADMIN, FINANCE, Reach, Rights

MAX_QUANTITY = 100_000
PRICE_DIGITS = 9
_KEEPERS = FINANCE | ADMIN
_CATALOGUE = Rights(create=_KEEPERS, edit=_KEEPERS, delete=_KEEPERS, changes=Reach.ALL)


class Product(Record):
    class Family(models.TextChoices):
        SUBSCRIPTION = "subscription"
        SUPPORT = "support"
        SERVICES = "services"

    name = models.CharField("product name", max_length=120)
    code = models.CharField("product code", max_length=20, blank=True)
    family = models.CharField(max_length=20, choices=Family, default=Family.SUBSCRIPTION)
    unit = models.CharField(max_length=40, blank=True)
    active = models.BooleanField(default=True)
    description = models.TextField(max_length=8000, blank=True)

    nature = Nature(free=("description",))
    rights = _CATALOGUE
    searchable = ("name", "code")

    class Meta:
        ordering = ["name", "id"]

    def __str__(self) -> str:
        return self.name


class PriceBook(Record):
    name = models.CharField("price book name", max_length=120)
    currency = currency_field()
    standard = models.BooleanField(default=False)
    active = models.BooleanField(default=True)
    description = models.TextField(max_length=8000, blank=True)

    nature = Nature(free=("description",))
    rights = _CATALOGUE
    searchable = ("name",)

    class Meta:
        ordering = ["name", "id"]

    def __str__(self) -> str:
        return self.name


class Price(Row):
    book = models.ForeignKey(PriceBook, models.CASCADE, related_name="prices", verbose_name="price book")
    product = models.ForeignKey(Product, models.CASCADE, related_name="prices")
    list_price = money_field(max_digits=PRICE_DIGITS)
    currency = currency_field(editable=False)

    nature = Nature(part_of="book", key=("book", "product"), derived=("currency",))
    rights = access.rights_of_part(PriceBook, "book")

    class Meta:
        ordering = ["product__name", "book__name", "id"]

    def __str__(self) -> str:
        return str(self.product)


class Line(Row):
    """A line keeps the list price of the day on which it was added."""

    product = models.ForeignKey(Product, models.PROTECT, related_name="+")
    quantity = models.PositiveIntegerField(
        default=1, validators=[MinValueValidator(1), MaxValueValidator(MAX_QUANTITY)]
    )
    list_price = sum_field()
    sales_price = money_field(max_digits=PRICE_DIGITS, null=True, blank=True)
    discount = percent_field()
    total = sum_field()
    currency = currency_field(editable=False)

    nature = Nature(derived=("list_price", "total", "currency"))

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return str(self.product)

    @property
    def unit_price(self) -> Decimal:
        return self.list_price if self.sales_price is None else Decimal(self.sales_price)

    def reckon(self) -> None:
        if self.sales_price == self.list_price:
            self.sales_price = None
        self.total = less(self.unit_price * self.quantity, self.discount)


class LineItem(Line):
    deal = models.ForeignKey(Deal, models.CASCADE, related_name="lines")

    nature = Nature(part_of="deal", key=("deal", "product"))
    rights = access.rights_of_part(Deal, "deal")

    class Meta:
        ordering = ["product__name", "id"]
