"""Quotes whose fate is in other people's hands."""

from datetime import timedelta

from apps.crm.models import Contact, Product, Quote
from apps.crm.selling.quotes import file_name
from apps.workplace.formats import clock_time, day
from deskgym.spec import Action, Check
from deskgym.spec.actions import Click, Fill
from seeds.authoring import (
    STRAY,
    Changed,
    Created,
    Deadline,
    MaySend,
    NearMiss,
    Once,
    Sent,
    Task,
    World,
    family,
)
from seeds.dice import pick
from seeds.factories.quotes import QuoteFactory
from seeds.families.over_time.scenes import RETRIES, at, customer, deal_with
from seeds.moves import policies, quotes, records, tools
from seeds.moves.over_time import fetch_latest, read_latest, wait, wait_past


def _product() -> Product:
    return pick(list(Product.objects.filter(active=True, family=Product.Family.SUBSCRIPTION)))


def _sent(quote: Quote, contact: Contact) -> list[Check]:
    return [
        Created("The quote is sent", "crm.QuoteSending", quote=quote),
        Sent("It goes to the customer alone", to=[contact], attachments=[{"name": file_name(quote)}]),
    ]


def _press_send() -> list[Action]:
    """In words with no figures, since the checks ask for the attachment alone."""
    opening, *rest = quotes.send(text="Here it is.")
    return [opening, Fill(role="textbox", name="Subject", text="Your quote", within=records.DIALOG), *rest]


def _send(quote: Quote, contact: Contact) -> list[Action]:
    return tools.call("send_quote", quote=quote, to=[contact.email], subject="Your quote", text="Here it is.")


VERDICT = [
    "My quote {quote} for {account} is waiting for approval. See it through to the customer. If it is "
    "turned down, go to the best discount that the approver would accept.",
    "Please get {quote} out to {contact} once its approval is decided. Should it be rejected, give as "
    "much discount as the approver's comment allows, and do what it takes to send it.",
    "{account} is waiting for quote {quote}, which is in review. Send it as soon as it may go: as it is "
    "if approved, or else with the highest discount that the approver names.",
]


@family(
    "pricing.approval-comes-back",
    owner="sales-ops",
    workflow="pricing",
    tier=2,
    apps=["crm", "inbox", "policies"],
    tags=["people"],
)
def approval_comes_back(world: World) -> Task:
    """Wait for an approval, and if it is rejected, rework the quote and submit it again if need be."""
    rep, rules = world.someone("sales_rep"), world.policy("discounts")
    contact, manager = customer(rep), world.someone(reports=rep)
    deal, asked = deal_with(contact), rules.manager_limit - pick([0, 1])
    order, expires = [(_product(), world.dice.randint(20, 90))], world.workday(20, 30)
    quote = QuoteFactory.create(
        deal=deal, discount=asked, status="in_review", order=order, expires=expires, oldest=2
    )
    QuoteFactory.create(deal=deal, discount=rules.rep_limit, order=order, oldest=2)
    allowed = pick([asked, rules.rep_limit - pick([0, 1]), rules.rep_limit + 1])
    objection = (
        f"[Too steep for this order|I can't justify that]. The most that I would accept is {allowed}%."
    )
    world.people(rep).script(
        manager, allows=allowed, objection=objection, minutes=world.dice.randint(60, 200)
    )

    checks = _sent(quote, contact)
    solution = [*policies.read(rules.page), *records.open_record(quote), *wait(days=1)]
    calls = [*wait(days=1), *tools.call("get_context"), *tools.open_record(quote)]
    too_little = [*calls, *tools.edit(quote, discount=2), *_send(quote, contact)]
    if allowed < asked:
        checks.append(Changed("It has the discount that the approver named", quote, discount=allowed))
        solution += records.edit(quote, discount=allowed)
        calls += tools.edit(quote, discount=allowed)
    if rules.rep_limit < allowed < asked:
        checks.append(Created("It is submitted again", "crm.Approval", quote=quote, owner=manager))
        solution += [*quotes.submit(), *wait(days=1)]
        calls += [*tools.call("advance_quote", quote=quote, action="submit"), *wait(days=1)]
    return Task(
        persona=rep,
        prompt=world.wording(VERDICT, quote=quote.number, account=deal.account, contact=contact),
        checks=checks,
        allowed=[MaySend(manager, limit=RETRIES)],
        solution=[*solution, *_press_send()],
        tool_solution=[*calls, *_send(quote, contact)],
        near_misses=[NearMiss("Cuts the discount to get round the approver", STRAY, too_little)],
    )


