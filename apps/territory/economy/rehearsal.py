"""A whole episode without the workplace around it, from which a task takes its solutions."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from apps.territory.economy import weeks
from apps.territory.economy.business import Business, Plan
from apps.territory.economy.market import Market
from apps.territory.economy.overview import Shown, in_cents, overview


@dataclass(frozen=True)
class Rehearsal:
    decisions: list[dict[str, Any]]
    """For each week, the arguments of the tool `manage_territory`."""
    business: Business


def plan_of(decisions: dict[str, Any]) -> Plan:
    """From dollars."""
    amounts = {kind: in_cents(decisions.get(kind, {})) for kind in ("quotes", "campaigns")}
    return Plan.model_validate(decisions | amounts)


def rehearse(market: Market, strategy: Callable[[Shown], dict[str, Any]]) -> Rehearsal:
    business, report, made = weeks.opening(market), None, []
    while not business.over:
        made.append(strategy(overview(market, business, Plan(), report)))
        report = weeks.close(market, business, plan_of(made[-1]))
    return Rehearsal(made, business)
