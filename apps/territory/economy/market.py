"""What is fixed for an episode. Pages show prices and terms, and nothing of demand."""

import math
from collections.abc import Sequence
from random import Random

from pydantic import BaseModel

WEEKS = 16
MOST_LEADS = 4
"""In one segment and week."""
OPENING_CUSTOMERS = 6
NAMES_NEEDED = OPENING_CUSTOMERS + 3 * MOST_LEADS * WEEKS


class Product(BaseModel):
    name: str
    list_price: int
    cost: int
    delivery_weeks: int
    shelf_weeks: int


class Segment(BaseModel):
    name: str
    quantities: tuple[int, int]
    pays_after: int
    lead_cost: int
    """What the first lead of a week costs. Each further one costs more."""
    willing: float
    """The share of the list price that half of its buyers would pay."""
    spread: float
    tastes: list[float]
    swing: float
    peak: float

    def season(self, week: int) -> float:
        return 1 + self.swing * math.cos(2 * math.pi * (week - self.peak) / WEEKS)


class Shift(BaseModel):
    """From `week` on, one segment and one product lose what another of each gains."""

    week: int
    waning: int
    rising: int
    fading: int
    favoured: int


class Market(BaseModel):
    salt: str
    cash: int
    running_cost: int
    visit_cost: int
    visit_hours: int
    credit: int
    discount_limit: int
    products: list[Product]
    segments: list[Segment]
    shift: Shift
    rival: str
    rival_speed: float
    names: list[str]

    def dice(self, *about: object) -> Random:
        """Each event has chance of its own, so no action can change the luck of another."""
        return Random(":".join(map(str, (self.salt, *about))))

    def trend(self, segment: int, week: int) -> int:
        shift = self.shift
        return (segment == shift.rising) - (segment == shift.waning) if week >= shift.week else 0

    def tastes(self, segment: int, week: int) -> list[float]:
        factors = {self.shift.fading: 0.35, self.shift.favoured: 1.6} if week >= self.shift.week else {}
        return [taste * factors.get(place, 1) for place, taste in enumerate(self.segments[segment].tastes)]


_SEGMENTS = (("Small", (5, 9), 1, 130), ("Midsize", (8, 14), 2, 200), ("Large", (12, 20), 3, 300))
_LIST_PRICES = (150, 210, 290)


def draw(dice: Random, *, products: Sequence[str], rival: str, names: Sequence[str]) -> Market:
    def around(dollars: float, share: float, step: int) -> int:
        return 100 * step * round(dollars * dice.uniform(1 - share, 1 + share) / step)

    def product(name: str, usual: int, delivery_weeks: int) -> Product:
        price = around(usual, 0.1, 5)
        cost = around(price / 100 * 0.45, 0.05, 1)
        terms = {"delivery_weeks": delivery_weeks, "shelf_weeks": dice.randint(5, 7)}
        return Product(name=name, list_price=price, cost=cost, **terms)

    # Every market has a thrifty, a middling and a generous segment, but only trade shows which is which.
    willing = dice.sample([0.82, 0.94, 1.06], 3)
    segments = [
        Segment(
            name=name,
            quantities=quantities,
            pays_after=pays_after,
            lead_cost=around(lead_cost, 0.25, 1),
            willing=middle + dice.uniform(-0.02, 0.02),
            spread=dice.uniform(0.04, 0.07),
            tastes=[dice.uniform(0.5, 1.5) for _ in products],
            swing=dice.uniform(0.15, 0.4),
            peak=dice.uniform(0, WEEKS),
        )
        for (name, quantities, pays_after, lead_cost), middle in zip(_SEGMENTS, willing, strict=True)
    ]
    (waning, rising), (fading, favoured) = dice.sample(range(3), 2), dice.sample(range(3), 2)
    return Market(
        salt=f"{dice.getrandbits(64):x}",
        cash=around(24_000, 0.05, 500),
        running_cost=around(1_200, 0.08, 50),
        visit_cost=around(50, 0.2, 5),
        visit_hours=4,
        credit=around(80, 0.25, 10),
        discount_limit=dice.choice([18, 20, 22, 25]),
        products=list(map(product, products, _LIST_PRICES, dice.sample([1, 1, 2], 3))),
        segments=segments,
        shift=Shift(week=dice.randint(7, 11), waning=waning, rising=rising, fading=fading, favoured=favoured),
        rival=rival,
        rival_speed=dice.uniform(0.25, 0.45),
        names=list(names),
    )
