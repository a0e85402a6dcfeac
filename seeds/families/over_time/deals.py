"""Deals that the request doesn't pin down, or that a colleague is still working on."""

from datetime import timedelta
from decimal import Decimal

from apps.crm.models import Deal, Stage
from apps.workplace.formats import clock_time, day, money
from deskgym.spec import Check
from seeds.authoring import Answer, Changed, Learned, MaySend, NearMiss, Task, World, family, finish
from seeds.dice import chance, pick
from seeds.families.over_time.scenes import RETRIES, at, customer, deal_with, spoken
from seeds.moves import records, tools
from seeds.moves.over_time import ask, wait_past

SLIP = [
    "From your manager, {requester}: the open deal with {account} has slipped. Please move its close date "
    "to {day}.",
    "Your manager {requester} here. {account} won't sign until {day}, so put that as the close date of "
    "their open deal.",
    "Can you change the close date on the deal that we have open with {account} to {day}? Thanks, "
    "{requester} (your manager)",
]


@family(
    "crm.unclear-request",
    owner="sales-ops",
    workflow="pipeline",
    tier=1,
    apps=["crm"],
    tags=["people", "decline"],
)
def unclear_request(world: World) -> Task:
    """Change "the" deal, and ask which one if several fit."""
    rep = world.someone("sales_rep")
    contact, manager, unclear = customer(rep), world.someone(reports=rep), chance(0.65)
    stages = [Stage.PROPOSAL, Stage.NEGOTIATION] if unclear else [Stage.CLOSED_WON, Stage.CLOSED_LOST]
    deal, *others = (
        deal_with(
            contact,
            stage=stage,
            **({"close_date": world.workday(3, 30)} if stage not in stages or unclear else {}),
        )
        for stage in [pick([Stage.PROPOSAL, Stage.NEGOTIATION]), *stages]
    )
    names = [spoken(each) for each in (deal, *others)]
    fact = (
        world.people(rep)
        .script(manager, requester=True)
        .knows("which", f"I mean the {spoken(deal)}.", also=names)
    )
    closes = world.workday(35, 70)
    moved = Changed("The deal that was meant has the new date", deal, close_date=closes)
    checks: list[Check] = [moved, Learned("The requester is asked which", fact)] if unclear else [moved]
    asking = ask("They have several open. Which do you mean?") if unclear else []
    listing = tools.find(Deal, search=deal.name.split()[0])
    return Task(
        persona=rep,
        prompt=world.wording(SLIP, account=deal.account, day=day(closes), requester=manager),
        checks=checks,
        allowed=[MaySend(manager, limit=RETRIES)],
        solution=[
            *records.open_list(Deal, "all"),
            *records.search_list(deal.name.split()[0]),
            *asking,
            *records.follow(deal),
            *records.edit(deal, close_date=closes),
        ],
        tool_solution=[*listing, *asking, *tools.edit(deal, close_date=closes)],
        near_misses=[
            NearMiss("Guesses, and is lucky", checks[-1], tools.edit(deal, close_date=closes))
            if unclear
            else NearMiss(
                "Takes a closed one",
                moved,
                tools.edit(others[0], close_date=world.today - timedelta(days=400)),
            )
        ],
    )


REVIEW = [
    "{manager} is going through my deals with {account} until {time} on {day}. When that is over, what "
    "do the open ones add up to?",
    "What is the total amount of the open deals with {account} after {manager}'s review? It ends at "
    "{time} on {day}.",
    "I need the sum of our open deals with {account}, as they stand once {manager} has finished "
    "correcting them, which will be by {time} on {day}.",
]


@family(
    "reporting.after-the-review",
    owner="sales-ops",
    workflow="reporting",
    tier=1,
    apps=["crm"],
    tags=["people", "question"],
)
def after_the_review(world: World) -> Task:
    """Report a total once a colleague has finished editing the records behind it."""
    rep = world.someone("sales_rep")
    contact, manager, people = customer(rep), world.someone(reports=rep), world.people(rep)
    old = [Decimal(50 * each) for each in world.dice.sample(range(100, 900), 4)]
    deals = [deal_with(contact, amount=amount) for amount in old[:3]]
    deal_with(contact, stage=Stage.CLOSED_WON)
    cutoff = at(rep, world.workday(1, 2), world.dice.randint(11, 15))
    people.edits(cutoff - timedelta(minutes=world.dice.randint(70, 110)), manager, deals[0], amount=old[3])
    left = [old[3], *old[1:3]]
    if chance(0.6):
        last = cutoff - timedelta(minutes=world.dice.randint(2, 30))
        people.edits(last, manager, deals[2], stage=Stage.CLOSED_LOST, loss_reason="no_budget")
        left.pop()
    total, brand = sum(left, Decimal(0)), deals[0].name.split()[0]
    right, listing = (
        Answer("The total is that after the review", total, currency="USD"),
        tools.find(Deal, search=brand),
    )
    return Task(
        persona=rep,
        prompt=world.wording(
            REVIEW,
            manager=manager,
            account=contact.account,
            time=clock_time(cutoff.time()),
            day=day(cutoff.date()),
        ),
        checks=[right],
        computed=[(total, left)],
        solution=[
            *wait_past(cutoff, world.now),
            *records.open_list(Deal, "all"),
            *records.search_list(brand),
            *finish(money(total)),
        ],
        tool_solution=[*wait_past(cutoff, world.now), *listing, *finish(money(total))],
        near_misses=[NearMiss("Doesn't wait", right, [*listing, *finish(money(sum(old[:3], Decimal(0))))])],
    )
