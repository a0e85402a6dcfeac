"""Cases, refunds and approvals."""

from datetime import timedelta
from decimal import Decimal

from apps.crm.models import Case, Refund
from apps.workplace.formats import money
from deskgym.spec import Action
from seeds.authoring import (
    STRAY,
    Changed,
    Created,
    Each,
    MayChange,
    MayCreate,
    NearMiss,
    Sent,
    Task,
    World,
    family,
    finish,
    rubric,
)
from seeds.dice import pick
from seeds.factories.billing import InvoiceFactory
from seeds.factories.cases import CaseFactory
from seeds.factories.crm import AccountFactory, ContactFactory, products
from seeds.moves import billing, inbox, policies, records, tools

REFUND = [
    "{contact} has emailed me to cancel and get their money back. Please handle it as the refund "
    "policy says, and answer them.",
    "Handle the refund request from {contact} at {account} in my inbox, by the rules, and reply to them.",
    "{contact} wants a refund. Do what policy allows, and let them know the outcome in the same thread.",
]


@family(
    "service.refund-request",
    owner="support-ops",
    workflow="service",
    tier=2,
    apps=["crm", "inbox", "policies"],
    tags=["policy", "rubric"],
)
def refund_request(world: World) -> Task:
    """Refund an invoice in full or in part, by its age."""
    agent, rules = world.someone("support_agent"), world.policy("refunds")
    contact, asked = ContactFactory.create(account__type="customer"), world.ago(1, 1)
    age = rules.full_days + pick([-4, -2, 2, 5])
    amounts = [Decimal(20 * each) for each in world.dice.sample(range(20, 49), 2)]
    invoice = InvoiceFactory.create(
        account=contact.account, amount=amounts[0], date=asked.date() - timedelta(days=age)
    )
    apart = timedelta(days=pick([-6, -4, -3, 3, 4, 6]))
    InvoiceFactory.create(account=contact.account, amount=amounts[1], date=invoice.date + apart)
    says = (
        "[We have decided not to go ahead|Our plans have changed], "
        f"so I'd like to cancel and have invoice {invoice.number} refunded."
    )
    request = world.mail(
        contact, to=agent, subject=pick(["Cancellation", "Refund, please"]), says=says, at=asked
    )
    part = invoice.amount * rules.partial_percent / 100
    due, undue = (invoice.amount, part) if age <= rules.full_days else (part, invoice.amount)

    def answer(amount: Decimal) -> str:
        return (
            f"Hi {contact.first_name},\n\nThank you for telling us. "
            f"We will refund {money(amount, invoice.currency)}."
        )

    def by_tools(amount: Decimal) -> list[Action]:
        return [
            *tools.create(Refund, invoice=invoice, amount=amount, reason="cancellation"),
            *tools.reply(request, answer(amount)),
        ]

    refunded = Created(
        "The right amount is refunded", "crm.Refund", invoice=invoice, amount=due, reason="cancellation"
    )
    told = Sent("The customer is told the amount", to=[contact], replying_to=request, mentions=[due])
    reading = [*inbox.open_inbox(), *inbox.read(agent, request)]
    return Task(
        persona=agent,
        prompt=world.wording(REFUND, contact=contact, account=contact.account),
        checks=[refunded, told],
        rubric=rubric("customer-reply"),
        computed=[(part, [invoice.amount, rules.partial_percent])],
        solution=[
            *reading,
            *policies.read(rules.page),
            *records.open_record(invoice),
            *billing.refund(due, "cancellation"),
            *reading,
            *inbox.reply(answer(due)),
            *inbox.send(),
        ],
        tool_solution=[
            *tools.read_mail(agent, request),
            *tools.read_policy(rules.page),
            *tools.open_record(invoice),
            *by_tools(due),
        ],
        near_misses=[NearMiss("Takes the other side of the limit", refunded, by_tools(undue))],
    )


TRIAGE = [
    "Case {number} has just come to me. Set its priority as our service targets say.",
    "Please give case {number} the priority that policy calls for.",
    "Triage case {number}: read it, check the rules, and correct its priority.",
]
SYMPTOMS = {
    "low": "Is there a way to change the colours in {product}? Only curious; nothing is wrong.",
    "normal": (
        "The weekly summary in {product} fails to load. We can get the same figures from the export, so "
        "work goes on."
    ),
    "high": (
        "Nobody can save changes in {product}, which is the main thing that we use it for. We can log "
        "in, but have found no way around it."
    ),
}
PRIORITIES = ["low", "normal", "high", "urgent"]


