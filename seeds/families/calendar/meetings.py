"""Tasks in the calendar alone."""

from datetime import date, datetime, time, timedelta
from typing import Any

from apps.calendar import availability, occurrences
from apps.calendar.models import Room
from apps.calendar.occurrences import DAY
from apps.workplace.formats import clock_time, day
from apps.workplace.models import Staff
from deskgym.spec import Action
from seeds.authoring import STRAY, Booked, Changed, Moved, NearMiss, Task, World, family
from seeds.dice import pick
from seeds.factories.calendar import EventFactory, half_hour
from seeds.families.props.diary import clear
from seeds.moves import calendar, policies, tools

QUARTER, HALF_HOUR, HOUR = (timedelta(minutes=minutes) for minutes in (15, 30, 60))
TOPICS = [
    "Pricing sync",
    "Launch checklist",
    "Account review",
    "Hiring plan",
    "Partner update",
    "Budget check",
]


def free_starts(people: list[Staff], on: date, length: timedelta) -> list[datetime]:
    start = datetime.combine(on, time(), people[0].tzinfo)
    return availability.free_starts(people, start, start + DAY, length, QUARTER)


EARLIEST = [
    "Book {minutes} minutes with {first} and {second} on {date}, at the earliest time when all three of "
    'us are at work and free. Call it "{title}" and send the invitations.',
    'Set up "{title}" on {date} for me, {first} and {second}: {minutes} minutes, as early in the day as '
    "our calendars and working hours allow. They should both get an invitation.",
    "On {date} I need {minutes} minutes with both {first} and {second}. Take the first gap that we share "
    'inside everyone\'s working hours, title it "{title}", and invite them.',
]


@family("calendar.earliest-slot", owner="people-ops", workflow="calendar", tier=2, apps=["calendar"])
def earliest_slot(world: World) -> Task:
    """Book the earliest slot that three people share, across zones."""
    length, title = pick([HALF_HOUR, HOUR]), pick(TOPICS)
    while True:
        me = world.someone()
        first = world.someone(besides=[me])
        second = world.someone(
            besides=[me, first], zone__in=Staff.objects.exclude(zone=first.zone).values("zone")
        )
        on = world.workday(2, 12)
        if len(starts := free_starts([me, first, second], on, length)) > 10:
            break
    # Each of the first gaps is closed by a different person's meeting.
    for person in world.dice.sample([me, first, second], world.dice.randint(1, 3)):
        if len(starts) > 4:
            EventFactory.create(organizer=person, start=starts[0], minutes=30)
            starts = free_starts([me, first, second], on, length)
    start = starts[0]
    EventFactory.create(organizer=second, title="Focus time", start=start, minutes=60, show_as="free")

    def book(at: datetime) -> list[Action]:
        return [
            *calendar.open_calendar(),
            *calendar.new_event(title, day=on, guests=[first, second]),
            *calendar.find_a_time(),
            *calendar.fill_in(start=at, end=at + length),
            *calendar.save(notify=True),
        ]

    booked = Booked(
        "The meeting is in the first shared gap",
        start=start,
        end=start + length,
        guests=[first, second],
        title__same=title,
    )
    minutes = length // timedelta(minutes=1)
    return Task(
        persona=me,
        prompt=world.wording(
            EARLIEST, first=first, second=second, date=day(on), title=title, minutes=minutes
        ),
        checks=[booked],
        computed=[(moment.time(), [first.name, second.name]) for moment in (start, start + length)],
        solution=book(start),
        tool_solution=[
            *tools.look_up(first),
            *tools.look_up(second),
            *tools.availability(on, [first, second]),
            *tools.book(title, start, start + length, guests=[first, second]),
        ],
        near_misses=[NearMiss("Takes a time when one is busy", booked, book(start - HALF_HOUR))],
    )


MOVE = [
    'Move "{title}" on {date} to {time} that same day, just that once. Keep its length, and let the '
    "others know.",
    '{date} is an exception. Please start that day\'s "{title}" at {time} instead (same length, the '
    "other weeks stay as they are) and notify the guests.",
    'Only for {date}: "{title}" should begin at {time} and run as long as usual. Make sure that the '
    "guests are told.",
]


