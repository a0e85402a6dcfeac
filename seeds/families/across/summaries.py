"""Gathering facts from several places into one mail."""

from datetime import timedelta
from decimal import Decimal

from apps.crm.models import Account, Case, Invoice
from apps.workplace.formats import clock_time, day, money
from seeds.authoring import NearMiss, Sent, Task, World, family, rubric
from seeds.dice import chance, pick
from seeds.factories.billing import InvoiceFactory, days_ago
from seeds.factories.cases import CaseFactory
from seeds.factories.crm import DealFactory
from seeds.families.over_time.scenes import at
from seeds.families.props.diary import CUSTOMER_MEETINGS, clear, meeting
from seeds.families.props.mailbox import tidying
from seeds.families.props.people import client, lookalike, person
from seeds.families.staging import shuffled
from seeds.moves import routes
from seeds.moves.routes import Route, joined

BRIEF = [
    "{manager} is joining my customer meeting at {time} on {date}. Email them a short brief with just "
    "these: the amount of the account's open deal, the number of its open case, what it still owes us, "
    "and how many sites the guest now says they want covered.",
    "Please mail {manager} a briefing for the meeting that I have on {date} at {time}. It needs four "
    "facts about that customer and no others: open deal amount, open case number, unpaid balance, and "
    "the number of sites that my guest last asked for by email.",
    "Before my {time} meeting on {date}, {manager} wants an email on that customer. Give only their "
    "unpaid balance, the case that is still open (by number), the value of the deal in play, and the "
    "site count that stands in my mail from the person we are meeting.",
]


@family(
    "across.meeting-brief",
    owner="sales-ops",
    workflow="across-apps",
    tier=2,
    apps=["calendar", "crm", "inbox"],
    tags=["rubric"],
)
def meeting_brief(world: World) -> Task:
    """Brief a manager on a meeting's customer, from the records and the mail."""
    rep, on = world.someone("sales_rep"), world.workday(1, 5)
    manager, first = world.someone(reports=rep), client(rep)
    account, twin = shuffled([first, lookalike(first)])
    clear([rep], on)
    amounts = [Decimal(250 * each) for each in world.dice.sample(range(40, 240), 4)]
    title = f"{first.name.split()[0]}: {pick(CUSTOMER_MEETINGS).lower()}"
    hours, sites = world.dice.sample(range(10, 16), 2), world.dice.sample(range(32, 90), 4)
    scenes = {}
    for each in shuffled([account, twin]):
        contact, asked, floated = person(each), sites.pop(), sites.pop()
        stages, states = shuffled(["negotiation", "closed_won"]), shuffled(["working", "closed"])
        deals = {
            stage: DealFactory.create(account=each, stage=stage, amount=amounts.pop(), currency="USD")
            for stage in stages
        }
        cases = {status: CaseFactory.create(contact=contact, status=status) for status in states}
        total, paid = 100 * world.dice.randint(30, 90), 10 * world.dice.randint(41, 199)
        owing = InvoiceFactory.create(account=each, amount=total, pays=[paid], currency="USD")
        InvoiceFactory.create(account=each, currency="USD")
        says = f"[We would like to cover|Please plan for] {asked} sites."
        opening = world.mail(contact, to=rep, subject="Scope", says=says, at=world.ago(7, 12))
        changed = chance(0.5)
        verdict = (
            "[and that is agreed|and the board said yes]"
            if changed
            else "[but that was turned down|but the board said no]"
        )
        world.mail(
            contact,
            to=rep,
            parent=opening,
            says=f"We proposed making it {floated} sites, {verdict}.",
            at=world.ago(1, 4),
        )
        planned = meeting(rep, at(rep, on, hours.pop()), title=title, guests=[contact])
        facts = (
            deals["negotiation"].amount,
            cases["working"].number,
            owing.balance,
            floated if changed else asked,
        )
        scenes[each] = (
            contact,
            planned,
            opening,
            facts,
            [deals["closed_won"].amount, cases["closed"].number],
            owing,
        )
    contact, planned, opening, facts, stale, owing = scenes[account]

    def brief(amount: Decimal, number: str, balance: Decimal, count: int) -> Route:
        text = (
            f"Hi {manager.first_name},\n\nHere is your brief. The open deal is worth {money(amount)}. "
            f"The open case is {number}. They owe {money(balance)}. They want {count} sites."
        )
        return routes.write(manager, "Your brief", text)

    others = scenes[twin][3]
    sent = Sent("The brief has the four facts", to=[manager], mentions=facts, omits=[*stale, *others[:2]])
    route = (
        routes.look_at(rep, planned)
        + routes.record(contact)
        + routes.related(account)
        + routes.mail(rep, opening)
    )
    route += brief(*facts)
    return Task(
        persona=rep,
        prompt=world.wording(
            BRIEF, manager=manager, date=day(on), time=clock_time(planned.start.astimezone(rep.tzinfo).time())
        ),
        checks=[sent],
        allowed=tidying(rep, opening),
        rubric=rubric("briefing"),
        solution=route.pages,
        tool_solution=route.calls,
        near_misses=[
            NearMiss("Briefs on the namesake", sent, brief(*others).calls),
            NearMiss(
                "Gives the invoice's total", sent, brief(facts[0], facts[1], owing.amount, facts[3]).calls
            ),
        ],
    )


