"""A customer's day at the office."""

from datetime import datetime

from apps.calendar.models import Room
from apps.workplace.formats import clock_time, day
from apps.workplace.models import Staff
from seeds.authoring import AllOf, Booked, MaySend, NearMiss, Task, World, family, unbeaten
from seeds.dice import pick
from seeds.families.over_time.scenes import at
from seeds.families.props.diary import HOUR, clear, meeting
from seeds.families.props.mailbox import tidying
from seeds.families.props.people import client, person, share_hours
from seeds.families.staging import shuffled
from seeds.moves import routes
from seeds.moves.routes import Route, joined

VISIT = [
    "{contact} of {account} has mailed me about their visit. Book each session that they ask for as its "
    "own event, with the visitors and the colleague concerned, when that colleague is free, in the room "
    "that policy calls for.",
    "Please plan the visit from {account} that {contact} wrote about: one invitation for each session, "
    "to those visiting and to the colleague who leads it. Nobody may be double-booked, and rooms go by "
    "our meetings policy.",
    "Set up the day that {contact} ({account}) asks for in my inbox. I sit in on every session; invite "
    "their people and the one colleague for each, fit them around our calendars, and reserve rooms by "
    "the rules.",
]


@family(
    "calendar.plan-a-visit",
    owner="sales-ops",
    workflow="calendar",
    tier=3,
    apps=["calendar", "inbox", "policies"],
    tags=["policy"],
)
def plan_a_visit(world: World) -> Task:
    """Fit three sessions with three colleagues into a visit, each in the smallest free room."""
    rep, rules, on = world.someone("sales_rep"), world.policy("meetings"), world.workday(5, 15)
    hosts = shuffled(world.someone(role) for role in ("support_agent", "finance", "ops_admin"))
    share_hours(rep, *hosts)
    clear([rep, *hosts], on, rooms=True)
    account, opens = client(rep), world.dice.randint(10, 13)
    contact, *party = (person(account, zone=rep.zone) for _ in range(world.dice.randint(2, 4)))
    visitors, starts = [contact, *party], shuffled(at(rep, on, opens + n) for n in range(3))
    # The first host has one hour free, the second that and one more, and so on: only one plan fits.
    for host, taken in zip(hosts, (starts[1:], starts[2:], [pick(starts[:2])]), strict=True):
        for start in taken:
            meeting(host, start + pick([0, 1]) * HOUR / 2, 30)
    fitting = list(Room.objects.filter(seats__gte=len(visitors) + 2).order_by("seats"))
    blocked = pick(starts)
    meeting(world.someone("sales_manager"), blocked, room=fitting[0])
    rooms = {
        start: unbeaten(fitting[1:] if start == blocked else fitting, lambda room: -room.seats)
        for start in starts
    }
    listed = shuffled(hosts)
    says = (
        f"[We are looking forward to|Thank you for having us for] our visit on {day(on)}. We arrive at "
        f"{clock_time(min(starts).time())} and must leave at {clock_time((max(starts) + HOUR).time())}. "
        f"[We would like|Could we have] an hour each with {listed[0]}, {listed[1]} and {listed[2]}, in "
        "any order. Those of us coming are me and everyone whom I have copied."
    )
    request = world.mail(
        contact, to=rep, cc=party, subject=pick(["Our visit", "Plan for our visit"]), says=says
    )
    plan = dict(zip(hosts, starts, strict=True))

    def work(times: dict[Staff, datetime], places: dict[datetime, Room]) -> Route:
        return joined(
            routes.book(f"Session with {host}", start, start + HOUR, [*visitors, host], room=places[start])
            for host, start in times.items()
        )

    booked = AllOf(
        "Each session is when its host is free, in the right room",
        *(
            Booked(
                f"The session with {host}",
                start=start,
                end=start + HOUR,
                guests=[*visitors, host],
                room=rooms[start],
                free=["record_id"],
            )
            for host, start in plan.items()
        ),
    )
    route = routes.mail(rep, request) + routes.policy(rules) + routes.related(account)
    route += routes.agenda(on, *listed, *fitting[:2]) + work(plan, rooms)
    return Task(
        persona=rep,
        prompt=world.wording(VISIT, contact=contact, account=account),
        checks=[booked],
        allowed=[*tidying(rep, request), MaySend(*visitors, *hosts, limit=2)],
        computed=[((min(starts) + n * HOUR).time(), [min(starts).time()]) for n in (1, 2)],
        solution=route.pages,
        tool_solution=route.calls,
        near_misses=[
            NearMiss(
                "Keeps one larger room all day", booked, work(plan, dict.fromkeys(starts, fitting[1])).calls
            ),
            NearMiss(
                "Double-books a host", booked, work(dict(zip(hosts, starts[::-1], strict=True)), rooms).calls
            ),
        ],
    )
