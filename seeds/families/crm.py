"""Tasks in the CRM alone."""

from decimal import Decimal

from apps.crm.models import Deal
from apps.crm.models.deals import CLOSED
from deskgym.spec.actions import Goto
from seeds.authoring import Answer, NearMiss, Task, World, family, finish
from seeds.factories.crm import AccountFactory, DealFactory

PIPELINE_PROMPTS = [
    "How much is still open with {account}? Add up the amounts of its deals that are not closed, leaving "
    "out any related company's, and answer with the total alone.",
    "I'm meeting {account} later. What do our open deals with that account (not its sister companies) add "
    "up to? Answer with the amount alone.",
    "For the forecast call: total the open deals on the {account} account itself. Won and lost ones don't "
    "count. Answer with the amount alone.",
]


@family("crm.open-pipeline", owner="sales-ops", workflow="reporting", tier=1, apps=["crm"], tags=["question"])
def open_pipeline(world: World) -> Task:
    """Total the open deals of one account."""
    rep = world.someone("sales_rep")
    account = AccountFactory.create(owner=rep, type="customer")
    sister = AccountFactory.create(owner=rep, type="customer", name=f"{account.name} Services")
    open_stages = [stage for stage in Deal._meta.get_field("stage").choices if stage[0] not in CLOSED]
    for _ in range(world.dice.randint(2, 4)):
        DealFactory.create(account=account, stage=world.dice.choice(open_stages)[0])
    won = DealFactory.create(account=account, stage="closed_won")
    DealFactory.create(account=sister, stage="proposal")
    total = sum((deal.amount for deal in account.deals.exclude(stage__in=CLOSED)), Decimal())
    right = Answer("The total is right", total, currency=won.currency)
    return Task(
        persona=rep,
        prompt=world.wording(PIPELINE_PROMPTS, account=account),
        checks=[right],
        solution=[Goto(url="/"), *finish(f"{total:,}")],
        near_misses=[NearMiss("Counts the won deal", right, finish(f"{total + won.amount:,}"))],
    )
