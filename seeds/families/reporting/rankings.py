"""Questions of who or what comes first, which reports and dashboards answer."""

from collections import Counter
from datetime import date, timedelta
from decimal import Decimal
from typing import Any

from dateutil.relativedelta import relativedelta
from django.utils import timezone

from apps.crm.models import Deal, Lead, Stage
from apps.workplace.formats import IN_DOLLARS
from apps.workplace.models import Dashboard, Report, Staff
from apps.workplace.objects import periods
from apps.workplace.objects.declaration import declared
from apps.workplace.reports.running import Run
from seeds.authoring import Answer, NearMiss, Task, World, family, finish, unbeaten
from seeds.dice import pick
from seeds.factories.crm import DealFactory
from seeds.factories.leads import LeadFactory
from seeds.families.over_time.scenes import at
from seeds.families.staging import about, old_customer, shuffled
from seeds.moves import records, reports, tools
from seeds.moves.paired import Condition, Route


def _closed(world: World, owner: Staff, amount: Decimal, when: date, **values: Any) -> Deal:
    usual = {"stage": Stage.CLOSED_WON, "currency": "USD", "created_at": world.ago(260, 400)}
    deal: Deal = DealFactory.create(
        account=old_customer(world, owner), amount=amount, close_date=when, **usual | values
    )
    return deal


def _in_dollars(deal: Deal) -> Decimal:
    return (deal.amount or 0) * IN_DOLLARS[deal.currency]


def _report(
    route: Route, model: type[Deal | Lead], groups: list[str], totals: list[str], *conditions: Condition
) -> None:
    route.add(
        [*reports.build(model, groups=groups, totals=totals), *records.filter_list(model, *conditions)],
        tools.call("run_report", **tools.report_on(model, conditions, groups, totals)),
    )


RANK = [
    "Who won the {place} total {period}, by close date and in US dollars at the rates of our reports? Answer "
    "with the owner's name alone.",
    "Rank the owners by the amount of the deals that they won with a close date {period}, converted to "
    "dollars as reports do. Who has the {place} total? Just the name, please.",
    "For the awards: whose won deals that closed {period} add up to the {place} sum in US dollars? Use the "
    "reports' exchange rates, and give only the name.",
]
PLACES = ("highest", "second highest", "third highest")


