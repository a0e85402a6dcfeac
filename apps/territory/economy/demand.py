"""Who asks for what, what they would pay, and how the rival answers."""

import math
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import get_args

from apps.territory.economy.business import Business, Buyer, Complaint, Decided, Enquiry, Trouble
from apps.territory.economy.market import MOST_LEADS, Market

ENQUIRY_WEEKS = 2
RIVAL_USUAL, RIVAL_FLOOR = 0.96, 0.65
_REACH = 2.5
"""The leads that any campaign could find in a segment, in an ordinary week."""
_HIGHEST = 1.3
"""Without a bound, an absurd price would be a lottery ticket."""


def newcomer(market: Market, business: Business, key: str, segment: int) -> Buyer:
    buyer = Buyer(key=key, name=market.names[business.named], segment=segment)
    business.named += 1
    business.buyers.append(buyer)
    return buyer


def enquire(market: Market, buyer: Buyer, week: int) -> None:
    dice, segment = market.dice("enquiry", buyer.key, week), market.segments[buyer.segment]
    rank = dice.uniform(0.01, 0.99)
    usual = segment.willing + 0.06 * market.trend(buyer.segment, week) + 0.1 * (segment.season(week) - 1)
    buyer.enquiry = Enquiry(
        product=dice.choices(range(len(market.products)), market.tastes(buyer.segment, week))[0],
        quantity=dice.randint(*segment.quantities),
        since=week,
        ceiling=usual + segment.spread * math.log(rank / (1 - rank)),
    )


def complain(market: Market, buyer: Buyer, week: int) -> None:
    dice = market.dice("complaint", buyer.key, week)
    trouble, product = dice.choice(get_args(Trouble)), dice.randrange(len(market.products))
    buyer.complaint = Complaint(trouble=trouble, product=product, since=week)


def arrive(market: Market, business: Business, campaigns: Mapping[str, int]) -> None:
    """The leads, repeat orders and cases of the week that has just opened."""
    week = business.week
    for buyer in business.customers:
        dice, season = market.dice("customer", buyer.key, week), market.segments[buyer.segment].season(week)
        wants, troubled = dice.random() < 0.2 * season * (buyer.loyalty or 0), dice.random() < 0.06
        if wants and not buyer.enquiry:
            enquire(market, buyer, week)
        if troubled and not buyer.complaint:
            complain(market, buyer, week)
    for place, segment in enumerate(market.segments):
        reach = _REACH * segment.season(week) * (1 + 0.35 * market.trend(place, week))
        found = reach * (1 - math.exp(-campaigns.get(segment.name, 0) / (segment.lead_cost * _REACH)))
        count = min(int(found + market.dice("leads", place, week).random()), MOST_LEADS)
        business.trade[place].leads += count
        for number in range(count):
            enquire(market, newcomer(market, business, f"{week}.{place}.{number}", place), week)


def would_pay(business: Business, buyer: Buyer, enquiry: Enquiry, *, visited: bool) -> float:
    """As a share of the list price."""
    stale = 0.05 * (business.week - enquiry.since)
    rival = 0.35 * (business.rival[enquiry.product] - RIVAL_USUAL)
    loyal = 0.1 * ((buyer.loyalty or 0.5) - 0.5)
    return min(enquiry.ceiling - stale + rival + loyal + 0.05 * visited, _HIGHEST)


def move_rival(market: Market, business: Business, decided: Sequence[Decided]) -> None:
    """It undercuts the week's sales. A price war is quick to start, and slow to end."""
    for place, product in enumerate(market.products):
        # Quotes that nobody took don't count, or an absurd one would lure its prices up.
        sales = [each for each in decided if each.product == place and each.outcome == "won"]
        seen = [(each.price or 0) / product.list_price for each in sales]
        aim = min(max(fmean(seen) - 0.02, RIVAL_FLOOR), RIVAL_USUAL) if seen else RIVAL_USUAL
        gap = aim - business.rival[place]
        business.rival[place] += gap * market.rival_speed * (1 if gap < 0 else 0.5)
