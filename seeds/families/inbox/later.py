"""Mail that is to come back, or go out, at a later time."""

from datetime import datetime, time
from decimal import Decimal
from zoneinfo import ZoneInfo

from apps.inbox.models import Message
from apps.workplace.formats import clock_time, day, money
from seeds.authoring import STRAY, AllOf, Changed, Created, NearMiss, Task, World, family, rubric
from seeds.dice import chance, pick
from seeds.factories.crm import DealFactory
from seeds.families.over_time.scenes import at
from seeds.families.props.diary import CUSTOMER_MEETINGS, meeting
from seeds.families.props.mailbox import conversation, labelled, tidying
from seeds.families.props.people import client, nearby_zone, person
from seeds.families.staging import shuffled
from seeds.moves import inbox, routes, tools
from seeds.moves.routes import Route, joined

SNOOZE = [
    'Snooze each mail labelled "{label}" until {time} on the day of my next meeting with its sender. If '
    "I have none coming up with that person, leave the mail where it is.",
    'The mails under "{label}" are points to bring up in person. Have each come back at {time} on the '
    "day when I next meet whoever wrote it. Those from someone with no meeting ahead stay as they are.",
    'For every conversation with the label "{label}", find the next event in my calendar that its writer '
    "is invited to, and snooze it until {time} that day. No event, no snooze.",
]
POINTS = {
    "A thought on training": (
        "[When we next speak|Next time we talk], could we go over training for our new starters?"
    ),
    "Our second site": "[No hurry, but|At some point] I would like to discuss our second site.",
    "Payment terms": "[Remind me to raise|Let us come back to] our payment terms when we talk.",
    "A reference visit": (
        "We might host a reference visit. [Let us talk it over|Shall we discuss it] some time."
    ),
}


@family("inbox.snooze-until-meeting", owner="sales-ops", workflow="inbox", tier=3, apps=["inbox", "calendar"])
def snooze_until_meeting(world: World) -> Task:
    """Snooze each of some mails until the next meeting with its sender, who may have none."""
    rep, hour = world.someone("sales_rep"), pick([7, 8, 9])
    wakes: dict[Message, datetime] = {}
    hasty: dict[Message, datetime] = {}
    looking = Route()
    for meets, (subject, says) in zip(shuffled([True, True, False]), shuffled(POINTS.items()), strict=False):
        account = client(rep)
        sender, colleague = person(account), person(account)
        message = world.mail(sender, to=rep, subject=subject, says=says, at=world.ago(1, 8))
        guests = [*shuffled([sender, colleague]), sender] if meets else [colleague]
        days = [world.workday(soonest, soonest + 3) for soonest in (2, 7, 12)]
        for guest, on, kind in zip(guests, days, shuffled(CUSTOMER_MEETINGS), strict=False):
            start = at(rep, on, world.dice.randint(10, 15))
            planned = meeting(
                rep, start, 30, title=f"{account}: {kind.lower()}", guests=[guest], record=account
            )
            hasty.setdefault(message, at(rep, on, hour))
            if message not in wakes:
                looking += routes.event(rep, planned)
            if guest == sender:
                wakes.setdefault(message, at(rep, on, hour))
    label = labelled(rep, pick(["To raise", "Talking points", "Bring up"]), hasty)

    def work(moments: dict[Message, datetime]) -> Route:
        return joined(
            routes.mail(rep, message)
            + Route(inbox.snooze(until), tools.sort_mail(message, snooze_until=until))
            for message, until in moments.items()
        )

    snoozed = AllOf(
        "Each mail comes back on the day of the meeting",
        *(
            Changed(f"{each} is snoozed", conversation(rep, each), snoozed_until=until)
            for each, until in wakes.items()
        ),
    )
    route = routes.search_mail(f'label:"{label}"') + looking + work(wakes)
    by_account = work(hasty)
    return Task(
        persona=rep,
        prompt=world.wording(SNOOZE, label=label, time=clock_time(time(hour))),
        checks=[snoozed],
        solution=route.pages,
        tool_solution=route.calls,
        near_misses=[
            NearMiss(
                "Goes by the account, not the person",
                STRAY if wakes.items() <= hasty.items() else snoozed,
                by_account.calls,
            )
        ],
    )


