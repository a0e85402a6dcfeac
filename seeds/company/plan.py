"""The pool of companies, and what each is built from."""

import re
from dataclasses import dataclass, replace
from datetime import datetime
from zoneinfo import ZoneInfo

from deskgym.spec.base import unknown
from seeds.stock import stock

MAX_SIZE = 10


class UnknownCompany(LookupError):
    pass


@dataclass(frozen=True)
class Plan:
    key: str
    name: str
    domain: str
    zone: str
    now: datetime
    business: str
    """Names a file in `fixtures/company/business`."""
    products: list[str]
    second_zone: str = "America/Denver"
    """Where the staff who are not at head office work."""
    held_out: bool = False
    size: int = 1
    """Multiplies the number of reps, support agents, customers, messages and meetings."""


def pool() -> dict[str, Plan]:
    return {
        key: Plan(key, **{**entry, "now": _local(entry["now"], entry["zone"])})
        for key, entry in stock("company/pool")["companies"].items()
    }


def plan_for(name: str) -> Plan:
    """Of a company in the pool, or of a larger one such as `halcyon-x10`."""
    sized = re.fullmatch(r"(.*)-x([0-9]+)", name)
    key, size = sized.groups() if sized else (name, "1")
    if key not in pool():
        raise UnknownCompany(unknown("company", key, pool()))
    if size not in map(str, range(1, MAX_SIZE + 1)):
        raise UnknownCompany(
            f"A company's size is from x1 to x{MAX_SIZE}, as in '{key}-x{MAX_SIZE}', not x{size}."
        )
    return pool()[key] if size == "1" else replace(pool()[key], key=name, size=int(size))


def _local(text: str, zone: str) -> datetime:
    return datetime.fromisoformat(text).replace(tzinfo=ZoneInfo(zone))
