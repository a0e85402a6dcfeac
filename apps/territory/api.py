"""Tools for whoever runs a territory."""

from decimal import Decimal
from typing import Annotated

from apps.territory import managing, statements
from apps.territory.economy.business import Remedy
from apps.territory.standing import Standing, manages
from apps.workplace.api.tools import Result, tool
from apps.workplace.models import Staff


@tool("GET", "territory", when=manages)
def get_territory(user: Staff) -> Result:
    """Your territory this week: cash, stock, the rival's prices, enquiries, cases, customers, and what last
    week brought. Amounts are in dollars. If `cash_at_close` stays below zero, you go bankrupt."""
    return Standing.of(user).overview()


@tool("GET", "territory/books", when=manages)
def get_territory_books(user: Staff) -> Result:
    """Your territory's assets, and each closed week's income, costs and net worth."""
    return statements.books(Standing.of(user))


@tool("POST", "territory", when=manages)
def manage_territory(
    user: Staff,
    quotes: Annotated[dict[str, Decimal] | None, "The price of one unit, by enquiring customer."] = None,
    orders: Annotated[dict[str, int] | None, "Units to order, by product."] = None,
    campaigns: Annotated[dict[str, Decimal] | None, "Dollars to spend, by segment."] = None,
    visits: Annotated[list[str] | None, "Customers or leads to meet for an hour."] = None,
    answers: Annotated[dict[str, Remedy] | None, "The remedy for a case, by customer."] = None,
) -> Result:
    """Send quotes, order stock, buy campaigns, book visits and answer cases, all or none. Use names, not
    ids. It adds to what you have done this week. Then wait for the week to close."""
    managing.manage(
        user,
        quotes=quotes or {},
        orders=orders or {},
        campaigns=campaigns or {},
        visits=visits or (),
        answers=answers or {},
    )
    seen = Standing.of(user).overview()
    return {name: seen[name] for name in ("cash", "cash_at_close")}
