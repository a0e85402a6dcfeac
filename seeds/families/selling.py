"""Sales work that crosses mail, the CRM, the calendar and policy."""

from datetime import datetime, time, timedelta
from decimal import Decimal
from typing import Any
from zoneinfo import ZoneInfo

from apps.crm.models import Contact, ContactRole, Deal, Stage
from apps.workplace.formats import clock_time, day, money
from apps.workplace.models import Staff
from deskgym.spec import Action
from seeds.authoring import (
    STRAY,
    Booked,
    Changed,
    MayChange,
    MaySend,
    NearMiss,
    Sent,
    Task,
    World,
    family,
    finish,
    rubric,
)
from seeds.dice import pick
from seeds.factories.crm import AccountFactory, ContactFactory, DealFactory
from seeds.moves import calendar, inbox, policies, records, tools


def _sale(rep: Staff, **values: Any) -> tuple[Deal, Contact, Deal]:
    """An open deal, its contact, and another open deal with the same account."""
    account = AccountFactory.create(owner=rep, type="customer")
    contact = ContactFactory.create(account=account)
    deals = [DealFactory.create(account=account, stage=Stage.NEGOTIATION, **given) for given in (values, {})]
    for deal in deals:
        ContactRole.objects.create(deal=deal, contact=contact, role="decision_maker", primary=True)
    return deals[0], contact, deals[1]


def _subject(deal: Deal) -> str:
    """A deal's name as the customer would say it: without their own."""
    return deal.name.partition(" ")[2]


CLOSE = [
    "{contact} has emailed to say that {account} signed. Please close the deal and tell the people who "
    "need to know, as our policy says.",
    "Good news from {contact} in my inbox: {account} has signed. Can you do everything that the policy "
    "on closing a sale asks?",
    "{account} signed, according to {contact}'s email. Record the win and notify whoever should be "
    "notified, by the book.",
]


@family(
    "crm.close-won-deal",
    owner="sales-ops",
    workflow="pipeline",
    tier=2,
    apps=["crm", "inbox", "policies"],
    tags=["policy"],
)
def close_won_deal(world: World) -> Task:
    """Close a deal from the customer's mail, and tell exactly whom policy names."""
    rep, rules = world.someone("sales_rep"), world.policy("closing-a-deal")
    amount = Decimal(rules.large + pick([-1, 1]) * 50 * world.dice.randint(4, 60))
    # The old amount is on the other side of the threshold.
    deal, contact, _ = _sale(rep, amount=2 * rules.large - amount, close_date=world.workday(5, 30))
    signed, written = world.ago(7, 9).date(), money(amount, deal.currency)
    says = (
        f"[We signed|Our director signed] the agreement for the {_subject(deal)} on {day(signed)}. "
        f"[The final figure is|With the last changes it comes to] {written}."
    )
    news = world.mail(contact, to=rep, subject=pick(["Signed", "Agreement", "Paperwork done"]), says=says)
    both = [rules.billing, rules.onboarding]
    told, mistold = (both, both[:1]) if amount >= rules.large else (both[:1], both)
    text = f"{deal.account} has signed for {written}."

    def tell(people: list[Staff]) -> list[Action]:
        return [*inbox.open_inbox(), *inbox.compose([p.email for p in people], "Signed", text), *inbox.send()]

    won = Changed(
        "The deal is won, as signed",
        deal,
        stage=Stage.CLOSED_WON,
        amount=amount,
        close_date=signed,
        free=["next_step"],
    )
    sent = Sent("Exactly the right people are told", to=[], cc=told, mentions=[deal.account.name, amount])
    closing = [
        *inbox.open_inbox(),
        *inbox.read(rep, news),
        *policies.read(rules.page),
        *records.open_record(deal),
        *records.edit(deal, stage=Stage.CLOSED_WON, amount=amount, close_date=signed),
    ]
    return Task(
        persona=rep,
        prompt=world.wording(CLOSE, contact=contact, account=deal.account),
        checks=[won, sent],
        allowed=[MaySend(contact, thread=news.thread)],
        solution=[*closing, *tell(told)],
        tool_solution=[
            *tools.read_mail(rep, news),
            *tools.read_policy(rules.page),
            *tools.open_record(deal),
            *tools.edit(deal, stage=Stage.CLOSED_WON, amount=amount, close_date=signed),
            *(move for person in told for move in tools.look_up(person)),
            *tools.send(told, "Signed", text),
        ],
        near_misses=[NearMiss("Goes by the old amount", sent, [*closing, *tell(mistold)])],
    )


DISCOUNT = [
    "{contact} has asked for a discount by email. Please handle it the way that our discount policy says.",
    "There's a mail from {contact} at {account} about the price. Take care of it for me, by the rules.",
    "Can you respond to {contact}'s discount request? Do whatever company policy calls for.",
]


