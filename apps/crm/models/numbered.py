"""Amounts, currencies and document numbers, which quotes, contracts and invoices share."""

from decimal import ROUND_HALF_UP, Decimal
from typing import Any, ClassVar

from django.db import models

from apps.workplace.models import Record
from apps.workplace.nature import Nature
from apps.workplace.transactions import draw_id

CURRENCIES = [(code, code) for code in ("USD", "EUR", "GBP")]
CENT = Decimal("0.01")


def cents(value: Decimal) -> Decimal:
    return value.quantize(CENT, ROUND_HALF_UP)


def less(value: Decimal, percent: Decimal) -> Decimal:
    return cents(value * (100 - percent) / Decimal(100))


def money_field(label: str | None = None, **options: Any) -> "models.DecimalField[Any, Any]":
    return models.DecimalField(label, **{"max_digits": 15, "decimal_places": 2, **options})


def sum_field(label: str | None = None) -> "models.DecimalField[Decimal, Decimal]":
    """An amount that Desk works out."""
    return money_field(label, default=Decimal(0), editable=False)


def percent_field(label: str | None = None, **options: Any) -> "models.DecimalField[Decimal, Decimal]":
    return models.DecimalField(label, max_digits=5, decimal_places=2, default=Decimal(0), **options)


def currency_field(*, editable: bool = True) -> "models.CharField[str, str]":
    return models.CharField(max_length=3, choices=CURRENCIES, default="USD", editable=editable)


class Numbered(Record):
    """Numbers are drawn, not counted, so that the newest record can't be told by its number."""

    PREFIX: ClassVar[str]

    number = models.CharField(max_length=12, unique=True, editable=False)

    nature = Nature(derived=("number",))

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.number

    @classmethod
    def new_number(cls) -> str:
        while True:
            number = f"{cls.PREFIX}-{200_000 + draw_id(f'{cls._meta.label}.number') % 800_000}"
            if not cls.with_binned.filter(number=number).exists():
                return number
