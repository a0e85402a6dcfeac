"""The kind of business that the bound company is in, and what it sells."""

from typing import Any

from seeds.factories.memory import organization
from seeds.stock import stock


def _entry() -> Any:
    """A company outside the pool is taken to be like the first one in it."""
    pool, domain = list(stock("company/pool")["companies"].values()), organization().domain
    return next((entry for entry in pool if entry["domain"] == domain), pool[0])


def products() -> list[str]:
    return list(_entry()["products"])


def kind_of_business() -> str:
    return str(_entry()["business"])


def business() -> Any:
    return stock(f"company/business/{kind_of_business()}")


def with_own(shared: str, key: str) -> list[Any]:
    """A list that all companies draw on, and this kind's additions to it."""
    return [*stock(shared)[key], *business()[key]]
