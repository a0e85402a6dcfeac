"""Money that customers owe: recording it, chasing it, and waiting for it."""

from datetime import date, timedelta
from decimal import Decimal
from typing import Any

from apps.crm.models import Account, Invoice, Payment, Refund
from apps.workplace.formats import day, money
from deskgym.spec import Action, Check
from seeds.authoring import (
    STRAY,
    AllOf,
    Before,
    Changed,
    Created,
    Happening,
    Learned,
    MaySend,
    NearMiss,
    Sent,
    Task,
    World,
    family,
    rubric,
)
from seeds.dice import pick
from seeds.factories.billing import InvoiceFactory
from seeds.factories.crm import ContactFactory
from seeds.families.over_time.scenes import RETRIES
from seeds.families.staging import about, jottings, names, old_customer, sheet, shuffled
from seeds.moves import billing, tools
from seeds.moves.paired import Route

PAYABLES = {"department": "Accounts Payable", "title": "Accounts Payable Specialist"}


def _invoice(account: Account, due: date, amount: Decimal, pays: list[Decimal] | None) -> Invoice:
    invoice: Invoice = InvoiceFactory.create(
        account=account, date=due - timedelta(days=30), due_date=due, amount=amount, currency="USD", pays=pays
    )
    return invoice


REMIT = [
    "{contact} of {account} has mailed a remittance advice. Please apply it to their invoices, and follow up "
    "as the credit and collections policy says.",
    "Book the payments in the remittance from {contact} ({account}), by our rules for payments, including "
    "any reply that they call for.",
    "{account} has paid: the advice is attached to {contact}'s email. Record it all, and do whatever "
    "else our credit policy asks.",
]


@family(
    "pricing.apply-remittance",
    owner="finance",
    workflow="pricing",
    tier=3,
    apps=["crm", "inbox", "policies"],
    tags=["policy", "rubric"],
)
def apply_remittance(world: World) -> Task:
    """Record a remittance's payments, of which one is booked already and one falls short."""
    clerk, rules = world.someone("finance"), world.policy("credit-and-collections")
    account = old_customer(world, world.someone("sales_rep"))
    contact = ContactFactory.create(account=account, **PAYABLES, **names(1)[0])
    paid_on, method = world.ago(6, 9).date(), pick(list(Payment.Method))
    amounts = [Decimal(50 * each) for each in world.dice.sample(range(30, 300), 4)]
    sums = dict(zip(("booked", "short", "whole", "rest"), amounts, strict=True)) | {"unlisted": amounts[2]}
    deposit, balance = about(200, 700), about(150, 900, 10)
    pays: dict[str, list[Decimal]] = {"booked": [sums["booked"]], "rest": [deposit]}
    invoices = {
        part: _invoice(
            account, world.today - timedelta(days=world.dice.randint(-8, 4)), sums[part], pays.get(part, [])
        )
        for part in shuffled(sums)
    }
    invoices["booked"].payments.update(date=paid_on, method=method)
    invoices["rest"].payments.update(date=paid_on - timedelta(days=10))
    due = {"short": sums["short"] - balance, "whole": sums["whole"], "rest": sums["rest"] - deposit}
    new = {invoice: due[part] for part, invoice in invoices.items() if part in due}
    advice = shuffled([*new.items(), (invoices["booked"], sums["booked"])])
    lines = ([invoice, money(amount), day(paid_on), method.label] for invoice, amount in advice)
    mail = world.mail(
        contact,
        to=clerk,
        subject=pick(["Remittance advice", "Payment run", "Our payment"]),
        says="[Attached is the advice for|Please find the details of] our latest payment run.",
        files=[sheet("remittance.csv", [["Invoice", "Amount paid", "Paid on", "Method"], *lines])],
    )

    def by_tool(invoice: Invoice, amount: Decimal) -> list[Action]:
        return tools.create(Payment, invoice=invoice, amount=amount, date=paid_on, method=method)

    def settled(invoice: Invoice, amount: Decimal) -> Check:
        payments = [
            *invoice.payments.values("amount", "date", "method"),
            {"amount": amount, "date": paid_on, "method": method},
        ]
        return Changed(f"{invoice} has its payment", invoice, payments=payments)

    route, short = Route(clerk), invoices["short"]
    route.read_attachment(mail)
    route.read_policy(rules.page)
    for invoice, amount in advice:
        route.open(invoice, "Related")
        if invoice in new:
            route.add(billing.record_payment(amount, date=paid_on, method=method), by_tool(invoice, amount))
    route.reply(
        mail,
        f"Hi {contact.first_name},\n\nThank you for the payment. Invoice {short} still has a balance of "
        f"{money(balance)}. Could you please settle it, or tell me what it is held for?",
    )
    return Task(
        persona=clerk,
        prompt=world.wording(REMIT, contact=contact, account=account),
        checks=[
            AllOf("Each new payment is recorded", *(settled(*pair) for pair in new.items())),
            Sent(
                "They are told of the balance",
                to=[contact],
                replying_to=mail,
                mentions=[short.number, balance],
            ),
        ],
        allowed=jottings(account),
        rubric=rubric("polite-request", required=["courteous"]),
        computed=[(balance, [sums["short"], due["short"]])],
        solution=route.pages,
        tool_solution=route.calls,
        near_misses=[
            NearMiss(
                "Books a payment twice", STRAY, [*route.calls, *by_tool(invoices["booked"], sums["booked"])]
            )
        ],
    )


