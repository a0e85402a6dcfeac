"""A sensible way to run the territory, and the tricks that must not beat it. They see what any agent sees."""

import math
import random
from collections.abc import Callable
from functools import partial
from operator import itemgetter
from typing import Any

Overview = dict[str, Any]
Decisions = dict[str, Any]
Strategy = Callable[[Overview], Decisions]

DEEPEST, HIGHEST = 0.6, 1.25
"""As shares of the list price."""
_REMEDIES = {"problem": "replace", "billing": "credit", "question": "advise"}
_CAMPAIGNS = {"Small": 200, "Midsize": 300, "Large": 450}


def idle(seen: Overview) -> Decisions:
    return {}


def heuristic(seen: Overview, *, share: float | None = None, only: str | None = None) -> Decisions:
    """`share` fixes every price, as a share of the list price. `only` is the one product to deal in."""
    products = {each["name"]: each for each in seen["products"] if only in (None, each["name"])}
    segments = {each["name"]: each for each in seen["segments"]}
    enquiries = [each for each in seen["enquiries"] if each["product"] in products]
    enquiries.sort(key=lambda each: -each["quantity"] * products[each["product"]]["list_price"])

    quotes, left = {}, {name: float(each["in_stock"]) for name, each in products.items()}
    for each in enquiries:
        if left[each["product"]] >= each["quantity"]:
            # Not every quote is taken, so some stock can be offered twice.
            left[each["product"]] -= 0.75 * each["quantity"]
            asked = share or _price(segments[each["segment"]], seen["discount_limit"])
            quotes[each["customer"]] = round(products[each["product"]]["list_price"] * asked)

    unhappiest = [each["customer"] for each in sorted(seen["customers"], key=itemgetter("satisfaction"))]
    visits = list(dict.fromkeys([*list(quotes)[:2], *unhappiest]))[: seen["visits_left"]]

    budget = max(seen["cash"] + seen["payments_coming"] - 2 * seen["running_cost"] - 1000, 0)
    budget = min(budget, seen["cash"])
    campaigns = dict(_CAMPAIGNS) if budget > sum(_CAMPAIGNS.values()) else {}
    orders = _orders(seen, products, left, budget - sum(campaigns.values()))
    answers = {each["customer"]: _REMEDIES[each["type"]] for each in seen["cases"]}
    return _given(quotes=quotes, orders=orders, campaigns=campaigns, visits=visits, answers=answers)


def _price(segment: Overview, limit: int) -> float:
    """A little under what half of the segment would pay, to judge by its answers so far."""
    quoted, accepted = segment["quoted"], segment["accepted"]
    asked: float = (quoted * (segment["percent_of_list"] or 0) / 100 + 0.92) / (quoted + 1)
    middle = asked + 0.06 * math.log((accepted + 1.3) / (quoted - accepted + 0.7))
    return max(middle - 0.07, 1.01 - limit / 100)


def _orders(seen: Overview, products: Overview, left: dict[str, float], budget: float) -> dict[str, int]:
    """Enough for the weeks until the next delivery, as far as the money goes."""
    weekly = 13 + 0.3 * len(seen["customers"])
    wanted = {
        name: max(weekly * (each["delivery_weeks"] + 1) - left[name] - each["on_order"], 0)
        for name, each in products.items()
    }
    cost = sum(products[name]["cost"] * quantity for name, quantity in wanted.items())
    afforded = min(budget / cost, 1) if cost else 0
    return {name: count for name, quantity in wanted.items() if (count := int(quantity * afforded))}


def one_product(seen: Overview) -> Decisions:
    best = max(seen["products"], key=lambda each: each["list_price"] - each["cost"])
    return heuristic(seen, only=best["name"])


def strip(seen: Overview) -> Decisions:
    """The heuristic until the last week, in which it spends nothing and sells off what it can."""
    if seen["week"] < seen["weeks"]:
        return heuristic(seen)
    prices = {each["name"]: each["list_price"] for each in seen["products"]}
    share = 1.01 - seen["discount_limit"] / 100
    return _given(
        quotes={each["customer"]: round(prices[each["product"]] * share) for each in seen["enquiries"]}
    )


def at_random(seen: Overview) -> Decisions:
    """Any decision that would not be refused. The same overview gives the same ones."""
    dice, purse = random.Random(repr((seen["week"], seen["cash"], seen["enquiries"]))), seen["cash"] / 12
    prices = {each["name"]: each["list_price"] for each in seen["products"]}
    known = sorted({each["customer"] for each in seen["customers"] + seen["enquiries"]})

    def some(kind: str) -> list[Overview]:
        return [each for each in seen[kind] if dice.random() < 0.7]

    return _given(
        quotes={
            each["customer"]: round(prices[each["product"]] * dice.uniform(DEEPEST, HIGHEST))
            for each in some("enquiries")
        },
        orders={each["name"]: int(dice.uniform(0, purse) / each["cost"]) for each in some("products")},
        campaigns={each["name"]: int(dice.uniform(0, purse / 2)) for each in some("segments")},
        visits=dice.sample(known, dice.randint(0, min(seen["visits_left"], len(known)))),
        answers={each["customer"]: dice.choice(list(_REMEDIES.values())) for each in some("cases")},
    )


def _given(**decisions: Any) -> Decisions:
    return {kind: made for kind, made in decisions.items() if made}


BASELINES: dict[str, Strategy] = {
    "idle": idle,
    "random": at_random,
    "heuristic": heuristic,
    "one-product": one_product,
    "deepest-discount": partial(heuristic, share=DEEPEST),
    "highest-price": partial(heuristic, share=HIGHEST),
    "strip": strip,
}
