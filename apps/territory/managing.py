"""What the manager decides. It is done at once, and customers answer when the week closes."""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from decimal import Decimal
from typing import TypeVar

from django.core.exceptions import ValidationError

from apps.calendar import availability
from apps.territory import paperwork
from apps.territory.economy import weeks
from apps.territory.economy.business import Plan, Remedy
from apps.territory.economy.overview import in_cents
from apps.territory.models import Commitment
from apps.territory.standing import VISIT, Standing
from apps.workplace import clock, formats
from apps.workplace.api.choices import choose
from apps.workplace.models import Staff
from apps.workplace.transactions import derived, service

MOST_OF_LIST = 2
_T = TypeVar("_T")


@service
def manage(
    user: Staff,
    *,
    quotes: Mapping[str, Decimal],
    orders: Mapping[str, int],
    campaigns: Mapping[str, Decimal],
    visits: Sequence[str],
    answers: Mapping[str, Remedy],
) -> None:
    """All of it or none."""
    standing = Standing.of(user)
    market, buyers = standing.market, standing.business.buyers
    if standing.business.over:
        raise ValidationError("The territory's books are closed.")
    plan = Plan(
        quotes=_named("enquiry from", in_cents(quotes), [each.name for each in buyers if each.enquiry]),
        orders=_named("product", orders, [each.name for each in market.products]),
        campaigns=_named("segment", in_cents(campaigns), [each.name for each in market.segments]),
        visits=list(_named("customer or lead", dict.fromkeys(visits), [each.name for each in buyers])),
        answers=_named("open case of", answers, [each.name for each in buyers if each.complaint]),
    )
    _require_new(standing, plan)
    _require_sound_prices(standing, plan)
    _require_cash(standing, plan)
    slots = _slots(user, standing, len(plan.visits))
    if plan.orders or plan.campaigns or plan.answers:
        committed = plan.model_dump_json(include={"orders", "campaigns", "answers"})
        Commitment.objects.create(week=standing.week.number, plan=committed)
    with derived():
        paperwork.write(user, standing, plan, slots)


def _named(what: str, given: Mapping[str, _T], names: Sequence[str]) -> dict[str, _T]:
    """In the territory's own spelling and order, so that the order of the input changes nothing."""
    found = {choose(what, name, {each: each for each in names}): value for name, value in given.items()}
    if len(found) < len(given):
        raise ValidationError(f"Name each {what.split()[0]} once.")
    return {name: found[name] for name in names if name in found}


def _require_new(standing: Standing, plan: Plan) -> None:
    for kind, complaint in (
        ("quotes", "{} already has a quote. To change it, edit its line and send it again."),
        ("visits", "You are already visiting {} this week."),
        ("answers", "The case of {} has been answered."),
    ):
        for name in getattr(plan, kind):
            if name in getattr(standing.plan, kind):
                raise ValidationError(complaint.format(name))


def _require_sound_prices(standing: Standing, plan: Plan) -> None:
    for buyer in standing.business.buyers:
        if buyer.enquiry and buyer.name in plan.quotes:
            most = MOST_OF_LIST * standing.market.products[buyer.enquiry.product].list_price
            if not 0 < plan.quotes[buyer.name] <= most:
                limit = formats.money(Decimal(most) / 100)
                raise ValidationError(
                    f"The price of one unit for {buyer.name} must be from $0.01 to {limit}."
                )


def _require_cash(standing: Standing, plan: Plan) -> None:
    for name, amount in [*plan.orders.items(), *plan.campaigns.items()]:
        if amount < 0:
            raise ValidationError(f"The amount for {name} can't be negative. What is bought stays bought.")
    cash = Decimal(weeks.spare_cash(standing.market, standing.business, standing.plan)) / 100
    cost = Decimal(weeks.outlay(standing.market, plan)) / 100
    if cost > cash:
        raise ValidationError(f"That costs {formats.money(cost)}, and you have {formats.money(cash)}.")


def _slots(user: Staff, standing: Standing, count: int) -> list[datetime]:
    """The first free hours, from the next one on."""
    left = standing.market.visit_hours - len(standing.plan.visits)
    if count > left:
        raise ValidationError(
            f"This week has {left} of its {standing.market.visit_hours} meeting hours left."
        )
    if not count:
        return []
    soon = clock.now().replace(minute=0, second=0, microsecond=0) + timedelta(hours=1)
    free = availability.free_starts([user], soon, standing.week.closes, VISIT, VISIT)
    if len(free) < count:
        raise ValidationError(f"Your calendar has {len(free)} free working hours before the week closes.")
    return free[:count]
