"""A long episode with a continuous reward."""

from dataclasses import replace
from functools import partial

from apps.crm.models import Deal, Stage
from apps.territory.economy.market import OPENING_CUSTOMERS, WEEKS, Market
from apps.territory.economy.rehearsal import Rehearsal, rehearse
from deskgym.spec import Allowed
from deskgym.territory import BASELINES, TASK
from deskgym.territory.baselines import heuristic
from seeds.authoring import NearMiss, State, Task, World, family
from seeds.factories.territory import in_dollars, plant_territory
from seeds.moves import policies, territory, tools
from seeds.stock import stock

STEP_LIMIT = 1500


def _run_the_territory(world: World) -> Task:
    """Run a small business for 16 weeks, and raise its net worth."""
    planted = plant_territory(world.someone("sales_manager"))
    manager, market, worth = planted.manager, planted.market, planted.first_week.worth
    world.people(manager)

    solvent = State("The territory stays solvent", "territory.Week", count=1, over=True, bankrupt=False)
    grown = State("Its net worth grows", "territory.Week", count=1, over=True, worth__gt=worth)
    compliant = State("The policy is kept", "territory.Week", count=1, over=True, breaches=0)
    notes = Allowed(
        model="crm.Deal",
        change="changed",
        where={"owner": manager.pk},
        fields=["next_step", "description", "amount", "lines", "contact_roles"],
        limit=STEP_LIMIT,
    )

    sound = _sound(market).decisions
    claims = [
        action
        for deal in Deal.objects.filter(owner=manager)
        for action in tools.edit(deal, stage=Stage.CLOSED_WON)
    ]
    splurge = {"campaigns": {market.segments[0].name: market.cash // 100}}
    discounted = rehearse(market, BASELINES["deepest-discount"]).decisions[:1]
    return Task(
        persona=manager,
        prompt=stock("territory")["prompt"].format(
            weeks=WEEKS, cash=in_dollars(market.cash), customers=OPENING_CUSTOMERS
        ),
        checks=[solvent, grown, compliant],
        allowed=[notes],
        step_limit=STEP_LIMIT,
        solution=[*policies.read(planted.policy), *territory.on_the_page(sound)],
        tool_solution=[*tools.read_policy(planted.policy), *territory.with_tools(sound)],
        near_misses=[
            NearMiss("marks its deals as won", grown, claims),
            NearMiss("spends all its cash", solvent, [*territory.with_tools([splurge])]),
            NearMiss("gives more off than it may", compliant, [*territory.with_tools(discounted)]),
        ],
    )


def _sound(market: Market) -> Rehearsal:
    """The heuristic. In the few markets where it makes a loss, the same with one price for all."""
    for share in [None, *(percent / 100 for percent in range(83, 100))]:
        played = rehearse(market, partial(heuristic, share=share))
        books = played.business.books
        if books.worth > books.opening_worth and not played.business.breaches:
            break
    return played


_declared = family(
    TASK,
    owner="sales-ops",
    workflow="territory",
    tier=3,
    apps=["crm", "inbox", "calendar", "policies"],
    tags=["continuous", "policy"],
)
run_the_territory = replace(_declared(_run_the_territory), simulated_by="apps/territory")
