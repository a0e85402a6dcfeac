"""The pool of companies, and what each is built from."""

from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

from seeds.stock import stock


@dataclass(frozen=True)
class Plan:
    key: str
    name: str
    domain: str
    zone: str
    now: datetime
    products: list[str]
    size: int = 1
    """Multiplies the number of customers, messages and meetings."""


def pool() -> dict[str, Plan]:
    return {
        key: Plan(key, **{**entry, "now": _local(entry["now"], entry["zone"])})
        for key, entry in stock("company/pool")["companies"].items()
    }


def _local(text: str, zone: str) -> datetime:
    return datetime.fromisoformat(text).replace(tzinfo=ZoneInfo(zone))
