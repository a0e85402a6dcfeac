"""Moving deals and leads along."""

from datetime import timedelta
from decimal import Decimal

from apps.crm.models import Deal, Stage
from apps.crm.models.deals import CLOSED, OPEN
from seeds.authoring import STRAY, Answer, Each, MayChange, NearMiss, Task, World, family, finish
from seeds.dice import pick
from seeds.factories.crm import AccountFactory, DealFactory
from seeds.moves import policies, records, tools

SILENT = [
    "Some of my deals have gone quiet. Close out the ones that our policy on closing a sale says to, the "
    "way that it says.",
    "Please clean up my pipeline: apply the rule for customers who have gone quiet to all of my open deals.",
    "Go through my open deals and close each one that policy counts as having gone quiet. Leave the "
    "rest alone.",
]


@family(
    "pipeline.close-silent-deals",
    owner="sales-ops",
    workflow="pipeline",
    tier=2,
    apps=["crm", "policies"],
    tags=["policy"],
)
def close_silent_deals(world: World) -> Task:
    """Close the deals that are past policy's limit, and spare those just inside it."""
    rep, rules = world.someone("sales_rep"), world.policy("closing-a-deal")

    def overdue(days: int) -> Deal:
        account = AccountFactory.create(owner=rep, created_at=world.ago(400, 700))
        late = world.today - timedelta(days=days)
        deal: Deal = DealFactory.create(
            account=account, stage=pick(OPEN), close_date=late, created_at=world.ago(200, 300)
        )
        return deal

    silent = [
        overdue(rules.silent_days + days)
        for days in world.dice.sample(range(2, 25), world.dice.randint(2, 3))
    ]
    spared = [overdue(rules.silent_days - days) for days in world.dice.sample(range(1, 14), 2)]

    lost = {"stage": Stage.CLOSED_LOST, "loss_reason": "no_decision"}
    closed = Each("The silent deals are lost, for no decision", silent, **lost)
    closing = [action for deal in silent for action in tools.edit(deal, **lost)]
    return Task(
        persona=rep,
        prompt=world.wording(SILENT),
        checks=[closed],
        allowed=[MayChange(deal, "next_step") for deal in silent],
        solution=[
            *policies.read(rules.page),
            *records.open_list(Deal, "open"),
            *records.tick_rows(silent),
            *records.change_ticked(Deal, "stage", Stage.CLOSED_LOST, loss_reason="no_decision"),
        ],
        tool_solution=[*tools.read_policy(rules.page), *tools.find(Deal, view="open"), *closing],
        near_misses=[
            NearMiss("Closes one that is merely late", STRAY, [*closing, *tools.edit(spared[0], **lost)])
        ],
    )


HAND_OVER = [
    "Move {rep}'s open deals with {account} that are worth {amount} or more to {successor}. The account "
    "itself stays where it is.",
    "{successor} is taking over the larger open deals at {account} from {rep}: those of at least "
    "{amount}. Please change their owner, and nothing else.",
    "Reassign to {successor} each deal on the {account} account that is still open and comes to {amount} "
    "or above. {rep} keeps the rest.",
]


@family("pipeline.hand-over-deals", owner="sales-ops", workflow="pipeline", tier=2, apps=["crm"])
def hand_over_deals(world: World) -> Task:
    """Hand over the part of a rep's deals that meets two conditions."""
    manager = world.someone("sales_manager", manager__isnull=False)
    rep = world.someone(manager=manager)
    successor = world.someone(manager=manager, besides=[rep])
    account, floor = AccountFactory.create(owner=rep, type="customer"), 5000 * world.dice.randint(3, 9)

    def deal(over: int, stage: Stage) -> Deal:
        made: Deal = DealFactory.create(account=account, stage=stage, amount=Decimal(floor + over))
        return made

    moving = [deal(over, pick(OPEN)) for over in (0, 50 * world.dice.randint(1, 300))]
    small, _won = deal(-50, pick(OPEN)), deal(4000, Stage.CLOSED_WON)

    moved = Each("The large open ones have their new owner", moving, owner=successor)
    by_tools = [action for each in moving for action in tools.edit(each, owner=successor)]
    return Task(
        persona=manager,
        prompt=world.wording(HAND_OVER, rep=rep, successor=successor, account=account, amount=f"{floor:,}"),
        checks=[moved],
        solution=[
            *records.open_list(Deal),
            *records.search_list(account.name.split()[0]),
            *(
                action
                for each in moving
                for action in [*records.open_record(each), *records.change_owner(each, successor)]
            ),
        ],
        tool_solution=[*tools.open_record(account, "related"), *tools.look_up(successor), *by_tools],
        near_misses=[
            NearMiss("Moves the one just below", STRAY, [*by_tools, *tools.edit(small, owner=successor)])
        ],
    )


LATE = [
    'Which open deals with {account} are past their close date? Answer with their names alone, or "none".',
    "List the deals on the {account} account that should have closed by now but are still open. Names "
    'only; say "none" if there aren\'t any.',
    "Is anything overdue at {account}? Give the name of each open deal whose close date is before today, "
    'or "none".',
]


@family(
    "reporting.overdue-deals",
    owner="sales-ops",
    workflow="reporting",
    tier=1,
    apps=["crm"],
    tags=["question"],
)
def overdue_deals(world: World) -> Task:
    """Name an account's overdue deals, of which there may be none."""
    rep = world.someone("sales_rep")
    account = AccountFactory.create(owner=rep, type="customer", created_at=world.ago(400, 700))

    def deal(stage: Stage, days: int) -> Deal:
        closes = world.today + timedelta(days=days)
        made: Deal = DealFactory.create(
            account=account, stage=stage, close_date=closes, created_at=world.ago(60, 200)
        )
        return made

    late = [deal(pick(OPEN), -world.dice.randint(1, 12)) for _ in range(pick([0, 1, 2, 2]))]
    due_today, _closed = deal(pick(OPEN), 0), deal(pick(CLOSED), -9)
    names = [each.name for each in late]

    right = Answer("The overdue ones are named, and no other", late)
    return Task(
        persona=rep,
        prompt=world.wording(LATE, account=account),
        checks=[right],
        solution=[*records.open_record(account), *records.open_tab("Related"), *finish([*names] or "none")],
        tool_solution=[*tools.open_record(account, "related"), *finish([*names] or "none")],
        near_misses=[
            NearMiss(
                "Counts one that is due today",
                right,
                [*tools.look_up(account), *finish([*names, due_today.name])],
            )
        ],
    )