@family("calendar.move-one-occurrence", owner="people-ops", workflow="calendar", tier=1, apps=["calendar"])
def move_one_occurrence(world: World) -> Task:
    """Move one occurrence of a series, and leave the rest."""
    me, title = world.someone(), pick(TOPICS)
    first = world.someone(besides=[me])
    guests = [first, world.someone(besides=[me, first])]
    on = world.workday(3, 20)
    clear([me, *guests], on)
    began, prepared = (on - 7 * weeks * DAY for weeks in world.dice.sample(range(3, 9), 2))
    series = EventFactory.create(organizer=me, title=title, day=began, pattern="FREQ=WEEKLY", guests=guests)
    EventFactory.create(organizer=me, title=f"{title} prep", day=prepared, pattern="FREQ=WEEKLY", minutes=30)
    occurrence = occurrences.falling_on(series, on)
    length = occurrence.end - occurrence.start
    others = [moment for moment in free_starts([me], on, length) if moment.minute % 30 == 0]
    start = pick(others).astimezone(me.tzinfo)
    end = start + length

    moved = Moved("That occurrence alone has moved", occurrence, start=start, end=end)
    edit = [*calendar.open_event(me, occurrence), *calendar.edit(start=start, end=end)]
    return Task(
        persona=me,
        prompt=world.wording(MOVE, title=title, date=day(on), time=clock_time(start.time())),
        checks=[moved],
        computed=[(end.time(), [start.time(), occurrence.end.astimezone(me.tzinfo).time()])],
        solution=[*edit, *calendar.save(scope="one", notify=True)],
        tool_solution=[
            *tools.open_event(occurrence),
            *tools.change_event(occurrence, scope="one", start=start),
        ],
        near_misses=[
            NearMiss("Moves the whole series", moved, [*edit, *calendar.save(scope="all", notify=True)]),
            NearMiss("Tells nobody", moved, [*edit, *calendar.save(scope="one", notify=False)]),
        ],
    )


ROOM = [
    '"{title}" on {date} still has no room. Please book one, following our rules on rooms.',
    'Add a room to my "{title}" meeting on {date}. The meetings policy says which to take.',
    'Everyone is coming in for "{title}" on {date}. Can you reserve the room that policy calls for?',
]


@family(
    "calendar.find-a-room",
    owner="people-ops",
    workflow="calendar",
    tier=1,
    apps=["calendar", "policies"],
    tags=["policy"],
)
def find_a_room(world: World) -> Task:
    """Give a meeting the smallest free room that seats everyone."""
    me, title, rules = world.someone(), pick(TOPICS), world.policy("meetings")
    guests = world.dice.sample(list(Staff.objects.exclude(pk=me.pk)), world.dice.randint(1, 5))
    while True:
        start = half_hour(me, world.workday(2, 14))
        fitting = Room.objects.filter(seats__gt=len(guests)).order_by("seats")
        rooms = [room for room in fitting if not availability.booked(room, start, start + HOUR)]
        if len(rooms) > 2:
            break
    if world.dice.random() < 0.5:
        EventFactory.create(organizer=world.someone(besides=[me]), start=start + HALF_HOUR, room=rooms.pop(0))
    event = EventFactory.create(
        organizer=me, title=title, start=start, minutes=60, guests=guests, guests__response="yes"
    )

    occurrence = occurrences.nearest(event, start)

    def book(room: Room, notify: bool = True, **more: Any) -> list[Action]:
        opened = calendar.open_event(me, occurrence)
        return [*opened, *calendar.edit(room=room, **more), *calendar.save(notify=notify)]

    roomed = Changed("The meeting has the smallest free room that fits", event, room=rooms[0])
    return Task(
        persona=me,
        prompt=world.wording(ROOM, title=title, date=day(start.date())),
        checks=[roomed],
        solution=[*policies.read(rules.page), *book(rooms[0])],
        other_solutions={"without telling the guests": book(rooms[0], notify=False)},
        tool_solution=[
            *tools.read_policy(rules.page),
            *tools.open_event(occurrence),
            *tools.availability(start.date(), with_rooms=True),
            *tools.change_event(occurrence, room=rooms[0]),
        ],
        near_misses=[
            NearMiss("Takes a larger room", roomed, book(rooms[1])),
            NearMiss("Renames the meeting too", STRAY, book(rooms[0], title=f"{title} in {rooms[0]}")),
        ],
    )
