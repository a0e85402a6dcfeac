"""Running one's own calendar and mailbox."""

from datetime import timedelta

from apps.calendar import booking, occurrences
from apps.calendar.occurrences import DAY
from apps.inbox.models import Conversation, Mailbox
from apps.workplace.formats import clock_time, day
from deskgym.spec import Action
from seeds.authoring import STRAY, AllOf, Changed, Each, NearMiss, Recurs, Task, World, family
from seeds.dice import pick
from seeds.factories.calendar import EventFactory, half_hour
from seeds.factories.crm import new_brand
from seeds.factories.inbox import LabelFactory
from seeds.families.calendar.meetings import HOUR, TOPICS, free_starts
from seeds.moves import calendar, inbox, tools

SERIES = [
    'Set up "{title}" with {colleague} for 30 minutes at {time}, {how}, {count} times in all, starting '
    "on {date}. Send the invitation.",
    "Starting {date}, {colleague} and I want to meet {how} at {time} for half an hour, for {count} "
    'meetings. Call it "{title}" and invite them.',
    'Please invite {colleague} to {count} half-hour meetings titled "{title}": {how} at {time}, the '
    "first on {date}.",
]


@family("calendar.book-a-series", owner="people-ops", workflow="calendar", tier=2, apps=["calendar"])
def book_a_series(world: World) -> Task:
    """Book a series that ends after a number of meetings."""
    me, title, count = world.someone(), pick(TOPICS), world.dice.randint(3, 6)
    colleague, start = world.someone(besides=[me]), half_hour(me, world.workday(2, 9))
    weeks, how, preset = pick([(1, "every week", "Weekly"), (2, "every other week", "Every 2 weeks")])
    starts = [start + timedelta(weeks=weeks * n) for n in range(count)]

    def by_tools(times: int) -> list[Action]:
        rule = f"FREQ=WEEKLY;INTERVAL={weeks}"
        return [
            *tools.look_up(colleague),
            *tools.book(title, start, start + HOUR / 2, guests=[colleague], repeats=rule, count=times),
        ]

    booked = Recurs(
        "The meetings are on those days, and no others",
        starts,
        HOUR / 2,
        guests=[colleague],
        title__same=title,
    )
    facts = {"time": clock_time(start.time()), "date": day(start.date()), "how": how, "count": count}
    last = starts[-1].date()
    return Task(
        persona=me,
        prompt=world.wording(SERIES, title=title, colleague=colleague, **facts),
        checks=[booked],
        computed=[((start + HOUR / 2).time(), [start.time()]), (last, [start.date(), count])],
        solution=[
            *calendar.open_calendar(),
            *calendar.new_event(
                title, start, start + HOUR / 2, guests=[colleague], repeat=preset, until=last
            ),
            *calendar.save(notify=True),
        ],
        tool_solution=by_tools(count),
        near_misses=[NearMiss("Books one too many", booked, by_tools(count + 1))],
    )


INVITATIONS = [
    "{host} has sent me two invitations. Accept each one that I'm free for, and decline any that clashes "
    "with something already in my calendar.",
    "Please answer {host}'s two new invitations: yes if my calendar is clear at that time, no if it isn't.",
    "RSVP to the two meetings that {host} has just invited me to. Say no where I'm already busy, and yes "
    "otherwise.",
]