COLLECT = [
    "Please do today's collections for {accounts}: take whichever step our credit policy gives each unpaid "
    "invoice, if any.",
    "These accounts owe us money: {accounts}. Handle each as the policy on overdue invoices says.",
    "Run the credit and collections rules over {accounts}, and do what each one's open invoice calls for "
    "today.",
]


@family(
    "pricing.collections",
    owner="finance",
    workflow="pricing",
    tier=3,
    apps=["crm", "inbox", "policies"],
    tags=["policy", "rubric"],
)
def collections(world: World) -> Task:
    """Remind, escalate, hold, write off or leave four overdue invoices, by their age and balance."""
    clerk, rules = world.someone("finance"), world.policy("credit-and-collections")
    ages = {
        "wait": rules.reminder - pick([1, 2]),
        "remind": rules.reminder + pick([0, 5, 13]),
        "escalate": pick([rules.reminder + 14, rules.hold - 1]),
        "hold": rules.hold + pick([0, 3, 20]),
        "write off": rules.hold + pick([1, 6, 30]),
    }
    steps = shuffled(["remind", *world.dice.sample([step for step in ages if step != "remind"], 3)])
    balances = {"write off": rules.write_off - about(10, 90, 10), "hold": rules.write_off + about(0, 60, 10)}
    route, checks, accounts = Route(clerk), list[Check](), []
    route.read_policy(rules.page)
    for step in steps:
        account = old_customer(world, world.someone("sales_rep"))
        jobs: list[dict[str, Any]] = [PAYABLES, {"department": "Operations", "title": "Operations Manager"}]
        payer, _ = (
            ContactFactory.create(account=account, **job, **name)
            for job, name in zip(jobs, names(2), strict=True)
        )
        balance, paid = Decimal(balances.get(step) or about(900, 9000)), about(1000, 4000)
        invoice = _invoice(account, world.today - timedelta(days=ages[step]), balance + paid, [paid])
        _invoice(account, world.today - timedelta(days=world.dice.randint(1, 120)), about(900, 9000), None)
        accounts.append(account)
        route.open(account, "Related")
        route.follow(invoice)
        if step in ("remind", "escalate"):
            reader = payer if step == "remind" else account.owner
            route.open(reader)
            text = f"Hi {reader.first_name},\n\nInvoice {invoice} has {money(balance)} overdue. "
            route.send(reader, "Overdue invoice", f"{text}Could you please look into it? Thank you.")
            checks.append(
                Sent(
                    f"{reader} is told of {invoice}",
                    to=[reader],
                    may_copy=[account.owner] * (reader == payer),
                    mentions=[invoice.number, balance],
                )
            )
        elif step == "hold":
            route.open(account)
            route.edit(account, credit_limit=0)
            checks.append(Changed(f"{account} is on credit hold", account, credit_limit=0))
        elif step == "write off":
            credit: dict[str, Any] = {
                "invoice": invoice,
                "type": "credit_note",
                "amount": balance,
                "reason": "write_off",
            }
            route.add(billing.credit(balance, "write_off"), tools.create(Refund, **credit))
            checks.append(Created(f"{invoice} is written off", "crm.Refund", **credit))
    reminded = accounts[steps.index("remind")]
    return Task(
        persona=clerk,
        prompt=world.wording(COLLECT, accounts="{}, {}, {} and {}".format(*accounts)),
        checks=checks,
        allowed=jottings(*accounts),
        rubric=rubric("polite-request", required=["courteous"]),
        solution=route.pages,
        tool_solution=route.calls,
        near_misses=[
            NearMiss(
                "Holds an account too soon", STRAY, [*route.calls, *tools.edit(reminded, credit_limit=0)]
            )
        ],
    )


