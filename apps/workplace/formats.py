"""How dates, times and amounts are written, in the zone that the request has activated."""

from datetime import date, datetime, time
from decimal import Decimal

from django.utils import timezone

SYMBOLS = {"USD": "$", "EUR": "€", "GBP": "£", "CAD": "CA$", "AUD": "A$", "JPY": "¥"}
IN_DOLLARS = {"USD": Decimal(1), "EUR": Decimal("1.10"), "GBP": Decimal("1.25")}


def day(value: date) -> str:
    if isinstance(value, datetime):
        value = timezone.localtime(value)
    return f"{value:%b} {value.day}, {value.year}"


def clock_time(value: datetime | time) -> str:
    if isinstance(value, datetime):
        value = timezone.localtime(value)
    return f"{value.hour % 12 or 12}:{value.minute:02} {'AM' if value.hour < 12 else 'PM'}"


def moment(value: datetime) -> str:
    return f"{day(value)}, {clock_time(value)}"


def number(value: Decimal | int) -> str:
    """With separators, and with cents only when there are some."""
    return f"{value:,.0f}" if value == int(value) else f"{value:,.2f}"


def money(value: Decimal | int, currency: str = "USD") -> str:
    return f"{'-' if value < 0 else ''}{SYMBOLS.get(currency, f'{currency} ')}{number(max(value, -value))}"