DIGEST = [
    "Email {manager} what is late at {account} and its subsidiaries: the number of each unpaid invoice "
    "that is past due, and of each open case that is past its resolution target. Leave out any invoice "
    "on which {billing} has told me that they gave more time. List nothing else.",
    "{manager} wants one mail listing, by number, the overdue invoices and the open cases that have "
    "missed their resolution time, across the whole {account} group. An invoice doesn't count if "
    "{billing} has written that it got an extension. Mention only what is late.",
    "Please send {manager} a digest for {account}, including the accounts under it. Name, by its number, "
    "each open case whose resolution is overdue, and each overdue invoice, except where my mail from "
    "{billing} grants extra time. Name no others.",
]


@family(
    "across.late-digest",
    owner="sales-ops",
    workflow="across-apps",
    tier=3,
    apps=["crm", "inbox"],
    tags=["rubric"],
)
def late_digest(world: World) -> Task:
    """List what is late across a group of accounts, less what a colleague has excused by mail."""
    rep, billing = world.someone("sales_rep"), world.someone(title="Controller")
    manager, parent = world.someone(reports=rep), client(rep)
    group, outsider = [parent, client(rep, parent=parent), client(rep, parent=parent)], lookalike(parent)

    def invoice(account: Account, state: str) -> Invoice:
        issued = days_ago(40, 75)
        terms = (world.today - issued).days + world.dice.randint(3, 9) if state == "current" else 30
        made: Invoice = InvoiceFactory.create(
            account=account, date=issued, terms=terms, pays=None if state == "paid" else []
        )
        return made

    def case(account: Account, priority: str, status: str = "working") -> Case:
        made: Case = CaseFactory.create(
            contact=person(account), priority=priority, status=status, created_at=world.ago(7, 10)
        )
        return made

    states = shuffled(["late", "refused", "excused", "current", "paid"])
    invoices = {
        state: invoice(account, state) for state, account in zip(states, shuffled(group * 2), strict=False)
    }
    priorities = shuffled(["high", "low", pick(["urgent", "low"])])
    cases = [case(account, priority) for account, priority in zip(group, priorities, strict=True)]
    spared: list[Invoice | Case] = [
        invoice(outsider, "late"),
        case(outsider, "high"),
        case(pick(group), "high", "closed"),
    ]
    answers = {"excused": "[I have agreed|I said yes]", "refused": "[I have refused|I said no]"}
    mails = [
        world.mail(
            billing,
            to=rep,
            subject=f"More time for {invoices[state].number}?",
            says=(
                f"{invoices[state].account} asked to pay by {day(world.today + timedelta(days=21))}. "
                f"{answers[state]}."
            ),
            at=world.ago(1, 6),
        )
        for state in shuffled(answers)
    ]
    overdue = [each for each in cases if each.resolution_due and each.resolution_due < world.now]
    late: list[Invoice | Case] = [invoices["late"], invoices["refused"], *overdue]
    planted: list[Invoice | Case] = [*invoices.values(), *cases, *spared]
    fine = [each for each in planted if each not in late]

    def digest(items: list[Invoice | Case]) -> Route:
        lines = "\n".join(f"{each._meta.verbose_name} {each.number}" for each in items)
        return routes.write(
            manager, "What is late", f"Hi {manager.first_name},\n\nThese are late:\n\n{lines}"
        )

    sent = Sent(
        "The digest has all that is late, and nothing else",
        to=[manager],
        mentions=[each.number for each in late],
        omits=[each.number for each in fine],
    )
    route = joined(map(routes.related, group)) + joined(map(routes.record, cases))
    route += joined(routes.mail(rep, each, f'from:"{billing}" subject:time') for each in mails) + digest(late)
    return Task(
        persona=rep,
        prompt=world.wording(DIGEST, manager=manager, account=parent, billing=billing),
        checks=[sent],
        allowed=tidying(rep, *mails),
        rubric=rubric("briefing"),
        solution=route.pages,
        tool_solution=route.calls,
        near_misses=[
            NearMiss("Skips the mail", sent, digest([*late, invoices["excused"]]).calls),
            NearMiss("Takes every request as granted", sent, digest([late[0], *overdue]).calls),
        ],
    )