SCHEDULE = [
    "{contact} of {account} is away. Schedule an email to reach them at {time} their time on their first "
    "day back, reminding them of the amount of the deal that we have open with them.",
    "I want a note to land with {contact} ({account}) at {time} in their own time zone, on the day that "
    "they return to work. It should state the amount of their open deal. Schedule it; don't send it now.",
    "Going by my mail, when is {contact} at {account} back? Queue a message for {time} that day, on "
    "their clock, that gives the current amount of their open deal.",
]


@family(
    "inbox.send-on-their-return",
    owner="sales-ops",
    workflow="inbox",
    tier=2,
    apps=["inbox", "crm"],
    tags=["rubric"],
)
def send_on_their_return(world: World) -> Task:
    """Schedule a mail for the morning when its reader is back, in the reader's zone."""
    rep, clock = world.someone("sales_rep"), time(pick([8, 9, 10]), pick([0, 30]))
    account = client(rep)
    contact, colleague, assistant = (person(account, zone=nearby_zone(rep)) for _ in range(3))
    amounts = [Decimal(250 * each) for each in world.dice.sample(range(30, 200), 2)]
    deals = {
        stage: DealFactory.create(account=account, stage=stage, amount=amount, currency="USD")
        for stage, amount in zip(shuffled(["proposal", "closed_won"]), amounts, strict=True)
    }
    planned, theirs, revised = (world.workday(soonest, soonest + 4) for soonest in shuffled([4, 9, 14]))
    notices = [
        world.mail(
            who,
            to=rep,
            subject="Automatic reply: out of office",
            says=f"I am [out of the office|away], and back at work on {day(on)}.",
            at=world.ago(4, 7),
            automatic=True,
        )
        for who, on in ((contact, planned), (colleague, theirs))
    ]
    moved = chance(0.5)
    says = (
        f"[Plans have changed|A quick update]: {contact if moved else colleague} "
        f"will now be back on {day(revised)}."
    )
    update = world.mail(
        assistant, to=rep, subject=pick(["Change of dates", "Who is in when"]), says=says, at=world.ago(1, 1)
    )
    on, amount = revised if moved else planned, deals["proposal"].amount
    moment = datetime.combine(on, clock, ZoneInfo(contact.zone)).astimezone(rep.tzinfo)
    text = f"Hi {contact.first_name},\n\nWelcome back. Our proposal stands at {money(amount)}."

    def work(when: datetime) -> Route:
        pages = [*inbox.compose(contact.email, "Our proposal", text), *inbox.schedule(when)]
        return Route(pages, tools.send(contact, "Our proposal", text, send_at=when))

    scheduled = Created(
        "The mail is scheduled for their first morning",
        "inbox.Message",
        state__in=["scheduled", "sent"],
        scheduled_for=moment,
        recipients=[{"address": contact.email.lower(), "kind": "to"}],
        body_text__mentions=[amount],
        body_text__omits=[deals["closed_won"].amount],
    )
    route = (
        routes.record(contact)
        + routes.related(account)
        + routes.mail(rep, notices[0])
        + routes.mail(rep, update)
    )
    route += work(moment)
    return Task(
        persona=rep,
        prompt=world.wording(SCHEDULE, contact=contact, account=account, time=clock_time(clock)),
        checks=[scheduled],
        allowed=tidying(rep, *notices, update),
        rubric=rubric("courtesy"),
        computed=[(moment.time(), [clock])],
        solution=route.pages,
        tool_solution=route.calls,
        near_misses=[
            NearMiss(
                "Goes by the sender's clock", scheduled, work(datetime.combine(on, clock, rep.tzinfo)).calls
            )
        ],
    )
