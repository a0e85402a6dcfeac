"""Work in Admin, and questions about who did what."""

from datetime import timedelta
from decimal import Decimal

from apps.workplace.formats import money
from apps.workplace.models import FieldChange, Queue, Staff
from deskgym.spec import Action
from seeds.authoring import Answer, Changed, NearMiss, Task, World, family, finish
from seeds.dice import pick
from seeds.factories.crm import DealFactory
from seeds.moves import administration, records, tools

WHO = [
    "Who cut the amount of the deal {name} to {amount}? Answer with the name alone.",
    "Someone lowered {name} to {amount}. Find out who it was, and answer with just their name.",
    "The deal {name} now stands at {amount}. Who made the change to that figure? Name only, please.",
]


@family("admin.who-changed-it", owner="it-ops", workflow="admin", tier=1, apps=["crm"], tags=["question"])
def who_changed_it(world: World) -> Task:
    """Find who made one change, when someone else changed the record last."""
    admin, rep = world.someone("ops_admin"), world.someone("sales_rep")
    manager = world.someone(reports=rep)
    raiser, cutter, latest = world.dice.sample([rep, manager, world.someone(reports=manager)], 3)
    when = world.ago(12, 30)
    deal = DealFactory.create(
        account__owner=rep,
        account__created_at=world.ago(400, 700),
        stage="negotiation",
        created_at=world.ago(60, 200),
        modified_by=latest,
        modified_at=when + timedelta(days=7),
    )
    first, high, low = (money(deal.amount + Decimal(more), deal.currency) for more in (1500, 4000, 0))
    lines = [
        (raiser, "amount", first, high),
        (cutter, "amount", high, low),
        (latest, "stage", "Proposal", "Negotiation"),
    ]
    for days, (by, field, old, new) in zip((-7, 0, 7), lines, strict=True):
        at = when + timedelta(days=days)
        FieldChange.objects.create(
            model="crm.Deal", record_id=deal.pk, field=field, old=old, new=new, by=by, at=at
        )

    right = Answer("The right person is named", cutter, aliases={cutter.name: [cutter.email]})
    return Task(
        persona=admin,
        prompt=world.wording(WHO, name=deal.name, amount=low),
        checks=[right],
        solution=[*records.open_record(deal), *records.open_tab("History"), *finish(cutter.name)],
        tool_solution=[*tools.open_record(deal, "history"), *finish(cutter.name)],
        near_misses=[
            NearMiss("Names the last to change it", right, [*tools.open_record(deal), *finish(latest.name)])
        ],
    )


COVER = [
    "{joiner} is taking over {leaver}'s seat in the {queue} queue. Please swap them, and leave the other "
    "members as they are.",
    "In Admin, take {leaver} out of the queue {queue} and put {joiner} in.",
    "{leaver} no longer works the {queue} queue; {joiner} does. Update its members.",
]


@family("admin.swap-queue-member", owner="it-ops", workflow="admin", tier=1, apps=["administration"])
def swap_queue_member(world: World) -> Task:
    """Replace one member of a queue."""
    admin = world.someone("ops_admin")
    queues = [each for each in Queue.objects.filter(holds="leads") if each.members.count() > 2]
    queue = pick(queues)
    members = list(Staff.objects.filter(memberships__queue=queue))
    leaver, joiner = pick(members), world.someone("sales_rep", besides=members)
    after = [joiner, *(each for each in members if each != leaver)]

    def by_tools(people: list[Staff]) -> list[Action]:
        return [
            *tools.call("list_queues"),
            *tools.look_up(joiner),
            *tools.call("set_queue_members", queue=queue, members=people),
        ]

    swapped = Changed("The queue has the right members", queue, members=[{"staff": each} for each in after])
    return Task(
        persona=admin,
        prompt=world.wording(COVER, joiner=joiner, leaver=leaver, queue=queue),
        checks=[swapped],
        solution=administration.change_members(queue, add=[joiner], remove=[leaver]),
        tool_solution=by_tools(after),
        near_misses=[NearMiss("Keeps the leaver", swapped, by_tools([*after, leaver]))],
    )