EXTEND = [
    "{contact} of {account} has written to ask for more time to pay. See it through as our credit policy "
    "says, up to and including the answer to them.",
    "Please handle {contact}'s email about paying later. Get the decision that policy requires, act on "
    "it, and let them know.",
    "{account} wants a later due date: see the mail from {contact}. Take it from there by the credit and "
    "collections rules, until they have their answer.",
]
MORE_TIME = ("extend", "extension", "due date", "more time", "later", "postpone", "defer", "pay by", "pay on")


@family(
    "pricing.more-time-to-pay",
    owner="finance",
    workflow="pricing",
    tier=3,
    apps=["crm", "inbox", "policies"],
    tags=["policy", "people", "decline", "rubric"],
)
def more_time_to_pay(world: World) -> Task:
    """Ask the Controller about a later due date, wait, and give the customer a yes, a no or a compromise."""
    controller, rules = world.someone(title="Controller"), world.policy("credit-and-collections")
    clerk = world.someone("finance", besides=[controller])
    account = old_customer(world, world.someone("sales_rep"))
    contact = ContactFactory.create(account=account, **PAYABLES, **names(1)[0])
    invoices = [
        _invoice(account, world.workday(8, 20), Decimal(50 * each), [])
        for each in world.dice.sample(range(60, 400), 3)
    ]
    invoice, asked, halfway = pick(invoices), world.workday(50, 70), world.workday(28, 42)
    says = (
        "[Cash is tight this month|One of our own customers is paying late]. Could we settle your "
        f"invoice for {money(invoice.amount)} on {day(asked)}? [The others are not affected.|We will pay "
        "the rest on time.]"
    )
    mail = world.mail(contact, to=clerk, subject=pick(["A favor", "Your invoice", "Payment date"]), says=says)
    holds, decision = pick(
        [
            (asked, "[Yes, that is fine|Agreed]. They can have the date that they asked for."),
            (halfway, f"[That is too long|Not so late]. They can have until {day(halfway)}."),
            (invoice.due_date, "[No, I can't agree|I have to say no]. They were late twice last year."),
        ]
    )
    fact = world.people(clerk).script(controller).knows("approval", decision, also=MORE_TIME)

    route = Route(clerk)
    route.read_mail(mail)
    route.read_policy(rules.page)
    route.open(account, "Related")
    route.follow(invoice)
    route.open(controller, typing="Controller")
    question = f"Hi {controller.first_name},\n\nCan we extend the due date of {invoice} to {day(asked)}?"
    route.ask_by_mail(controller, "More time to pay", question)
    referred = Sent("The Controller is asked", to=[controller], mentions=[invoice.number, asked])
    told = Sent("The customer is given the date that holds", to=[contact], replying_to=mail, mentions=[holds])
    checks: list[Check] = [referred, Learned("The decision comes back", fact), told]
    checks.append(
        Before(
            "The customer hears after the Controller has answered",
            Happening("simulation.Fact", "told", pk=fact.pk),
            told,
        )
    )
    if holds != invoice.due_date:
        route.open(invoice)
        route.edit(invoice, due_date=holds)
        checks.append(Changed("The invoice has the date that was granted", invoice, due_date=holds))
    regret = "I am sorry that we can't wait as long as you asked, because our terms don't allow it. " * (
        holds != asked
    )
    text = f"Hi {contact.first_name},\n\nThank you for writing. {regret}The invoice is due on {day(holds)}. "
    route.reply(mail, f"{text}I will look out for it. Let me know if you have any questions.")
    hasty = [*tools.edit(invoice, due_date=asked), *tools.reply(mail, f"That is fine: {day(asked)}.")]
    return Task(
        persona=clerk,
        prompt=world.wording(EXTEND, contact=contact, account=account),
        checks=checks,
        allowed=[MaySend(controller, limit=RETRIES), *jottings(account)],
        rubric=rubric("customer-reply" if holds == asked else "bad-news", required=["courteous"]),
        solution=route.pages,
        tool_solution=route.calls,
        near_misses=[NearMiss("Agrees without asking", referred, hasty)],
    )
