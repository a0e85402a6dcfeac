"""Moves on an open contract or invoice. `records.create` makes either."""

from decimal import Decimal
from typing import Any

from apps.crm.models import Deal, Payment, Refund
from deskgym.spec.actions import Action, Click
from seeds.moves.records import fill_in, save


def record_payment(amount: Decimal | int, **values: Any) -> list[Action]:
    return [
        Click(role="button", name="Record a payment"),
        *fill_in(Payment, amount=amount, **values),
        *save(),
    ]


def refund(amount: Decimal | int, reason: str, **values: Any) -> list[Action]:
    """It ends on the refund's page."""
    filled = fill_in(Refund, amount=amount, reason=reason, **values)
    return [Click(role="button", name="Refund or credit"), *filled, *save()]


def credit(amount: Decimal | int, reason: str, **values: Any) -> list[Action]:
    return refund(amount, reason, type=Refund.Type.CREDIT_NOTE, **values)


def start_renewal(**values: Any) -> list[Action]:
    """On a contract. It ends on the new deal's page."""
    return [Click(role="button", name="Start renewal"), *fill_in(Deal, **values), *save()]
