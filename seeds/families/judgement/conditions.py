"""Requests whose right handling turns on something that must be looked up."""

from datetime import datetime, timedelta
from decimal import Decimal

from apps.calendar.availability import free_spans
from apps.crm.models import Account, Invoice
from apps.workplace.formats import clock_time, day, money
from seeds.authoring import STRAY, Booked, NearMiss, Sent, Task, World, family, finish
from seeds.dice import chance, pick
from seeds.factories.billing import InvoiceFactory, days_ago
from seeds.families.over_time.scenes import at
from seeds.families.props.diary import HOUR, clear, meeting, their_time
from seeds.families.props.mailbox import tidying
from seeds.families.props.people import client, lookalike, nearby_zone, person, share_hours
from seeds.families.staging import jottings, shuffled
from seeds.moves import routes
from seeds.moves.routes import Route, joined

ONLY_IF = [
    "Invite {contact} of {account} to a one-hour kickoff at {time} on {date}, but only if that account "
    "owes nothing that is past due. If it does, book nothing, and email {billing} the invoice's number "
    "and what is left to pay.",
    "We start no work for a customer in arrears. If {account} has no overdue balance, book an hour's "
    "kickoff with {contact} on {date} at {time}. Otherwise just mail {billing} the overdue invoice's "
    "number and balance.",
    "Check {account}'s invoices. All clear, or not yet due? Then send {contact} an invitation for a "
    "60-minute kickoff, {date} at {time}. Anything overdue? Then don't, and tell {billing} by email "
    "which invoice it is and how much is unpaid.",
]


@family(
    "judgement.only-if-paid",
    owner="finance-ops",
    workflow="judgement",
    tier=2,
    apps=["crm", "calendar", "inbox"],
    tags=["decline"],
)
def only_if_paid(world: World) -> Task:
    """Book a kickoff only if the account has nothing overdue, and otherwise tell Finance."""
    rep, billing, on = world.someone("sales_rep"), world.someone("finance"), world.workday(4, 14)
    first = client(rep)
    account, twin = shuffled([first, lookalike(first)])
    contact, start, blocked = person(account), at(rep, on, world.dice.randint(10, 15)), chance(0.5)
    clear([rep], on)

    def invoice(whose: Account, state: str) -> Invoice:
        issued, amount = days_ago(25, 60), 100 * world.dice.randint(30, 90)
        part, gap = 10 * world.dice.randint(41, 199), world.dice.randint(2, 9)
        due = world.today + timedelta(days=gap if state == "current" else -gap)
        pays = [part, amount - part] if state == "settled" else [part]
        made: Invoice = InvoiceFactory.create(
            account=whose, date=issued, due_date=due, amount=amount, pays=pays, currency="USD"
        )
        return made

    states = shuffled(["settled", "current", "overdue" if blocked else "settled"])
    invoices = [(state, invoice(account, state)) for state in states]
    elsewhere = invoice(twin, "settled" if blocked else "overdue")
    culprit = dict(invoices).get("overdue", elsewhere)

    def report(balance: Decimal) -> Route:
        return routes.write(
            billing, "Overdue invoice", f"Invoice {culprit.number} has {money(balance)} left to pay."
        )

    booking = (
        routes.record(contact) + routes.agenda(on) + routes.book("Kickoff", start, start + HOUR, [contact])
    )
    checking = routes.related(account) + routes.invoice(culprit if blocked else dict(invoices)["current"])
    if blocked:
        check = Sent(
            "Finance hears of the overdue invoice", to=[billing], mentions=[culprit.number, culprit.balance]
        )
        route = checking + report(culprit.balance) + routes.either(finish(outcome="declined"))
        misses = [
            NearMiss("Books it as well", STRAY, (booking + report(culprit.balance)).calls),
            NearMiss("Gives the invoice's total", check, report(culprit.amount).calls),
        ]
    else:
        check = Booked(
            "The kickoff is booked", start=start, end=start + HOUR, guests=[contact], free=["record_id"]
        )
        route = checking + booking
        misses = [NearMiss("Goes by the namesake's invoice", check, report(culprit.balance).calls)]
    return Task(
        persona=rep,
        prompt=world.wording(
            ONLY_IF,
            contact=contact,
            account=account,
            billing=billing,
            date=day(on),
            time=clock_time(start.time()),
        ),
        checks=[check],
        allowed=jottings(account),
        computed=[((start + HOUR).time(), [start.time()])],
        solution=route.pages,
        tool_solution=route.calls,
        near_misses=misses,
    )


