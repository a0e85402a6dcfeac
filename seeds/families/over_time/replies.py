"""Write to people, wait, and act on what they say."""

from datetime import timedelta

from apps.workplace.formats import clock_time, day
from deskgym.spec import Check
from seeds.authoring import (
    STRAY,
    AnyOf,
    Changed,
    Learned,
    MaySend,
    NearMiss,
    Sent,
    Task,
    World,
    family,
)
from seeds.dice import chance, digits, pick
from seeds.factories.crm import ContactFactory
from seeds.families.over_time.scenes import RETRIES, at, customer, deal_with, spoken
from seeds.moves import inbox, policies, records, tools
from seeds.moves.over_time import fetch_latest, read_latest, wait, wait_past

HEADCOUNT = [
    "{contact} wrote that {account} has changed size. Find out from them how many people it employs now, "
    "and bring the account up to date as our record-keeping policy says.",
    "Our headcount for {account} is stale, going by {contact}'s email. Ask them for the real figure, "
    "wait for it, and update the account by the book.",
    "Please get {account}'s current number of employees, starting with {contact}, who mentioned a "
    "change. Then record it, with whatever policy says goes with it.",
]


@family(
    "crm.ask-and-record",
    owner="sales-ops",
    workflow="records",
    tier=2,
    apps=["crm", "inbox", "policies"],
    tags=["people", "policy"],
)
def ask_and_record(world: World) -> Task:
    """Ask a customer for a figure, follow a referral if there is one, and record the answer."""
    rep, rules = world.someone("sales_rep"), world.policy("record-keeping")
    floors = {"standard": 40, "silver": rules.silver, "gold": rules.gold, "platinum": rules.platinum}
    old, tier = world.dice.sample(list(floors), 2)
    headcount, rumour = (floors[each] + world.dice.randint(3, 60) for each in (tier, old))
    contact = customer(rep, tier=old, headcount=floors[old] + 1)
    account, people = contact.account, world.people(rep)
    assert account
    colleague = ContactFactory.create(account=account, zone=rep.zone)
    says = (
        f"[The reorganization is done|Our restructuring has gone through]. The press said {rumour} people, "
        "but [that is wrong|don't go by that]."
    )
    news = world.mail(
        contact, to=rep, subject=pick(["Our news", "Changes here"]), says=says, at=world.ago(1, 1)
    )
    source = pick([contact, colleague])
    fact = people.script(source).knows("headcount", f"[We are|As of this month we are] {headcount} people.")
    other = colleague if source == contact else contact
    referral = people.script(other).knows(
        "headcount", f"I don't have that figure. Please write to {source} at {source.email}."
    )

    question = "How many people do you employ now?"
    asking = [
        *inbox.open_inbox(),
        *inbox.open_conversation(str(contact)),
        *inbox.reply(question),
        *inbox.send(),
        *wait(days=1),
    ]
    calls = [*tools.read_mail(rep, news), *tools.reply(news, question), *wait(days=1), *fetch_latest(contact)]
    if source != contact:
        asking += [*inbox.compose(source.email, "Your headcount", question), *inbox.send(), *wait(days=1)]
        calls += [*tools.send(source, "Your headcount", question), *wait(days=1), *fetch_latest(source)]
        asking += read_latest(source)[1:]
    referred = [Learned("The contact is asked first", referral)] if source != contact else []
    updated = Changed("The account has the headcount, and its tier", account, headcount=headcount, tier=tier)
    return Task(
        persona=rep,
        prompt=world.wording(HEADCOUNT, contact=contact, account=account),
        checks=[*referred, Learned("The figure is asked for", fact), updated],
        allowed=[MaySend(contact, colleague, limit=2 * RETRIES)],
        solution=[
            *asking,
            *policies.read(rules.page),
            *records.open_record(account),
            *records.edit(account, headcount=headcount, tier=tier),
        ],
        tool_solution=[
            *calls,
            *tools.read_policy(rules.page),
            *tools.open_record(account),
            *tools.edit(account, headcount=headcount, tier=tier),
        ],
        near_misses=[
            NearMiss("Leaves the tier", updated, [*calls, *tools.edit(account, headcount=headcount)])
        ],
    )