@family(
    "calendar.answer-invitations", owner="people-ops", workflow="calendar", tier=1, apps=["calendar", "inbox"]
)
def answer_invitations(world: World) -> Task:
    """Accept the invitations that fit, and decline those that clash."""
    me = world.someone()
    host = world.someone(besides=[me])
    answers = {}
    for title, soonest in zip(world.dice.sample(TOPICS, 2), (2, 9), strict=True):
        start = pick(
            next(
                found
                for _ in range(50)
                if (found := free_starts([me], world.workday(soonest, soonest + 6), HOUR))
            )
        )
        event = booking.receive(
            host,
            title=title,
            start=start,
            end=start + HOUR,
            zone=host.zone,
            guests=[me.email],
            sent_at=world.ago(1, 1),
        )
        clash = world.dice.random() < 0.5
        EventFactory.create(organizer=me, start=start + (HOUR / 2 if clash else HOUR), minutes=30)
        answers[event] = "no" if clash else "yes"

    def by_tools(flip: bool) -> list[Action]:
        replies = {
            event: {"yes": "no", "no": "yes"}[said] if flip else said for event, said in answers.items()
        }
        found = {occurrences.nearest(event, event.start): said for event, said in replies.items()}
        return [
            action
            for each, said in found.items()
            for action in [*tools.open_event(each), *tools.respond(each, said)]
        ]

    answered = AllOf(
        "Each invitation has the right answer",
        *(
            Changed(f"{event} is answered", event.guests.get(), response=said, free=["note"])
            for event, said in answers.items()
        ),
    )
    replying = [
        [
            *calendar.open_event(me, occurrences.nearest(event, event.start)),
            *calendar.respond(said.capitalize()),
        ]
        for event, said in answers.items()
    ]
    return Task(
        persona=me,
        prompt=world.wording(INVITATIONS, host=host),
        checks=[answered],
        solution=[
            *inbox.open_inbox(),
            *inbox.search(f'from:"{host}" subject:Invitation'),
            *replying[0],
            *replying[1],
        ],
        tool_solution=[*tools.call("search_mail", query=f'from:"{host}"'), *by_tools(False)],
        near_misses=[NearMiss("Gets them backwards", answered, by_tools(True))],
    )


FILING = [
    'Put the label "{label}" on each receipt that {vendor} has sent me, and archive those. Leave their '
    "other mail as it is.",
    'My inbox has several mails from {vendor}. File the receipts, and only those: label them "{label}" '
    "and take them out of the inbox.",
    'Please archive the receipts from {vendor} under the label "{label}". Anything of theirs that is not '
    "a receipt stays put.",
]


@family("inbox.file-receipts", owner="people-ops", workflow="inbox", tier=1, apps=["inbox"])
def file_receipts(world: World) -> Task:
    """Label and archive a set of mails, and spare the rest from the same sender."""
    me, vendor, name = world.someone(), f"{new_brand()} Cloud", pick(["Receipts", "Expenses", "Paid"])
    label = LabelFactory.create(mailbox=Mailbox.of(me), name=name)
    sender, months = (
        f"{vendor} <billing@{vendor.split()[0].lower()}cloud.example>",
        [f"{world.today - 30 * n * DAY:%B}" for n in (1, 2, 3)],
    )

    def arrives(subject: str, says: str, months_ago: int = 0) -> Conversation:
        at = world.ago(30 * months_ago + 1, 30 * months_ago + 12)
        mail = world.mail(sender, to=me, subject=subject, says=says, at=at)
        return mail.thread.conversations.get(mailbox__owner=me)

    subjects = [f"Receipt for {month}" for month in dict.fromkeys(months[: world.dice.randint(2, 3)])]
    receipts = [
        arrives(subject, "We have received your payment. Keep this for your records.", age)
        for age, subject in enumerate(subjects)
    ]
    failed = arrives(
        "No receipt yet: payment failed", "Your card was declined, so this month is still unpaid."
    )
    arrives("Our prices are changing", "From next year, plans will be billed annually.")

    def by_tools(filed: list[Conversation]) -> list[Action]:
        return [
            *tools.call("search_mail", query=f'from:"{vendor}"'),
            *tools.call("sort_mail", ids=filed, folder="archive", add_labels=[name]),
        ]

    return Task(
        persona=me,
        prompt=world.wording(FILING, label=name, vendor=vendor),
        checks=[
            Each(
                "The receipts are labelled and archived",
                receipts,
                folder="archive",
                labels=[{"label": label}],
            )
        ],
        solution=[
            *inbox.open_inbox(),
            *inbox.search(f'from:"{vendor}" in:inbox'),
            *inbox.select(*subjects),
            *inbox.move_to(name, inbox.SELECTED),
        ],
        tool_solution=by_tools(receipts),
        near_misses=[NearMiss("Goes by the word", STRAY, by_tools([*receipts, failed]))],
    )
