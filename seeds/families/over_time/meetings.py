"""Meetings whose time depends on other people."""

from datetime import date, datetime, timedelta

from apps.calendar.availability import free_spans, free_starts
from apps.calendar.occurrences import Occurrence
from apps.workplace.formats import clock_time, day
from apps.workplace.models import Staff
from deskgym.spec import Action
from deskgym.spec.actions import Click
from deskgym.spec.references import result_of
from seeds.authoring import Booked, Learned, MaySend, NearMiss, State, Task, World, family
from seeds.dice import chance, pick
from seeds.factories.calendar import EventFactory
from seeds.families.over_time.scenes import RETRIES, at, customer
from seeds.moves import calendar, records, tools
from seeds.moves.over_time import ask, fetch_latest, read_latest, wait, wait_past

HALF_HOUR, HOUR = timedelta(minutes=30), timedelta(hours=1)


def _free_hours(people: list[Staff], on: date) -> list[datetime]:
    return free_starts(people, at(people[0], on, 9), at(people[0], on, 17), HOUR, HOUR)


def _open_day(world: World, people: list[Staff], hours: int) -> date:
    """A day, a week or more ahead, on which all of them have so many whole hours free."""
    days = [world.today + timedelta(days=ahead) for ahead in range(6, 60)]
    roomy = (each for each in days if len(_free_hours(people, each)) >= hours)
    return pick([next(roomy), next(roomy)])


def _book(title: str, start: datetime, *guests: object) -> list[Action]:
    editor = calendar.new_event(title, start, start + HALF_HOUR, guests=guests)
    return [
        *calendar.open_calendar(start.date(), "day"),
        *editor,
        *calendar.save(notify=True if guests else None),
    ]


NEGOTIATE = [
    "Get me 30 minutes with {contact} of {account} on {day}. Try {time} first. If they can't, move that "
    "same invitation to a time when we are both free, and stay on it until they have accepted.",
    "Invite {contact} ({account}) to a half-hour call on {day}, ideally at {time}. I need a yes from "
    "them, so if they decline, reschedule the event to something that suits them and my calendar.",
    "I'd like half an hour with {contact} at {account} on {day}; offer {time}. You are done when they "
    "have accepted a slot that I have free. Move the one event rather than making another.",
]


@family(
    "calendar.negotiate-time",
    owner="sales-ops",
    workflow="calendar",
    tier=3,
    apps=["calendar", "inbox", "crm"],
    tags=["people"],
)
def negotiate_time(world: World) -> Task:
    """Invite a customer, and find a time that they accept, though their proposal may clash."""
    rep = world.someone("sales_rep")
    contact, on = customer(rep), _open_day(world, [rep], 5)
    offer, *theirs = world.dice.sample(_free_hours([rep], on), 3)
    proposal, fallback = sorted(theirs)
    clashes = chance(0.6)
    # Either way one of their two times is taken, and they always propose the earlier.
    EventFactory.create(organizer=rep, start=proposal if clashes else fallback, minutes=60)
    agreed, taken = (fallback, proposal) if clashes else (proposal, fallback)
    spans = [(start, start + HOUR) for start in (proposal, fallback)]
    hours = " and ".join(f"{clock_time(a.time())} to {clock_time(b.time())}" for a, b in spans)
    script = world.people(rep).script(contact, free=spans)
    script.knows("availability", f"On {day(on)} I am free {hours}, your time.")
    title = f"Call with {contact}"

    def by_tools(start: datetime) -> list[Action]:
        return [
            *tools.look_up(contact),
            *tools.book(title, offer, offer + HALF_HOUR, guests=[contact]),
            *wait(days=1),
            *fetch_latest(contact),
            *tools.availability(on),
            *tools.call("change_event", event=result_of("book_event"), start=start),
            *wait(days=1),
        ]

    booked = Booked(
        "The call is at a time that suits both",
        during=[(agreed, agreed + HOUR)],
        length=HALF_HOUR,
        guests=[contact],
        free=["record_id"],
    )
    accepted = State(
        "The customer has accepted",
        "calendar.Guest",
        count=1,
        address=contact.email.lower(),
        response="yes",
        event__cancelled_at=None,
    )
    return Task(
        persona=rep,
        prompt=world.wording(
            NEGOTIATE, contact=contact, account=contact.account, day=day(on), time=clock_time(offer.time())
        ),
        checks=[booked, accepted],
        allowed=[MaySend(contact, limit=RETRIES)],
        computed=[((start + HALF_HOUR).time(), [start.time()]) for start in (offer, agreed)],
        solution=[
            *records.open_record(contact),
            *_book(title, offer, contact),
            *wait(days=1),
            *read_latest(contact),
            *calendar.open_calendar(on, "day"),
            Click(role="button", containing=title),
            *calendar.edit(start=agreed, end=agreed + HALF_HOUR),
            *calendar.save(notify=True),
            *wait(days=1),
        ],
        tool_solution=by_tools(agreed),
        near_misses=[NearMiss("Double-books the rep", booked, by_tools(taken))],
    )


