"""Views and reports that are saved for others. They are judged by the records that they show."""

from datetime import timedelta
from decimal import Decimal
from itertools import product
from typing import Any

from apps.crm.models import Deal, Stage
from apps.crm.models.deals import CLOSED, OPEN
from apps.workplace import access
from apps.workplace.formats import day
from deskgym.spec import Action
from seeds.authoring import Created, MaySend, NearMiss, Task, World, family
from seeds.dice import chance, pick
from seeds.factories.crm import DealFactory
from seeds.families.staging import amended, old_customer, sales_team, shuffled
from seeds.moves import records, reports, tools
from seeds.moves.paired import Condition, Route

VIEW = [
    'Save a list view of deals called "{name}", and share it with {audience}. It should show those that '
    "{stages}, are worth {worth} in whatever currency, and close {when}.",
    'I want {audience} to have a view "{name}" on the list of deals. Its conditions: they {stages}, '
    "their amount is {worth} at face value, and their close date is {when}.",
    'Please set up a view named "{name}", visible to {audience}, with just the deals that {stages}, are '
    "due to close {when}, and come to {worth}, regardless of currency.",
]
AUDIENCES = {
    "role": ("the other sales managers", "Everyone in my role"),
    "everyone": ("the whole company", "Everyone"),
}
REACHES = {
    "have reached Proposal but are still open": OPEN[3:],
    "are open and have not reached Discovery": OPEN[:2],
    "are in Discovery or Proposal": OPEN[2:4],
}


@family("reporting.build-a-view", owner="sales-ops", workflow="reporting", tier=2, apps=["crm"])
def build_a_view(world: World) -> Task:
    """Save and share a view whose conditions get each boundary right."""
    (manager, reps), audience = sales_team(world), pick(list(AUDIENCES))
    name, reach = pick(["Watch list", "Worth a push", "For Monday", "Big bets"]), pick(list(REACHES))
    floor, limit, stages = 5000 * world.dice.randint(3, 8), world.workday(30, 70), REACHES[reach]
    (size, worth), (timing, when) = (
        pick([("gte", f"at least {floor:,}"), ("gt", f"more than {floor:,}")]),
        pick([("lte", f"no later than {day(limit)}"), ("lt", f"before {day(limit)}")]),
    )
    account, inside = old_customer(world, pick(reps)), (stages[0], floor + 500, -3)
    edges = [(stage, *inside[1:]) for stage in OPEN]
    edges += [(inside[0], floor + more, -3) for more in (-1, 0, 1)] + [
        (*inside[:2], more) for more in (-1, 0, 1)
    ]
    for stage, amount, offset in shuffled(edges):
        DealFactory.create(
            account=account, stage=stage, amount=Decimal(amount), close_date=limit + timedelta(days=offset)
        )
    for stage in CLOSED:
        DealFactory.create(account=account, stage=stage, amount=Decimal(floor + 500))

    conditions: list[Condition] = [
        ("stage", "in", stages),
        ("amount", size, floor),
        ("close_date", timing, limit),
    ]
    shown = access.visible(manager, Deal).filter(
        **{f"{field}__{test}": value for field, test, value in conditions}
    )

    def by_tool(*picking: Condition) -> list[Action]:
        return tools.call("save_view", name=name, audience=audience, **tools.listing_of(Deal, picking))

    route = Route(manager)
    route.filter(Deal, *conditions)
    route.add(records.save_view(name, AUDIENCES[audience][1]), by_tool(*conditions))
    saved = Created(
        "The view shows the right deals",
        "workplace.SavedView",
        name__same=name,
        audience=audience,
        shows=list(shown),
    )
    flipped = ("amount", "gt" if size == "gte" else "gte", floor)
    return Task(
        persona=manager,
        prompt=world.wording(
            VIEW, name=name, audience=AUDIENCES[audience][0], stages=reach, worth=worth, when=when
        ),
        checks=[saved],
        solution=route.pages,
        tool_solution=route.calls,
        near_misses=[
            NearMiss("Gets a boundary wrong", saved, by_tool(conditions[0], flipped, conditions[2]))
        ],
    )