@family(
    "service.triage-case",
    owner="support-ops",
    workflow="service",
    tier=2,
    apps=["crm", "policies"],
    tags=["policy"],
)
def triage_case(world: World) -> Task:
    """Set a case's priority from its symptoms and its account's tier."""
    agent, rules = world.someone("support_agent"), world.policy("service-targets")
    symptom, tier = pick([("low", "gold"), ("normal", "platinum"), ("high", "gold"), ("high", "platinum")])
    contact, product = ContactFactory.create(account__type="customer", account__tier=tier), pick(products())
    report = SYMPTOMS[symptom].format(product=product)
    case = CaseFactory.create(
        owner=agent,
        contact=contact,
        priority="normal",
        subject=f"About {product}",
        description=report,
        type="",
    )
    other = SYMPTOMS[pick(list(SYMPTOMS))].format(product=product)
    CaseFactory.create(
        owner=agent, contact=contact, priority="normal", subject=case.subject, description=other, type=""
    )
    priority = PRIORITIES[PRIORITIES.index(symptom) + (tier == "platinum")]

    right = Changed("The case has the right priority", case, priority=priority)
    wrong = "high" if priority == "urgent" else "urgent"
    return Task(
        persona=agent,
        prompt=world.wording(TRIAGE, number=case.number),
        checks=[right],
        allowed=[MayChange(case, "status", status="working"), MayCreate("crm.CaseNote", case=case)],
        solution=[
            *policies.read(rules.page),
            *records.open_record(case, case.number),
            *records.follow(contact.account),
            *records.open_record(case),
            *records.edit(case, priority=priority),
        ],
        tool_solution=[
            *tools.read_policy(rules.page),
            *tools.open_record(case),
            *tools.open_record(contact.account),
            *tools.edit(case, priority=priority),
        ],
        near_misses=[NearMiss("Misjudges it by a step or more", right, tools.edit(case, priority=wrong))],
    )


INCIDENT = [
    "Case {number} is our incident for today's outage. Make it the parent of each of my open cases that "
    "reports the same fault.",
    "Several of my open cases are the same problem as incident case {number}. Link those to it as their "
    "parent case, and no others.",
    "Read incident {number}, then set it as the parent case on every open case of mine that describes "
    "that fault.",
]


@family("service.link-to-incident", owner="support-ops", workflow="service", tier=2, apps=["crm"])
def link_to_incident(world: World) -> Task:
    """Link the cases that share an incident's symptom, and spare those that only sound like it."""
    agent, product = world.someone("support_agent"), pick(products())
    code, other_code = (f"E{number}" for number in world.dice.sample(range(100, 999), 2))
    title = f"{product} sign-in"

    def case(description: str, **given: str) -> Case:
        contact = ContactFactory.create(account=AccountFactory.create(type="customer"))
        made: Case = CaseFactory.create(
            **{
                "owner": agent,
                "contact": contact,
                "subject": f"{title} fails",
                "description": description,
                "type": "problem",
                "status": "working",
                **given,
            }
        )
        return made

    incident = case(
        f"Sign-in stops with error {code} since the certificate expired. Other sign-in errors are unrelated.",
        subject=f"Incident: {title}",
        type="incident",
    )
    reports = [
        f"We get error {code} as soon as we enter a password.",
        f"Since this morning the login page shows {code}.",
    ]
    same, unlike = (
        [*map(case, reports)],
        case(f"One user gets error {other_code} after changing their phone."),
    )

    linked = Each("The cases with that fault are linked", same, parent=incident)
    linking = [action for each in same for action in tools.edit(each, parent=incident)]
    return Task(
        persona=agent,
        prompt=world.wording(INCIDENT, number=incident.number),
        checks=[linked],
        solution=[
            *records.open_record(incident, incident.number),
            *records.open_list(Case),
            *records.search_list(code),
            *(
                action
                for each in same
                for action in [*records.open_record(each), *records.edit(each, parent=incident)]
            ),
        ],
        tool_solution=[*tools.open_record(incident), *tools.find(Case, search=code), *linking, *finish()],
        near_misses=[
            NearMiss("Goes by the subject", STRAY, [*linking, *tools.edit(unlike, parent=incident)])
        ],
    )
