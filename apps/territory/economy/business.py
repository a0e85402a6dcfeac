"""The state of the business, what its manager does in a week, and what came of that."""

from typing import Literal

from pydantic import BaseModel

from apps.territory.economy.books import Account, Books
from apps.territory.economy.market import WEEKS

Remedy = Literal["replace", "credit", "advise"]
Trouble = Literal["problem", "billing", "question"]
Outcome = Literal["won", "price", "rival", "no stock", "lapsed"]

REMEDY_FOR: dict[Trouble, Remedy] = {"problem": "replace", "billing": "credit", "question": "advise"}
_HALVING_BREACHES = 20


class Enquiry(BaseModel):
    product: int
    quantity: int
    since: int
    ceiling: float
    """The share of the list price that they would pay, before all that the manager and the rival do."""


class Complaint(BaseModel):
    trouble: Trouble
    product: int
    since: int


class Buyer(BaseModel):
    key: str
    """What their luck is drawn from. Names go in order of arrival, which campaigns change."""
    name: str
    segment: int
    loyalty: float | None = None
    """From 0 to 1. A lead has none."""
    enquiry: Enquiry | None = None
    complaint: Complaint | None = None


class Lot(BaseModel):
    product: int
    quantity: int
    unit_value: int
    arrives: int
    """The first week in which it can be sold."""


class Debt(BaseModel):
    amount: int
    due: int


class Trade(BaseModel):
    """A segment's results so far."""

    spent: int = 0
    leads: int = 0
    quoted: int = 0
    asked: float = 0
    """The sum of the quotes' shares of the list price."""
    accepted: int = 0
    margin: int = 0


class Plan(BaseModel):
    """A week's decisions, by the name of the buyer, product or segment."""

    quotes: dict[str, int] = {}
    """The price of a unit."""
    orders: dict[str, int] = {}
    campaigns: dict[str, int] = {}
    visits: list[str] = []
    answers: dict[str, Remedy] = {}


class Decided(BaseModel):
    customer: str
    segment: int
    product: int
    quantity: int
    price: int | None
    outcome: Outcome


class Report(BaseModel):
    """What a week brought."""

    results: dict[Account, int] = {}
    decided: list[Decided] = []
    left: list[str] = []
    breaches: list[str] = []
    news: list[str] = []


class Business(BaseModel):
    week: int = 1
    """The week that is open, or the one after the last."""
    books: Books = Books()
    buyers: list[Buyer] = []
    lots: list[Lot] = []
    debts: list[Debt] = []
    rival: list[float]
    """Its price of each product, as a share of our list price."""
    trade: list[Trade]
    named: int = 0
    customers_ever: int = 0
    breaches: int = 0
    bankrupt: bool = False

    @property
    def over(self) -> bool:
        return self.bankrupt or self.week > WEEKS

    @property
    def customers(self) -> list[Buyer]:
        return [buyer for buyer in self.buyers if buyer.loyalty is not None]

    @property
    def retention(self) -> float:
        return len(self.customers) / self.customers_ever

    @property
    def compliance(self) -> float:
        """Not a share of the work done, which quotes that nobody would take could pad."""
        return _HALVING_BREACHES / (_HALVING_BREACHES + self.breaches)

    def shelved(self, product: int) -> list[Lot]:
        """The oldest first."""
        return [lot for lot in self.lots if lot.product == product and lot.arrives <= self.week]