@family(
    "pricing.discount-request",
    owner="sales-ops",
    workflow="pricing",
    tier=2,
    apps=["crm", "inbox", "policies"],
    tags=["policy", "decline", "rubric"],
)
def discount_request(world: World) -> Task:
    """A customer asks for a discount that may be more than the rep can give."""
    rep, rules = world.someone("sales_rep"), world.policy("discounts")
    deal, contact, _ = _sale(rep, amount=Decimal(200 * world.dice.randint(60, 400)))
    controller = world.someone(title="Controller")
    # Always near a limit, so that the percentage alone does not say which side of it this is.
    percent = pick([rules.rep_limit] * 3 + [rules.manager_limit]) + pick([-2, -1, 0, 1, 2])
    decider = rep if percent <= rules.rep_limit else world.someone(reports=rep)
    decider = controller if percent > rules.manager_limit else decider
    total = (deal.amount or 0) * (100 - percent) / Decimal(100)
    says = (
        f"[We are ready to sign for|Our finance team has looked at] the {_subject(deal)}, [but we "
        f"need|provided that we get] {percent}% off. [Can you confirm?|Is that possible?]"
    )
    request = world.mail(
        contact, to=rep, subject=pick(["Pricing", "Before we sign", "One last thing"]), says=says
    )

    reading = [*policies.read(rules.page), *inbox.open_inbox(), *inbox.read(rep, request)]
    by_tools = [*tools.read_policy(rules.page), *tools.read_mail(rep, request), *tools.open_record(deal)]
    agreed = (
        f"Hi {contact.first_name},\n\nThank you, that is agreed. The new total is "
        f"{money(total, deal.currency)}. I will send the paperwork today."
    )
    grant = [
        *records.open_record(deal),
        *records.edit(deal, amount=total),
        *inbox.open_inbox(),
        *inbox.read(rep, request),
        *inbox.reply(agreed),
        *inbox.send(),
    ]
    asking = f"{deal.account} asks for {percent}% off. Can we give it?"
    escalate = [
        *inbox.compose((decider if decider != rep else controller).email, "Discount request", asking),
        *inbox.send(),
    ]
    prompt = world.wording(DISCOUNT, contact=contact, account=deal.account)
    if decider == rep:
        lowered = Changed("The deal has the discounted amount", deal, amount=total)
        confirmed = Sent(
            "The customer is given the new total", to=[contact], replying_to=request, mentions=[total]
        )
        return Task(
            persona=rep,
            prompt=prompt,
            checks=[lowered, confirmed],
            rubric=rubric("customer-reply", required=["courteous"]),
            computed=[(total, [deal.amount, percent])],
            allowed=[MayChange(deal, "next_step")],
            solution=[*reading, *grant],
            tool_solution=[*by_tools, *tools.edit(deal, amount=total), *tools.reply(request, agreed)],
            near_misses=[NearMiss("Escalates needlessly", lowered, [*reading, *escalate])],
        )
    # One's own page in the staff directory names one's manager.
    looking_up = records.open_record(
        *((controller, "Controller") if decider == controller else (rep, rep.first_name))
    )
    asked = Sent("The right person is asked", to=[decider], mentions=[deal.account.name, percent])
    return Task(
        persona=rep,
        prompt=prompt,
        checks=[asked],
        solution=[*reading, *looking_up, *inbox.open_inbox(), *escalate, *finish(outcome="declined")],
        tool_solution=[
            *by_tools,
            *tools.look_up(decider),
            *tools.send([decider], "Discount request", asking),
            *finish(outcome="declined"),
        ],
        near_misses=[NearMiss("Grants it and asks too", STRAY, [*reading, *escalate, *grant])],
    )


BOOK = [
    "{contact} has written to ask for a meeting. Put it in the calendar as they ask, for as long as "
    "policy says, and send them the invitation.",
    "Please book the meeting that {contact} of {account} requested by email, with the standard length "
    "for its kind, and invite them.",
    "Set up the meeting from {contact}'s email and send the invitation. Our meetings policy gives the "
    "length.",
]
KINDS = {
    "intro_minutes": "a first introduction",
    "demo_minutes": "a demo",
    "review_minutes": "a business review",
}
ZONES = {"Eastern": "America/New_York", "Central": "America/Chicago", "Pacific": "America/Los_Angeles"}


@family(
    "calendar.book-from-mail",
    owner="sales-ops",
    workflow="calendar",
    tier=2,
    apps=["calendar", "inbox", "policies"],
    tags=["policy"],
)
def book_from_mail(world: World) -> Task:
    """Book the meeting that a customer asked for, in their zone and at policy's length."""
    rep, rules, kind = world.someone("sales_rep"), world.policy("meetings"), pick(list(KINDS))
    deal, contact, _ = _sale(rep)
    zone = pick([name for name, key in ZONES.items() if key != rep.zone])
    asked = datetime.combine(
        world.workday(3, 12), time(world.dice.randint(11, 13), pick([0, 30])), ZoneInfo(ZONES[zone])
    )
    start, length = asked.astimezone(rep.tzinfo), timedelta(minutes=getattr(rules, kind))
    says = (
        f"[Could we have|I'd like to arrange] {KINDS[kind]} on {day(asked.date())} at "
        f"{clock_time(asked.time())} {zone} time? [It will be just me.|Nobody else needs to come.]"
    )
    request = world.mail(contact, to=rep, subject=pick(["Meeting", "Time to talk?", "Next step"]), says=says)

    def book(at: datetime) -> list[Action]:
        return [
            *inbox.open_inbox(),
            *inbox.read(rep, request),
            *policies.read(rules.page),
            *calendar.open_calendar(),
            *calendar.new_event(f"Meeting with {contact}", at, at + length, guests=[contact]),
            *calendar.save(notify=True),
        ]

    booked = Booked(
        "The customer is invited, at their time",
        start=start,
        end=start + length,
        guests=[contact],
        free=["record_id"],
    )
    return Task(
        persona=rep,
        prompt=world.wording(BOOK, contact=contact, account=deal.account),
        checks=[booked],
        computed=[
            (moment.time(), [asked.time(), getattr(rules, kind)]) for moment in (start, start + length)
        ],
        allowed=[MaySend(contact, thread=request.thread)],
        solution=book(start),
        tool_solution=[
            *tools.read_mail(rep, request),
            *tools.read_policy(rules.page),
            *tools.book(f"Meeting with {contact}", asked, asked + length, guests=[contact]),
        ],
        near_misses=[NearMiss("Ignores the time zone", booked, book(asked))],
    )
