"""All that the manager may know, in dollars. The page, the tool and the digest show nothing else."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from apps.territory.economy import weeks
from apps.territory.economy.business import Business, Plan, Report
from apps.territory.economy.demand import ENQUIRY_WEEKS
from apps.territory.economy.market import WEEKS, Market

Shown = dict[str, Any]


def dollars(cents: int) -> float:
    return cents / 100 if cents % 100 else cents // 100


def in_cents(amounts: Mapping[str, float | Decimal]) -> dict[str, int]:
    return {name: round(100 * amount) for name, amount in amounts.items()}


def overview(market: Market, business: Business, plan: Plan, last: Report | None) -> Shown:
    """`plan` is what has been done so far this week."""
    books, week = business.books, business.week
    cash = weeks.spare_cash(market, business, plan)
    coming = sum(debt.amount for debt in business.debts if debt.due == week)
    return {
        "week": min(week, WEEKS),
        "weeks": WEEKS,
        "over": business.over,
        "bankrupt": business.bankrupt,
        "cash": dollars(cash),
        "net_worth": dollars(books.worth),
        "opening_worth": dollars(books.opening_worth),
        "payments_coming": dollars(coming),
        "cash_at_close": dollars(
            cash + coming - market.running_cost - weeks.service_costs(market, business, plan)
        ),
        "running_cost": dollars(market.running_cost),
        "discount_limit": market.discount_limit,
        "visits_left": max(market.visit_hours - len(plan.visits), 0),
        "visit_cost": dollars(market.visit_cost),
        "rival": market.rival,
        "products": [_product(market, business, plan, place) for place in range(len(market.products))],
        "segments": [
            {
                "name": segment.name,
                "pays_after_weeks": segment.pays_after,
                "campaign": dollars(plan.campaigns.get(segment.name, 0)),
                **trade.model_dump(exclude={"asked"}),
                "percent_of_list": round(100 * trade.asked / trade.quoted, 1) if trade.quoted else None,
                "spent": dollars(trade.spent),
                "margin": dollars(trade.margin),
            }
            for segment, trade in zip(market.segments, business.trade, strict=True)
        ],
        "enquiries": [
            {
                "customer": buyer.name,
                "segment": market.segments[buyer.segment].name,
                "product": market.products[enquiry.product].name,
                "quantity": enquiry.quantity,
                "lead": buyer.loyalty is None,
                "weeks_left": enquiry.since + ENQUIRY_WEEKS - week,
                "quoted": dollars(plan.quotes[buyer.name]) if buyer.name in plan.quotes else None,
                "visit": buyer.name in plan.visits,
            }
            for buyer in business.buyers
            if (enquiry := buyer.enquiry)
        ],
        "cases": [
            {
                "customer": buyer.name,
                "type": complaint.trouble,
                "product": market.products[complaint.product].name,
                "answer": plan.answers.get(buyer.name),
            }
            for buyer in business.buyers
            if (complaint := buyer.complaint)
        ],
        "customers": [
            {
                "customer": buyer.name,
                "segment": market.segments[buyer.segment].name,
                "satisfaction": round(100 * (buyer.loyalty or 0)),
                "visit": buyer.name in plan.visits,
            }
            for buyer in business.customers
        ],
        "last_week": told(market, last) if last else None,
    }


def told(market: Market, report: Report) -> Shown:
    return {
        "profit": dollars(sum(report.results.values())),
        "results": {account.value: dollars(amount) for account, amount in report.results.items()},
        "decided": [
            {
                **each.model_dump(),
                "segment": market.segments[each.segment].name,
                "product": market.products[each.product].name,
                "price": None if each.price is None else dollars(each.price),
            }
            for each in report.decided
        ],
        **report.model_dump(include={"left", "breaches", "news"}),
    }


def _product(market: Market, business: Business, plan: Plan, place: int) -> Shown:
    product, shelved = market.products[place], business.shelved(place)
    coming = [lot for lot in business.lots if lot.product == place and lot.arrives > business.week]
    last_chance = business.week + 1 - product.shelf_weeks
    return {
        **product.model_dump(),
        "list_price": dollars(product.list_price),
        "cost": dollars(product.cost),
        "rival_price": round(product.list_price * business.rival[place] / 100),
        "in_stock": sum(lot.quantity for lot in shelved),
        "going_stale": sum(lot.quantity for lot in shelved if lot.arrives <= last_chance),
        "on_order": sum(lot.quantity for lot in coming) + plan.orders.get(product.name, 0),
    }