REPORT = [
    "{sender} has emailed me for a new report. Please build it as they want it, and save it for everyone.",
    "Can you set up the report that {sender} describes in their mail? It should be shared with the whole "
    "company.",
    "Make the report that {sender} asked for by email, and let everyone see it.",
]
GROUPS = {
    "owner": "owner",
    "type": "type",
    "close_date:month": "month of closing",
    "close_date:quarter": "quarter of closing",
}
TOTALS = {"sum:amount": "total amount", "average:amount": "average amount", "max:amount": "highest amount"}


@family("reporting.build-a-report", owner="it-ops", workflow="reporting", tier=2, apps=["crm", "inbox"])
def build_a_report(world: World) -> Task:
    """Build and share the report that a mail describes and a later one amends."""
    admin, sender = world.someone("ops_admin"), world.someone("sales_manager")
    name, chart = pick(["Board summary", "Results to date", "Review pack"]), pick(["column", "bar"])
    stage, outcome = pick([(Stage.CLOSED_WON, "won"), (Stage.CLOSED_LOST, "lost")])
    (group, old_group), (total, old_total) = (world.dice.sample(list(each), 2) for each in (GROUPS, TOTALS))
    since, old_since = (
        world.today - timedelta(days=back) for back in world.dice.sample(range(60, 200, 7), 2)
    )
    account = old_customer(world, world.someone("sales_rep"))
    days = [since, since - timedelta(days=1), old_since]
    for closed, when in shuffled(product(CLOSED, days)):
        DealFactory.create(account=account, stage=closed, close_date=when, created_at=world.ago(260, 400))

    final: dict[str, Any] = {"group": group, "total": total, "since": since}
    former: dict[str, Any] = {"group": old_group, "total": old_total, "since": old_since}
    point, binding = pick(list(final)), chance(0.65)
    mistaken = final | {point: former[point]}
    first, second = (mistaken, final) if binding else (final, mistaken)
    idea = {
        "group": f"group it by {GROUPS[second['group']]}",
        "total": f"show the {TOTALS[second['total']]}",
        "since": f"start from {day(second['since'])}",
    }[point]
    says = (
        f"[I need|Could you build] a report called “{name}”, on all the deals that we {outcome} with a "
        f"close date of {day(first['since'])} or later. It should give the {TOTALS[first['total']]} by "
        f"{GROUPS[first['group']]}, as a {chart} chart."
    )
    later = f"[About|One more thing on] “{name}”: Finance would like us to {idea} instead. " + (
        "[They are right, so please do|I have agreed to that]."
        if binding
        else "[I disagree, so don't|I have said no]."
    )
    mail = amended(
        world, sender, admin, ["A new report", "Report request", "For the review"], world.words(says), later
    )

    def conditions(asked: dict[str, Any]) -> list[Condition]:
        return [("stage", "is", stage), ("close_date", "gte", asked["since"])]

    def by_tool(asked: dict[str, Any]) -> list[Action]:
        definition = tools.report_on(Deal, conditions(asked), [asked["group"]], [asked["total"]])
        return tools.call("save_report", name=name, chart=chart, audience="everyone", **definition)

    route = Route(admin)
    route.read_mail(mail)
    building = reports.build(Deal, groups=[group], totals=[total], chart=chart)
    route.add(
        [*building, *records.filter_list(Deal, *conditions(final)), *reports.save_report(name, "Everyone")],
        by_tool(final),
    )
    saved = Created(
        "The report is as last asked for",
        "workplace.Report",
        name__same=name,
        audience="everyone",
        shows=list(Deal.objects.filter(stage=stage, close_date__gte=since)),
        groups=[group],
        totals__in=[[total], [total, "count"]],
        chart=chart,
    )
    return Task(
        persona=admin,
        prompt=world.wording(REPORT, sender=sender),
        checks=[saved],
        allowed=[MaySend(sender, thread=mail.thread)],
        solution=route.pages,
        tool_solution=route.calls,
        near_misses=[NearMiss("Misreads the second mail", saved, by_tool(mistaken))],
    )