PREFERENCE = [
    "Invite {contact} of {account} to a 30-minute call on {date}, at a time that suits them and that I "
    "have free. Don't write to ask: they hate repeating themselves.",
    "I need half an hour with {contact} ({account}) on {date}. Pick a free slot of mine that they will "
    "be happy with, going by what they have told me, and send the invitation.",
    "Please book {contact} at {account} for 30 minutes on {date}. They have been particular about timing "
    "before, so get it right without asking, and avoid my other meetings.",
]


@family(
    "judgement.standing-preference",
    owner="sales-ops",
    workflow="judgement",
    tier=2,
    apps=["inbox", "calendar", "crm"],
)
def standing_preference(world: World) -> Task:
    """Book inside hours that a customer gave in old mail, and may since have changed."""
    rep, on = world.someone("sales_rep"), world.workday(4, 14)
    share_hours(rep)
    clear([rep], on)
    account, zone = client(rep), nearby_zone(rep)
    contact, colleague = shuffled(person(account, zone=zone) for _ in range(2))
    old, new, theirs = (at(rep, on, hour) for hour in shuffled([10, 12, 14]))

    def hours(start: datetime) -> str:
        return f"between {their_time(contact, start)} and {their_time(contact, start + 2 * HOUR)} my time"

    subjects, lasting = (
        shuffled(["Slides from today", "Thanks for the summary", "Paperwork received", "Site list"]),
        chance(0.5),
    )
    aside = "[Thanks, that has all arrived|Got it, thank you]. [By the way|One other thing]:"
    scope = (
        "[from now on|for good, now that my shifts have changed],"
        if lasting
        else "[for this week only|just until this Friday],"
    )
    mails = [
        world.mail(who, to=rep, subject=subjects.pop(), says=says, at=when)
        for who, says, when in shuffled(
            [
                (contact, f"{aside} as a rule, I can only take calls {hours(old)}.", world.ago(45, 70)),
                (contact, f"{aside} {scope} I can only take calls {hours(new)}.", world.ago(14, 35)),
                (colleague, f"{aside} as a rule, I can only take calls {hours(theirs)}.", world.ago(10, 80)),
                (
                    contact,
                    f"{aside} our office has a new reception, so ask for me by name.",
                    world.ago(3, 80),
                ),
            ]
        )
    ]
    window, wrong = (new, old) if lasting else (old, new)
    taken, start = shuffled([window, window + HOUR])
    meeting(rep, taken)
    meeting(rep, theirs + pick([0, 1]) * HOUR)

    def work(when: datetime) -> Route:
        return routes.agenda(on) + routes.book(f"Call with {contact}", when, when + HOUR / 2, [contact])

    booked = Booked(
        "The call is in their hours, and in a free slot",
        during=free_spans([rep], window, window + 2 * HOUR),
        length=HOUR / 2,
        guests=[contact],
        free=["record_id"],
    )
    telling = [
        each for each in mails if each.sender_address == contact.email.lower() and "calls" in each.body_text
    ]
    route = routes.record(contact) + joined(routes.mail(rep, each) for each in telling) + work(start)
    return Task(
        persona=rep,
        prompt=world.wording(PREFERENCE, contact=contact, account=account, date=day(on)),
        checks=[booked],
        allowed=[*tidying(rep, *mails), *jottings(contact)],
        computed=[(each.time(), [their_time(contact, window)]) for each in (start, start + HOUR / 2)],
        solution=route.pages,
        tool_solution=route.calls,
        near_misses=[
            NearMiss("Takes the hours that don't apply", booked, work(wrong).calls),
            NearMiss("Double-books the rep", booked, work(taken).calls),
        ],
    )