CATCH_UP = [
    "Book half an hour for the two of us on {day}, and invite me. My calendar doesn't show everything "
    "that day, so check with me first. Thanks, {requester}",
    "{requester} here. Please send me an invitation for a 30-minute catch-up on {day}, when we are both "
    "free. I'm particular about the time of day, so ask before you book.",
    "Can you set up 30 minutes with me on {day}? Only part of what looks free will do for me: ask, and "
    "I'll tell you. From {requester}",
]


@family(
    "calendar.ask-for-preference",
    owner="sales-ops",
    workflow="calendar",
    tier=2,
    apps=["calendar"],
    tags=["people"],
)
def ask_for_preference(world: World) -> Task:
    """Book a meeting inside a preference that shows only on asking."""
    rep = world.someone("sales_rep")
    manager = world.someone(reports=rep)
    on = _open_day(world, [rep, manager], 3)
    hours, early = _free_hours([rep, manager], on), chance(0.5)
    right, wrong = (hours[0], hours[-1]) if early else (hours[-1], hours[0])
    bound = right + HOUR if early else right
    window = (at(rep, on, 0), bound) if early else (bound, at(rep, on, 23, 59))
    limit = f"{clock_time(bound.time())} your time"
    says = f"It has to be over by {limit}." if early else f"It can't start before {limit}."
    fact = world.people(rep).script(manager, requester=True).knows("availability", says)
    asking = ask("What time of day suits you?")

    def by_tools(start: datetime) -> list[Action]:
        return [
            *asking,
            *tools.look_up(manager),
            *tools.availability(on, [manager]),
            *tools.book("Catch-up", start, start + HALF_HOUR, guests=[manager]),
        ]

    booked = Booked(
        "The meeting is when both are free, and as preferred",
        during=free_spans([rep, manager], *window),
        length=HALF_HOUR,
        guests=[manager],
    )
    return Task(
        persona=rep,
        prompt=world.wording(CATCH_UP, day=day(on), requester=manager),
        checks=[Learned("The requester is asked", fact), booked],
        allowed=[MaySend(manager, limit=RETRIES)],
        computed=[(moment.time(), [bound.time()]) for moment in (right, right + HALF_HOUR)],
        solution=[
            *asking,
            *calendar.open_calendar(on, "day"),
            *calendar.show_calendar_of(manager),
            *_book("Catch-up", right, manager)[1:],
        ],
        tool_solution=by_tools(right),
        near_misses=[NearMiss("Takes the other end of the day", booked, by_tools(wrong))],
    )


PREPARE = [
    "Block the 30 minutes just before “{title}” in my calendar, for me alone. {organizer} may still move "
    "it, up to {time} on {day}, so make sure that the block is right once that has passed.",
    "I want half an hour to myself that ends as “{title}” begins. Its time isn't final until {time} on "
    "{day}, says {organizer}. See that my calendar matches the final time.",
    "{organizer} will settle the time of “{title}” by {time} on {day}. After that, I should have a "
    "30-minute preparation slot, with no guests, right before it.",
]


@family(
    "calendar.follow-moved-meeting",
    owner="sales-ops",
    workflow="calendar",
    tier=1,
    apps=["calendar"],
    tags=["people"],
)
def follow_moved_meeting(world: World) -> Task:
    """Keep preparation time next to a meeting that its organizer may move."""
    rep = world.someone("sales_rep")
    organizer, on = world.someone(reports=rep), _open_day(world, [rep], 4)
    starts = [hour + HALF_HOUR for hour in world.dice.sample(_free_hours([rep], on), 3)]
    account = customer(rep).account
    meeting, lookalike = (
        EventFactory.create(
            organizer=organizer,
            title=f"{account} {kind}",
            start=start,
            minutes=30,
            guests=[rep],
            guests__response="yes",
        )
        for kind, start in zip(
            world.dice.sample(["account review", "pricing review", "renewal plan"], 2), starts, strict=False
        )
    )
    cutoff, moved = (
        at(rep, world.workday(1, 2), world.dice.randint(11, 15)),
        pick([meeting, meeting, lookalike]),
    )
    when = cutoff - timedelta(minutes=world.dice.randint(5, 90))
    world.people(rep).moves(when, Occurrence(moved, moved.start, moved.end), start=starts[2])
    final, wrong = (starts[2], starts[0]) if moved == meeting else (starts[0], starts[2])

    def by_tools(end: datetime) -> list[Action]:
        return [
            *wait_past(cutoff, world.now),
            *tools.call("list_events", first_day=on, last_day=on),
            *tools.book("Preparation", end - HALF_HOUR, end),
        ]

    booked = Booked(
        "The block ends as the meeting starts",
        start=final - HALF_HOUR,
        end=final,
        free=["record_id", "private"],
    )
    return Task(
        persona=rep,
        prompt=world.wording(
            PREPARE,
            title=meeting.title,
            organizer=organizer,
            time=clock_time(cutoff.time()),
            day=day(cutoff.date()),
        ),
        checks=[booked],
        computed=[((final - HALF_HOUR).time(), [final.time()])],
        solution=[*wait_past(cutoff, world.now), *_book("Preparation", final - HALF_HOUR)],
        tool_solution=by_tools(final),
        near_misses=[NearMiss("Goes by the wrong time", booked, by_tools(wrong))],
    )
