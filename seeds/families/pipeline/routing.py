"""Sharing out the leads that wait in a queue."""

from collections.abc import Mapping, Sequence
from datetime import date, timedelta

from apps.calendar import availability
from apps.calendar.models import Event
from apps.crm.models import Lead
from apps.workplace.models import Queue, Staff
from deskgym.spec import Action, Check
from seeds.authoring import AllOf, Changed, MaySend, NearMiss, Task, World, family
from seeds.dice import chance, pick
from seeds.factories.calendar import EventFactory
from seeds.factories.crm import AccountFactory
from seeds.factories.leads import LeadFactory
from seeds.families.over_time.scenes import at
from seeds.families.staging import (
    amended,
    brand_of,
    jottings,
    names,
    new_queue,
    places,
    sales_team,
    shuffled,
)
from seeds.moves import calendar, records, reports, tools
from seeds.moves.paired import Route

QUEUES = ("Expo follow-up", "Roadshow enquiries", "Webinar sign-ups", "Partner referrals")
CLOSED = ["converted", "unqualified"]


def _shared_out(owners: Mapping[Lead, Staff]) -> Check:
    each = (Changed(f"{lead} is with {rep}", lead, owner=rep, queue=None) for lead, rep in owners.items())
    return AllOf("Each lead is with the right rep", *each)


def _by_tools(owners: Mapping[Lead, Staff]) -> list[Action]:
    return [call for lead, rep in owners.items() for call in tools.edit(lead, owner=rep)]


def _hand_out(route: Route, queue: Queue, owners: Mapping[Lead, Staff]) -> None:
    route.add([], tools.call("list_queues"))
    route.filter(Lead, ("queue", "is", queue))
    for lead, rep in owners.items():
        route.open(lead)
        route.change_owner(lead, rep)


TERRITORY = [
    "Please give each lead in the {queue} queue an owner. {chief} has mailed me the territories for them, "
    "and the routing policy still applies.",
    "Empty the queue {queue}: route its leads by our policy, with the territories that {chief} announced "
    "by email.",
    "The leads in {queue} are waiting for reps. Assign them by {chief}'s current territories, except where "
    "the lead routing policy puts someone else first.",
]


@family(
    "pipeline.route-by-territory",
    owner="sales-ops",
    workflow="pipeline",
    tier=3,
    apps=["crm", "inbox", "policies"],
    tags=["policy"],
)
def route_by_territory(world: World) -> Task:
    """Route leads by territories that have changed, except one that belongs to an existing account."""
    (manager, reps), rules = sales_team(world), world.policy("lead-routing")
    chief, queue, cities = world.someone(reports=manager), new_queue(pick(QUEUES), [manager]), places(9)

    def announcement(turn: int) -> str:
        shares = {rep: cities[(seat + turn) % 3 :: 3] for seat, rep in enumerate(reps[:3])}
        lines = (f"- {rep}: {', '.join(sorted(each['city'] for each in own))}" for rep, own in shares.items())
        opening = f"[From today|Until further notice], leads in {queue} go by their city:"
        return "\n".join([opening, "", *shuffled(lines)])

    subjects = ["Territories", "Who covers where", "Territory list"]
    world.mail(chief, to=manager, subject=pick(subjects), says=announcement(1), at=world.ago(40, 60))
    covering = [reps[number % 3] for number in range(len(cities))]
    covering[0] = pick(reps[1:3])
    moved = f"[One change|A correction]: {cities[0]['city']} goes to {covering[0]}. The rest stands."
    mail = amended(world, chief, manager, subjects, announcement(0), moved)

    numbers = [0, *world.dice.sample(range(1, len(cities)), 4)]
    waiting = {
        number: LeadFactory.create(queue=queue, place=cities[number], description="", **name)
        for number, name in zip(shuffled(numbers), names(5), strict=True)
    }
    by_city = {lead: covering[number] for number, lead in waiting.items()}
    known, alike = (waiting[number] for number in numbers[1:3])
    holder = world.someone("sales_rep", besides=[by_city[known], by_city[alike]])
    spelling = f"{known.company} {pick(['Inc.', 'Ltd', 'LLC'])}"
    accounts = [
        AccountFactory.create(owner=holder, name=spelling, website=known.website, place=cities[numbers[1]]),
        AccountFactory.create(owner=holder, name=f"{brand_of(alike.company)} Foundation"),
    ]
    owners = by_city | {known: holder}

    route = Route(manager)
    route.read_policy(rules.page)
    route.read_mail(mail)
    _hand_out(route, queue, {lead: rep for lead, rep in owners.items() if lead not in (known, alike)})
    for lead, account in zip((known, alike), accounts, strict=True):
        route.open(account, typing=brand_of(account))
        route.open(lead)
        route.change_owner(lead, owners[lead])
    routed = _shared_out(owners)
    return Task(
        persona=manager,
        prompt=world.wording(TERRITORY, queue=queue, chief=chief),
        checks=[routed],
        allowed=[*jottings(*owners), MaySend(*dict.fromkeys(owners.values()), limit=len(owners))],
        solution=route.pages,
        tool_solution=route.calls,
        near_misses=[
            NearMiss("Overlooks the existing account", routed, _by_tools(by_city)),
            NearMiss("Misses the correction", routed, _by_tools(owners | {waiting[0]: reps[0]})),
        ],
    )


