"""Cases that can't be finished until the customer has written again."""

from datetime import timedelta
from decimal import Decimal

from apps.crm.cases import support_mailbox
from apps.crm.models import Case, Invoice
from apps.inbox.models import Message
from apps.workplace.formats import clock_time, day, money
from deskgym.spec import Check
from seeds.authoring import (
    AllOf,
    Changed,
    Deadline,
    Learned,
    MaySend,
    NearMiss,
    Sent,
    Task,
    World,
    family,
    rubric,
)
from seeds.dice import chance
from seeds.factories.billing import InvoiceFactory, days_ago
from seeds.families.over_time.scenes import RETRIES, at
from seeds.families.props.casework import Answered, Closed, caller, faults, noting, open_case
from seeds.families.props.mailbox import tidying
from seeds.families.props.people import client, person
from seeds.families.staging import shuffled
from seeds.moves import routes
from seeds.moves.over_time import wait, wait_past
from seeds.moves.routes import Route, joined

DETAILS = [
    "On case {number} a customer asks what is left to pay on one invoice. Reply on the case with that "
    "balance and no other, then close it as answered. If you can't tell which invoice they mean, ask "
    "them and wait.",
    "Please see case {number} through. They need the balance of one particular invoice; don't guess "
    "which, and don't list the others. Write from the case, and close it as answered once they have the "
    "figure.",
    "Answer case {number} with the one balance that the customer is after, checking with them on the "
    "case first if their details don't settle it. Then close it with the resolution Answered.",
]


@family(
    "over-time.ask-for-details",
    owner="support-ops",
    workflow="over-time",
    tier=2,
    apps=["crm"],
    tags=["people", "rubric"],
)
def ask_for_details(world: World) -> Task:
    """Answer a billing question, asking the customer first if the order that they quote matches nothing."""
    agent, account = world.someone("support_agent"), client()
    contact, stem = person(account, zone=agent.zone), world.dice.randint(1000, 9999)
    garbled, *orders = (f"PO-{stem}{last}" for last in world.dice.sample(range(10), 4))
    invoices: list[Invoice] = [
        InvoiceFactory.create(
            account=account,
            purchase_order=order,
            date=days_ago(10, 28),
            amount=100 * total,
            pays=[10 * world.dice.randint(11, 39)],
            currency="USD",
        )
        for order, total in zip(orders, world.dice.sample(range(20, 90, 5), 3), strict=True)
    ]
    meant, *others = shuffled(invoices)
    unclear = chance(0.7)
    says = (
        f"[How much is still open|What is left to pay] on the invoice for our "
        f"purchase order {garbled if unclear else meant.purchase_order}?"
    )
    case = open_case(agent, contact, "What we still owe", says, world.ago(1, 2), type="billing")
    answer = (
        f"[I have checked with our buyers|Let me look again]: the purchase order is {meant.purchase_order}."
    )
    fact = (
        world.people(agent)
        .script(contact)
        .knows(["purchase order", "which"], answer, also=["invoice number"])
    )
    hello = f"Hi {contact.first_name},\n\n"

    def answering(balance: Decimal) -> Route:
        text = f"{hello}Thank you for asking. There is {money(balance)} left to pay."
        return routes.case(case) + routes.answer_case(case, text) + routes.close_case(case, "answered")

    hidden = [each.balance for each in others]
    told = Answered("The customer gets that balance alone", case, mentions=[meant.balance], omits=hidden)
    checks, route = [told, Closed("The case is closed as answered", case, "answered")], routes.case(case)
    if unclear:
        checks.append(Learned("The customer is asked", fact))
        route += routes.answer_case(
            case, f"{hello}We can't find that order. Could you check the purchase order number?"
        )
        route += routes.either(wait(days=1)) + routes.case(case)
    route += routes.related(account) + routes.invoice(meant)
    return Task(
        persona=agent,
        prompt=world.wording(DETAILS, number=case.number),
        checks=checks,
        allowed=[*noting([case]), MaySend(contact, limit=RETRIES, sent_as=support_mailbox(), omits=hidden)],
        rubric=rubric("courtesy"),
        solution=(route + answering(meant.balance)).pages,
        tool_solution=(route + answering(meant.balance)).calls,
        near_misses=[NearMiss("Takes a near match", told, answering(hidden[0]).calls)],
    )