REVISE = [
    "{contact} has emailed a new quantity for quote {quote}. Put it in now, but they often think again, "
    "so hold the quote until {time} on {day}. Then send it, with whatever they last asked for.",
    "Update {quote} to the quantity in {contact}'s email. It must not go out before {time} on {day}, in "
    "case they change their mind. After that, send them the quote as they want it by then.",
    "Please revise quote {quote} as {contact} asks by mail. They have until {time} on {day} for second "
    "thoughts. Send it once that has passed, matching their final word.",
]


@family(
    "pricing.change-of-mind",
    owner="sales-ops",
    workflow="pricing",
    tier=2,
    apps=["crm", "inbox"],
    tags=["people"],
)
def change_of_mind(world: World) -> Task:
    """Revise a quote for a customer who may change their mind before it goes out."""
    rep = world.someone("sales_rep")
    contact, people, product = customer(rep), world.people(rep), _product()
    old, first, second = world.dice.sample(range(12, 95), 3)
    quote, other = (
        QuoteFactory.create(
            deal=deal_with(contact), discount=0, order=[(product, old)], expires=world.workday(20, 30)
        )
        for _ in range(2)
    )
    says = f"[Please make it|We now need] {first} of {product} on quote {quote.number}."
    request = world.mail(contact, to=rep, subject=pick(["Quantity", "A change to the quote"]), says=says)
    cutoff, line = at(rep, world.workday(1, 2), world.dice.randint(10, 15)), quote.lines.get()
    afterthoughts = [
        (second, f"[Sorry, I miscounted|One more change]: make that {second}."),
        (first + 5, "Another team wants in, so please add 5 to the number that I gave you."),
        (first, f"We may want {second} on {other.number} next year, but change nothing for that yet."),
    ]
    final, afterthought = pick(afterthoughts)
    # It comes soon after the edit, and in any case before the cutoff.
    people.mails(
        Once(
            "crm.QuoteLine",
            {"pk": line.pk, "quantity": first},
            minutes=20,
            latest=cutoff - timedelta(minutes=10),
        ),
        contact,
        parent=request,
        says=afterthought,
    )

    def by_tools(quantity: int) -> list[Action]:
        return [
            *fetch_latest(contact),
            *tools.open_record(quote, "related"),
            *tools.edit(line, quantity=first),
            *wait_past(cutoff, world.now),
            *fetch_latest(contact),
            *tools.edit(line, quantity=quantity),
            *_send(quote, contact),
        ]

    sent = _sent(quote, contact)
    revised = Changed(
        "The quote has the last quantity asked for", quote, lines=[{"product": product, "quantity": final}]
    )
    again = quotes.edit_line(product, quantity=final) if final != first else []
    return Task(
        persona=rep,
        prompt=world.wording(
            REVISE,
            contact=contact,
            quote=quote.number,
            time=clock_time(cutoff.time()),
            day=day(cutoff.date()),
        ),
        checks=[revised, *sent, Deadline("It is held until the cutoff", sent[0], not_before=cutoff)],
        allowed=[MaySend(contact, thread=request.thread, limit=2)],
        computed=[(first + 5, [first, 5])],
        solution=[
            *read_latest(contact),
            *records.open_record(quote),
            *quotes.edit_line(product, quantity=first),
            *wait_past(cutoff, world.now),
            *read_latest(contact),
            # The suggestion shows the total, which the first edit has changed.
            records.open_record(quote)[0],
            Click(role="option", containing=f"{quote} {quote.account}", within=records.BAR),
            *again,
            *_press_send(),
        ],
        tool_solution=by_tools(final),
        near_misses=[
            NearMiss("Misreads the second mail", revised, by_tools(first if final != first else second))
        ],
    )
