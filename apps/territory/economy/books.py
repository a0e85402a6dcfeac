"""Double-entry books: an amount can only move from one account to another."""

from enum import StrEnum

from pydantic import BaseModel


class Account(StrEnum):
    CASH = "Cash"
    OWED = "Owed by customers"
    STOCK = "Stock"
    ON_ORDER = "Stock on order"
    PREPAID = "Campaigns under way"
    CUSTOMERS = "Value of customers"
    CAPITAL = "Capital"
    SALES = "Sales"
    GOODS = "Cost of goods"
    CAMPAIGNS = "Campaigns"
    RUNNING = "Running costs"
    SERVICE = "Visits and cases"
    WRITTEN_OFF = "Written off"
    LOYALTY = "Change in customers"


ASSETS = tuple(Account)[: tuple(Account).index(Account.CAPITAL)]
RESULTS = tuple(Account)[len(ASSETS) + 1 :]


class Books(BaseModel):
    """A debit is positive, so the balances add up to nothing."""

    balances: dict[Account, int] = dict.fromkeys(Account, 0)

    def __getitem__(self, account: Account) -> int:
        return self.balances[account]

    def post(self, amount: int, source: Account, target: Account) -> None:
        self.balances[source] -= amount
        self.balances[target] += amount

    @property
    def worth(self) -> int:
        return sum(self[account] for account in ASSETS)

    @property
    def opening_worth(self) -> int:
        return -self[Account.CAPITAL]