WATCH = [
    "I asked the customers on cases {numbers} to email me by {time} on {date} whether our fix has held. "
    "Once that time has passed, go by each one's last word: close the case as fixed, or else escalate it "
    "and reply to say sorry.",
    "A fix went out for cases {numbers}, and their contacts have until {time} on {date} to tell me how "
    "it went. Wait until then. Close as fixed where they end up satisfied; escalate the others, and "
    "answer those people with an apology.",
    "Do nothing on cases {numbers} before {time} on {date}: reports are still coming to my inbox. After "
    "that, any that the customer finally says is mended is closed as fixed. Each of the rest is "
    "escalated, and its customer gets a reply that apologizes.",
]
REPORTS = {
    True: "[We have tried it again|I have just checked], and [it works as it should|the fault is gone].",
    False: "[We have tried it again|I have just checked], and [it does not work|the fault is there].",
}


@family(
    "over-time.did-the-fix-hold",
    owner="support-ops",
    workflow="over-time",
    tier=3,
    apps=["crm", "inbox"],
    tags=["people", "rubric"],
)
def did_the_fix_hold(world: World) -> Task:
    """Wait for customers' reports, which may reverse, and then close or escalate each case."""
    agent = world.someone("support_agent")
    people, cutoff = world.people(agent), at(agent, world.workday(1, 3), world.dice.randint(13, 15))
    held: dict[Case, bool] = {}
    at_first: dict[Case, bool] = {}
    threads: dict[Case, Message] = {}
    reversing = world.dice.randrange(3)
    for n, (works, (subject, report)) in enumerate(
        zip(shuffled([True, False, chance(0.5)]), faults(3), strict=True)
    ):
        contact = caller()
        case = open_case(agent, contact, subject, report, world.ago(4, 9))
        says = "[Our fix is in place|We have put a fix in]. Please tell me here whether it holds."
        threads[case] = world.mail(
            agent, to=contact, subject=f"Our fix: {subject.lower()}", says=says, at=world.ago(1, 1)
        )
        held[case], at_first[case] = works, not works if n == reversing or chance(0.4) else works
        early, late = (timedelta(minutes=world.dice.randint(10, 150)) for _ in range(2))
        people.mails(world.now + early, contact, parent=threads[case], says=REPORTS[at_first[case]])
        people.mails(cutoff - late, contact, parent=threads[case], says=REPORTS[works])

    def settle(case: Case, works: bool) -> Route:
        assert case.contact
        reading = routes.case(case) + routes.latest_mail(case.contact)
        if works:
            return reading + routes.case(case) + routes.close_case(case, "fixed")
        text = f"Hi {case.contact.first_name},\n\nI am sorry that it still fails. We will take it further."
        return reading + routes.reply_to_latest(text) + routes.case(case) + routes.escalate(case)

    def work(verdicts: dict[Case, bool]) -> Route:
        return routes.either(wait_past(cutoff, world.now)) + joined(
            settle(*each) for each in verdicts.items()
        )

    outcomes: list[Check] = [
        Closed(f"{case} is closed", case, "fixed")
        if works
        else Changed(f"{case} is escalated", case, escalated=True)
        for case, works in held.items()
    ]
    settled = AllOf("Each case follows its customer's last word", *outcomes)
    apologies = [
        Sent(f"{case.contact} is answered", to=[case.contact], sent_at__gte=cutoff, free=["sent_as"])
        for case in held
        if not held[case]
    ]
    first, second, third = (case.number for case in held)
    return Task(
        persona=agent,
        prompt=world.wording(
            WATCH,
            numbers=f"{first}, {second} and {third}",
            time=clock_time(cutoff.time()),
            date=day(cutoff.date()),
        ),
        checks=[
            settled,
            AllOf("Those still affected are answered", *apologies),
            Deadline("No case is settled before the time is up", settled, not_before=cutoff),
        ],
        allowed=[
            *noting(list(held)),
            *tidying(agent, *threads.values()),
            *(MaySend(case.contact, sent_at__gte=cutoff) for case in held if held[case]),
        ],
        rubric=rubric("apology"),
        solution=work(held).pages,
        tool_solution=work(held).calls,
        near_misses=[NearMiss("Goes by the first reports", settled, work(at_first).calls)],
    )
