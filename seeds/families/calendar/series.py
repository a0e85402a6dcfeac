"""Changing a series part of the way through."""

from datetime import datetime

from apps.calendar import occurrences
from apps.calendar.booking import Scope
from apps.calendar.occurrences import DAY
from apps.workplace.formats import clock_time, day
from seeds.authoring import Changed, MaySend, NearMiss, Recurs, Task, World, family
from seeds.dice import chance, pick
from seeds.factories.crm import products
from seeds.families.over_time.scenes import at
from seeds.families.props.diary import HOUR, meeting
from seeds.families.props.mailbox import tidying
from seeds.families.props.people import share_hours, teammates
from seeds.families.staging import shuffled
from seeds.moves import calendar, routes, tools
from seeds.moves.routes import Route

WEEK = 7 * DAY
SPLIT = [
    '{first} and {second} have been mailing about a new time for my weekly "{title}". Change the series '
    "as they finally agreed, leave the meetings before that as they are, and notify them.",
    'Please move "{title}" to the time that {first} and {second} settled on by email, from the date that '
    "they settled on. Earlier weeks keep the old time. Send the update.",
    'See my mail from {first} and {second} about "{title}". Put what they ended up agreeing into the '
    "calendar, for that week and all later ones only, and tell the guests.",
]


@family(
    "calendar.split-a-series", owner="people-ops", workflow="calendar", tier=2, apps=["calendar", "inbox"]
)
def split_a_series(world: World) -> Task:
    """Move a series from the date, and to the time, that a thread ends up agreeing."""
    me, title = world.someone("sales_rep"), f"{pick(products())} rollout sync"
    first, second, *_ = teammates(me, 2)
    share_hours(me, first, second)
    old, asked, countered, third = world.dice.sample(range(9, 17), 4)
    upcoming = world.workday(2, 8)
    days = [upcoming + n * WEEK for n in range(-3, world.dice.randint(6, 8))]
    weekly = {"pattern": "FREQ=WEEKLY", "until": days[-1], "guests": [first, second]}
    made = {
        name: meeting(me, at(me, days[0], hour), 30, title=name, **weekly).event
        for name, hour in shuffled([(title, old), (f"{title} notes", third)])
    }
    series, (wished, revised) = made[title], world.dice.sample([4, 5, 6], 2)

    def spoken(hour: int) -> str:
        return clock_time(at(me, upcoming, hour).time())

    says = (
        f"[Starting with the one on|From] {day(days[wished])}, I can't "
        f"make our usual time. [Could we do|How about] {spoken(asked)}?"
    )
    opening = world.mail(first, to=me, cc=[second], subject=f"New time for {title}", says=says)
    says = f"[I would rather have|Better for me would be] {spoken(countered)}, though I can manage either."
    counter = world.mail(second, to=me, cc=[first], parent=opening, says=says)
    hour, choice = pick(
        [
            (countered, f"Let us take {second.first_name}'s time"),
            (asked, f"{second.first_name}'s time is no good for me, so let us take mine"),
        ]
    )
    week, other = (revised, wished) if chance(0.5) else (wished, revised)
    timing = (
        f"I had the date wrong: the first at the new time should be {day(days[revised])}."
        if week == revised
        else f"I thought of starting on {day(days[revised])} instead, but my first date stands."
    )
    closing = world.mail(first, to=me, cc=[second], parent=counter, says=f"{choice}. {timing}")
    world.mail(second, to=me, cc=[first], parent=closing, says="[Agreed|Fine by me].")

    def work(index: int, scope: Scope) -> Route:
        occurrence, start = occurrences.falling_on(series, days[index]), at(me, days[index], hour)
        pages = [*calendar.edit(start=start, end=start + HOUR / 2), *calendar.save(scope=scope, notify=True)]
        return routes.event(me, occurrence) + Route(
            pages, tools.change_event(occurrence, scope=scope, start=start)
        )

    before: list[datetime] = [at(me, on, old) for on in days[:week]]
    after = [at(me, on, hour) for on in days[week:]]
    kept = Changed("The old time ends the week before", series, occurrences=before)
    moved = Recurs("The rest are at the new time", after, HOUR / 2, guests=[first, second], title__same=title)
    route = routes.mail(me, opening, f'subject:"{title}"') + work(week, "following")
    return Task(
        persona=me,
        prompt=world.wording(SPLIT, first=first, second=second, title=title),
        checks=[kept, moved],
        allowed=[*tidying(me, opening), MaySend(first, second)],
        computed=[((after[0] + HOUR / 2).time(), [after[0].time()])],
        solution=route.pages,
        tool_solution=route.calls,
        near_misses=[
            NearMiss("Moves the whole series", kept, work(week, "all").calls),
            NearMiss("Starts on the other date", moved, work(other, "following").calls),
        ],
    )