LOAD = [
    "Two new leads are waiting in the {queue} queue. Whatever their size, they stay with my reps. Share "
    "them out by load, as the routing policy describes.",
    "Please pick a rep from my team for each lead in {queue}. There are no territories for these, so follow "
    "the lead routing policy.",
    "Assign what is in the queue {queue} to the people who report to me, balancing the work the way that "
    "our routing policy says.",
]


def _load(manager: Staff, reps: Sequence[Staff], counts: Sequence[int]) -> None:
    """Give each rep so many open leads. The manager holds any that are left over."""
    spare = shuffled(Lead.objects.filter(owner__in=reps).exclude(status__in=CLOSED))
    for rep, count in zip(reps, counts, strict=True):
        theirs, spare = spare[:count], spare[count:]
        Lead.objects.filter(pk__in=[lead.pk for lead in theirs]).update(owner=rep)
        LeadFactory.create_batch(count - len(theirs), owner=rep, status="contacted")
    Lead.objects.filter(pk__in=[lead.pk for lead in spare]).update(owner=manager)


def _day_off(rep: Staff, day: date) -> None:
    start, title = at(rep, day, 0), pick(["Vacation", "Day off", "Out of office"])
    end = at(rep, day + timedelta(days=1), 0)
    EventFactory.create(organizer=rep, title=title, start=start, end=end, all_day=True, show_as="away")


@family(
    "pipeline.route-by-load",
    owner="sales-ops",
    workflow="pipeline",
    tier=3,
    apps=["crm", "calendar", "policies"],
    tags=["policy"],
)
def route_by_load(world: World) -> Task:
    """Give leads to the reps with the fewest open ones, passing over whoever is away today."""
    (manager, reps), rules = sales_team(world), world.policy("lead-routing")
    _load(manager, reps, sorted(world.dice.sample(range(3, 7 + len(reps)), len(reps))))
    for rep in reps:
        for taken in availability.busy(rep, at(rep, world.today, 0), at(rep, world.today, 23)):
            Event.objects.filter(pk=taken.event.pk, show_as="away").update(show_as="free", title="At home")
    away = pick(reps[:2]) if chance(0.75) else reps[-1]
    present = [rep for rep in reps if rep != away]
    _day_off(away, world.today)
    _day_off(pick(present[:2]), world.workday(1, 6))
    # Counting closed leads too makes the least busy rep look the busiest.
    LeadFactory.create_batch(4, owner=present[0], status="unqualified")

    queue, sizes = new_queue(pick(QUEUES), [manager]), world.dice.sample(range(40, 900), 2)
    waiting = [
        LeadFactory.create(queue=queue, headcount=size, description="", **name)
        for size, name in zip(sizes, names(2), strict=True)
    ]
    waiting.sort(key=lambda lead: -lead.headcount)
    owners = dict(zip(waiting, present, strict=False))

    route = Route(manager)
    route.read_policy(rules.page)
    route.add(
        [*reports.build(Lead, groups=["owner"]), *records.filter_list(Lead, ("status", "out", CLOSED))],
        tools.find(Lead, view="open", scope="team", group_by="owner"),
    )
    ticks = [action for rep in reps for action in calendar.show_calendar_of(rep)]
    route.add([*calendar.open_calendar(world.today, "day"), *ticks], tools.availability(world.today, reps))
    _hand_out(route, queue, owners)
    routed = _shared_out(owners)
    return Task(
        persona=manager,
        prompt=world.wording(LOAD, queue=queue),
        checks=[routed],
        allowed=[*jottings(*owners), MaySend(*owners.values(), limit=2)],
        solution=route.pages,
        tool_solution=route.calls,
        near_misses=[NearMiss("Picks the rep who is away", routed, _by_tools(owners | {waiting[0]: away}))],
    )
