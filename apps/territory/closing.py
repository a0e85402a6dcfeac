"""Weeks open and close by the clock, whether or not the manager is there."""

from datetime import datetime, time

from django.template.loader import render_to_string
from django.utils import timezone

from apps.inbox import delivery
from apps.inbox.addresses import Address
from apps.territory import clientele
from apps.territory.economy import weeks
from apps.territory.economy.business import Business, Plan, Report
from apps.territory.economy.market import Market
from apps.territory.economy.overview import overview
from apps.territory.models import Territory, Week
from apps.territory.standing import WEEK, Records, Standing
from apps.workplace import clock
from apps.workplace.models import Timer
from apps.workplace.transactions import state, writing

CLOSE = "territory.close"
CLOSES_AT = time(6)
"""Well before work, so that a wait of seven days passes it, even across a change of the clocks."""


def begin(territory: Territory, market: Market) -> Week:
    week = _open(territory, market, weeks.opening(market), {}, None)
    Timer.objects.filter(kind=CLOSE).update(actor="world")
    return week


def is_over() -> bool:
    return Week.objects.filter(over=True).exists()


def run_out() -> None:
    """Leaving early saves nothing: the remaining weeks pass with nobody in charge."""
    with writing("world"):
        while not state().ended and not (week := Week.objects.latest("number")).over:
            clock.advance(week.closes - clock.now())


@clock.on_timer(CLOSE)
def _close(pk: int) -> None:
    standing = Standing.now(pk=pk)
    territory, market, manager = standing.territory, standing.market, standing.territory.manager
    with timezone.override(manager.tzinfo):
        plan, business = standing.plan, standing.business
        report = weeks.close(market, business, plan)
        _open(territory, market, business, clientele.settle(standing, report), report)
        shown = overview(market, business, Plan(), report)
        delivery.deliver(
            sender=Address(f"territory@{manager.email.partition('@')[2]}", "Territory digest"),
            to=manager,
            subject=f"Your territory in week {standing.week.number}",
            text=render_to_string("territory/digest.txt", shown),
            automatic=True,
        )


def _open(
    territory: Territory, market: Market, business: Business, records: dict[str, Records], last: Report | None
) -> Week:
    clientele.admit(territory, market, business, records)
    closes = datetime.combine(clock.today() + WEEK, CLOSES_AT, timezone.get_current_timezone())
    if not business.over:
        clock.set_timer(CLOSE, territory.pk, closes)
    return Week.objects.create(
        number=business.week,
        opened=clock.now(),
        closes=closes,
        business=business.model_dump_json(exclude_defaults=True),
        report=last.model_dump_json() if last else "",
        records=records,
        opening_worth=business.books.opening_worth,
        worth=business.books.worth,
        **{
            name: getattr(business, name)
            for name in ("retention", "compliance", "breaches", "bankrupt", "over")
        },
    )