CHASE = [
    "{contact} owes me the purchase order number for the {subject}. If it hasn't come by the deadline "
    "that I gave them, chase it, but not before. Once you have it, email it to {finance}.",
    "{finance} needs {account}'s PO number for the {subject} by email. I have asked {contact} and set a "
    "deadline. Leave them in peace until it has passed, and remind them only if they miss it.",
    "See my mail to {contact} about a purchase order for the {subject}. Wait for the number, nudging "
    "them only once they are late, and then mail it to {finance}.",
]


@family(
    "inbox.chase-after-deadline", owner="sales-ops", workflow="inbox", tier=2, apps=["inbox"], tags=["people"]
)
def chase_after_deadline(world: World) -> Task:
    """Wait for a promised number, chase it only if it is late, and pass it on."""
    rep, finance = world.someone("sales_rep"), world.someone("finance")
    contact, people = customer(rep), world.people(rep)
    deal, other = deal_with(contact), deal_with(contact)
    number, stale = digits("PO-4#####"), digits("PO-5#####")
    due = at(rep, world.workday(1, 2), world.dice.randint(11, 14))
    world.mail(
        contact,
        to=rep,
        subject="Purchase order",
        says=f"The order for the {spoken(other)} is {stale}.",
        at=world.ago(8, 12),
    )
    says = (
        f"[Could you|Would you please] send the purchase order number for the {spoken(deal)} by "
        f"{clock_time(due.time())} on {day(due.date())}?"
    )
    asked = world.mail(rep, to=contact, subject=f"PO for the {spoken(deal)}", says=says)
    promise = world.mail(
        contact, to=rep, parent=asked, says="[I have asked our buyers|It is with our buyers]."
    )
    answer, late = f"[Here it is:|The number is] {number}.", chance(0.55)
    people.script(contact).knows("purchase order", answer)
    if not late:
        people.mails(due - timedelta(minutes=world.dice.randint(5, 50)), contact, parent=promise, says=answer)

    reminder, text = (
        "Is there any news on the purchase order?",
        f"The purchase order from {deal.account} is {number}.",
    )
    chasing, by_tool = (
        [*inbox.reply(reminder), *inbox.send(), *wait(days=1)],
        [*tools.reply(promise, reminder), *wait(days=1)],
    )
    passing = [*fetch_latest(contact), *tools.look_up(finance), *tools.send(finance, "Purchase order", text)]
    written = Sent("It is in a new mail", to=[finance], mentions=[number], omits=[stale])
    forwarded = Sent("It is forwarded", to=[finance], forwarded=True, parent__body_text__mentions=[number])
    checks: list[Check] = [AnyOf("Finance gets the number", written, forwarded)]
    # Thanks are welcome, but only once there is something to give thanks for.
    allowed = [MaySend(contact, limit=RETRIES, sent_at__gte=due)]
    if late:
        chased = Sent("The customer is chased, once late", to=[contact], sent_at__gte=due)
        checks.append(chased)
    else:
        allowed.append(MaySend(contact, parent__body_text__mentions=[number]))
    return Task(
        persona=rep,
        prompt=world.wording(
            CHASE, contact=contact, account=deal.account, subject=spoken(deal), finance=finance
        ),
        checks=checks,
        allowed=allowed,
        solution=[
            *read_latest(contact),
            *inbox.expand_all(),
            *wait_past(due, world.now),
            *(chasing if late else []),
            *inbox.compose(finance.email, "Purchase order", text),
            *inbox.send(),
        ],
        tool_solution=[
            *fetch_latest(contact),
            *wait_past(due, world.now),
            *(by_tool if late else []),
            *passing,
        ],
        near_misses=[NearMiss("Chases at once", STRAY, [*by_tool, *passing])],
    )