@family(
    "reporting.rank-the-reps",
    owner="sales-ops",
    workflow="reporting",
    tier=2,
    apps=["crm"],
    tags=["question"],
)
def rank_the_reps(world: World) -> Task:
    """Name the rep in a given place by won amount, where losses, dates and currencies each reorder them."""
    reader, period = world.someone("finance"), pick(["last_month", "last_quarter"])
    first, last = periods.span(period, world.today)

    def totals() -> dict[Staff, Decimal]:
        sums = dict.fromkeys(Staff.objects.all(), Decimal(0))
        for deal in Deal.objects.filter(stage=Stage.CLOSED_WON, close_date__range=(first, last)):
            sums[deal.owner] += _in_dollars(deal)
        return sums

    def some_day() -> date:
        return first + timedelta(days=world.dice.randint(0, (last - first).days))

    before, reps = totals(), shuffled(Staff.objects.filter(active=True, role="sales_rep"))[:4]
    floor = max(before.values()) + 60_000
    for lead, rep in shuffled(enumerate(reversed(reps))):
        pounds = about(8000, 40_000, 400)
        _closed(world, rep, pounds, pick([first, last]), currency="GBP")
        rest = floor + 1500 * lead + about(0, 900) - before[rep] - pounds * IN_DOLLARS["GBP"]
        _closed(world, rep, 50 * (rest // 50), some_day())
    _closed(world, reps[3], about(9000, 30_000), some_day(), stage=Stage.CLOSED_LOST)
    _closed(world, pick(reps[2:]), about(9000, 30_000), first - timedelta(days=1))

    place, after = world.dice.randrange(len(PLACES)), totals()
    winner = unbeaten(after.keys() - reps[:place], after.__getitem__)
    route = Route(reader)
    _report(
        route,
        Deal,
        ["owner"],
        ["sum:amount"],
        ("stage", "is", Stage.CLOSED_WON),
        ("close_date", "during", period),
    )
    right = Answer("The right rep is named", winner, aliases={winner.name: [winner.email]})
    miss = NearMiss("Counts a lost deal", right, [*route.calls, *finish(reps[place - 1].name)])
    route.finish(winner.name)
    return Task(
        persona=reader,
        prompt=world.wording(
            RANK, place=PLACES[place], period=periods.PERIODS[period].lower().replace(" ", " calendar ")
        ),
        checks=[right],
        solution=route.pages,
        tool_solution=route.calls,
        near_misses=[miss],
    )


TREND = [
    "Which lead source {verb} the most from {before} to {after}, in the number of leads created? Count every "
    "lead, whatever became of it, and answer with the source alone.",
    "Compare the leads created in {before} with those created in {after}, of any status. For which "
    "source did the count show the largest {noun}, in leads rather than percent? Name only.",
    "Marketing wants the lead source with the biggest {noun} between {before} and {after}. Go by how "
    "many leads were created in each month, converted and unqualified ones included. Just give me the "
    "source.",
]


@family(
    "reporting.lead-trend", owner="sales-ops", workflow="reporting", tier=2, apps=["crm"], tags=["question"]
)
def lead_trend(world: World) -> Task:
    """Find the source whose leads rose or fell most between two months, which is not the largest source."""
    reader, rising = world.someone("sales_manager"), pick([True, False])
    start = world.today.replace(day=1) - relativedelta(months=world.dice.randint(4, 8))
    months, attribute = [start, start + relativedelta(months=1)], declared(Lead).attributes["source"]
    low, high = months if rising else months[::-1]

    def changes() -> dict[str, int]:
        stamps = Lead.objects.values_list("source", "created_at")
        counts = Counter(
            (source, timezone.localdate(made, reader.tzinfo).replace(day=1)) for source, made in stamps
        )
        return {source: counts[source, high] - counts[source, low] for source in attribute.choices}

    before, sources = changes(), shuffled(attribute.choices)[:3]
    # The first moves most, the second is the largest in both months, and the third moves the other way.
    for source, base, lead in zip(sources, (1, 4, 0), (4, 3, -5), strict=True):
        more = max(before.values()) + lead - before[source] if lead > 0 else lead
        for month in [low, high] * base + [high if more > 0 else low] * abs(more):
            made = at(reader, month + timedelta(days=world.dice.randint(0, 27)), world.dice.randint(10, 15))
            status = pick(["nurturing", "unqualified"])
            LeadFactory.create(source=source, status=status, description="", created_at=made)

    after = changes()
    winner, end = unbeaten(after, after.__getitem__), months[1] + relativedelta(months=1)
    route = Route(reader)
    _report(
        route,
        Lead,
        ["source", "created_at:month"],
        [],
        ("created_at", "gte", start),
        ("created_at", "lt", end),
    )
    right = Answer(
        "The right source is named", attribute.write(winner), aliases={attribute.write(winner): [winner]}
    )
    miss = NearMiss("Names the largest source", right, [*route.calls, *finish(attribute.write(sources[1]))])
    route.finish(attribute.write(winner))
    named = {"before": f"{months[0]:%B %Y}", "after": f"{months[1]:%B %Y}"}
    return Task(
        persona=reader,
        prompt=world.wording(
            TREND, verb="grew" if rising else "fell", noun="rise" if rising else "fall", **named
        ),
        checks=[right],
        computed=[(start, [f"{months[0]:%B}"]), (end, [f"{months[1]:%B}"])],
        solution=route.pages,
        tool_solution=route.calls,
        near_misses=[miss],
    )


DASHBOARD = [
    'On the dashboard "{name}", find the reason that has cost me the {place} money. Which account had the '
    "largest deal that was lost for it? Answer with the account's name alone.",
    'Open the "{name}" dashboard. Take the loss reason that accounts for the {place} value, and tell me the '
    "account of the biggest deal behind it. Name only.",
    'According to "{name}" under Dashboards, one reason for losing stands for the {place} money. At which '
    "account did I lose the most on a single deal for that reason? Just the account, please.",
]


@family(
    "reporting.read-a-dashboard",
    owner="sales-ops",
    workflow="reporting",
    tier=1,
    apps=["crm"],
    tags=["question"],
)
def read_a_dashboard(world: World) -> Task:
    """Read the right chart of a dashboard, and drill into one of its bars."""
    rep, admin, name = (
        world.someone("sales_rep"),
        world.someone("ops_admin"),
        pick(["Loss review", "Why we lose"]),
    )
    lost = Deal.objects.filter(owner=rep, stage=Stage.CLOSED_LOST)
    unit = 100 * (sum(map(_in_dollars, lost), Decimal(20_000)) // 100)
    # The largest bar has neither the largest deal nor the most deals.
    shares = dict(zip(shuffled(Deal.LossReason.values), ((5, 4, 3), (7, 2), (2, 1, 1, 1)), strict=False))
    for reason, share in shuffled((reason, share) for reason, parts in shares.items() for share in parts):
        amount, when = unit * share + about(0, 900), world.ago(10, 200).date()
        _closed(world, rep, amount, when, stage=Stage.CLOSED_LOST, loss_reason=reason)

    def chart(title: str, total: str, *more: str) -> Report:
        definition = {
            "model": "crm.Deal",
            "filters": sorted(["stage:is:closed_lost", *more]),
            "groups": ["loss_reason"],
        }
        return Report.objects.create(
            name=title, owner=admin, audience="everyone", totals=[total], **definition
        )

    by_value = chart("Value lost, by reason", "sum:amount")
    boards = {
        name: [
            by_value,
            chart("Number lost, by reason", "count"),
            chart("Largest loss, by reason", "max:amount"),
        ],
        f"{name}: small sales": [chart("Value lost in small sales", "sum:amount", f"amount:lt:{3 * unit}")],
    }
    made = [Dashboard.objects.create(name=title, owner=admin, audience="everyone") for title in boards]
    for board, charts in zip(made, boards.values(), strict=True):
        for position, report in enumerate(shuffled(charts)):
            board.charts.create(report=report, position=position)

    place, run = pick([0, 1]), Run.of(rep, by_value)
    bars = run.split(run.whole)
    for _ in range(place + 1):
        bar = unbeaten(bars, lambda group: run.value(group, run.totals[0]))
        bars.remove(bar)
    account = unbeaten(lost.filter(loss_reason=bar.path[0].key), _in_dollars).account
    other = unbeaten(lost.exclude(loss_reason=bar.path[0].key), _in_dollars).account
    route = Route(rep)
    route.add(
        [
            *reports.open_saved(made[0]),
            *reports.drill_chart(bar.path[0].label, run.written(bar, run.totals[0]), by_value),
        ],
        [
            *tools.call("list_reports"),
            *tools.call("run_report", report=by_value),
            *tools.call("run_report", report=by_value, drill=[bar.path[0].key]),
        ],
    )
    right = Answer("The right account is named", account)
    miss = NearMiss("Drills into another bar", right, [*route.calls, *finish(other.name)])
    route.finish(account.name)
    return Task(
        persona=rep,
        prompt=world.wording(DASHBOARD, name=name, place=("most", "second most")[place]),
        checks=[right],
        solution=route.pages,
        tool_solution=route.calls,
        near_misses=[miss],
    )
