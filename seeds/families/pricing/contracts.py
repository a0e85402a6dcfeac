"""Renewing contracts, and billing them."""

from datetime import timedelta
from decimal import Decimal
from typing import Any

from dateutil.relativedelta import relativedelta

from apps.crm.models import Account, Contract, Deal, Invoice
from apps.crm.models.deals import OPEN
from apps.workplace.formats import day
from deskgym.spec import Action, Check
from seeds.authoring import STRAY, AllOf, Created, Learned, MaySend, NearMiss, Task, World, family, rubric
from seeds.dice import chance, digits, pick
from seeds.factories.billing import ContractFactory, InvoiceFactory
from seeds.factories.crm import ContactFactory, DealFactory
from seeds.families.over_time.scenes import RETRIES
from seeds.families.staging import about, brand_of, jottings, names, old_customer, shuffled
from seeds.moves import billing, records, tools
from seeds.moves.paired import Route

RENEW = [
    "Start each renewal at {account} that our renewals policy says should be under way by now, at the price "
    "that it gives. {contact} wrote to me about one of their contracts.",
    "Please go through the contracts of {account}, and open the renewals that are due, priced by the rules. "
    "Check what {contact} has mailed first.",
    "Which of {account}'s contracts need a renewal started? Set those up as policy describes, with the right "
    "amount, bearing in mind {contact}'s email.",
]


@family(
    "pricing.start-renewals",
    owner="sales-ops",
    workflow="pricing",
    tier=2,
    apps=["crm", "inbox", "policies"],
    tags=["policy"],
)
def start_renewals(world: World) -> Task:
    """Start the renewals that are due, at a year's value plus the tier's uplift, and spare the exceptions."""
    rep, rules = world.someone("sales_rep"), world.policy("renewals")
    account = old_customer(world, rep, tier=pick(Account.Tier.values), created_at=world.ago(1200, 1400))
    contact = ContactFactory.create(account=account, **names(1)[0])
    uplift = rules.key_uplift if account.tier in ("gold", "platinum") else rules.uplift
    parts = ["due", "due too", *world.dice.sample(["early", "automatic", "ending", "started"], 2)]
    margins, terms = world.dice.sample(range(5, 50, 4), 4), shuffled([12, 24, 36, pick([12, 24])])
    contracts, yearly = {}, {}
    for part, margin, term in zip(shuffled(parts), margins, terms, strict=True):
        renews = world.today + timedelta(days=rules.lead_days + (margin if part == "early" else -margin))
        yearly[part] = about(8000, 60_000, 100)
        contracts[part] = ContractFactory.create(
            account=account,
            signed_by=contact,
            start_date=renews - relativedelta(months=term),
            term=term,
            value=yearly[part] * term / 12,
            currency="USD",
            auto_renews=part == "automatic",
            description="",
        )
    if started := contracts.get("started"):
        name = f"{account} renewal of {started}"
        DealFactory.create(
            account=account,
            name=name,
            type="renewal",
            stage="discovery",
            amount=yearly["started"] * (100 + uplift) / 100,
            currency="USD",
            close_date=started.renewal_date,
            oldest=10,
        )
    news = "[have decided to end it, so this is our notice|are giving notice, and won't renew it]"
    if "ending" not in contracts:
        news = "[thought of giving notice, but have decided to stay|won't be giving notice after all]"
    says = f"[About|I am writing about] contract {contracts.get('ending', contracts['due'])}: we {news}."
    mail = world.mail(
        contact, to=rep, subject=pick(["Our contract", "Next year", "The coming term"]), says=says
    )
    prices = {contracts[part]: yearly[part] * (100 + uplift) / 100 for part in ("due", "due too")}

    def by_tool(contract: Contract, amount: Decimal) -> list[Action]:
        facts = {"account": account, "type": "renewal", "close_date": contract.renewal_date}
        return tools.create(Deal, name=f"{account} renewal", amount=amount, **facts)

    def opened(contract: Contract, amount: Decimal) -> Check:
        facts: dict[str, Any] = {"account": account, "type": "renewal", "close_date": contract.renewal_date}
        named = [(brand_of(account), "renewal", contract.number)]
        return Created(
            f"{contract} has its renewal",
            "crm.Deal",
            amount=amount,
            stage__in=OPEN,
            name__mentions=named,
            **facts,
        )

    route = Route(rep)
    route.read_policy(rules.page)
    route.read_mail(mail)
    route.open(account, "Related")
    for contract in contracts.values():
        route.open(contract)
        if contract in prices:
            route.add(billing.start_renewal(amount=prices[contract]), by_tool(contract, prices[contract]))
    renewed = AllOf(
        "Each renewal that is due is started, at the right price", *(opened(*pair) for pair in prices.items())
    )
    whole = [call for each in prices for call in by_tool(each, each.value * (100 + rules.uplift + 1) / 100)]
    spared = contracts[parts[2]]
    return Task(
        persona=rep,
        prompt=world.wording(RENEW, account=account, contact=contact),
        checks=[renewed],
        allowed=[MaySend(contact, thread=mail.thread), *jottings(account)],
        computed=[(price, [contract.value, uplift]) for contract, price in prices.items()],
        solution=route.pages,
        tool_solution=route.calls,
        near_misses=[
            NearMiss("Misprices the whole term", renewed, whole),
            NearMiss("Renews an exception too", STRAY, [*route.calls, *by_tool(spared, spared.value)]),
        ],
    )


BILL = [
    "Raise the coming year's invoice for {account}'s active contract, dated {day}. It has to meet both the "
    "contract and our credit policy, so get whatever it needs first.",
    "{account} is due its yearly invoice on their running contract. Please enter it with the date {day}, as "
    "the credit and collections policy describes, once you have all that belongs on it.",
    "Please bill {account} for the next year of their active contract, with {day} as the invoice date. Go by "
    "our policy on raising invoices, and ask the customer for anything that is missing.",
]


@family(
    "pricing.raise-invoice",
    owner="finance",
    workflow="pricing",
    tier=3,
    apps=["crm", "inbox", "policies"],
    tags=["policy", "people", "rubric"],
)
def raise_invoice(world: World) -> Task:
    """Bill a year of a contract, with a purchase order number that has to be asked for."""
    clerk, rules = world.someone("finance"), world.policy("credit-and-collections")
    account, people = old_customer(world, world.someone("sales_rep")), world.people(clerk)
    signer, buyer = (ContactFactory.create(account=account, zone=clerk.zone, **name) for name in names(2))
    dated, years, yearly = world.workday(4, 12), pick([2, 3]), about(9000, 70_000, 100)
    own_terms, currency = pick([None, 20, 60]), pick(["USD", "USD", "EUR", "GBP"])
    clause = "Every invoice must quote a purchase order number."

    def signed(by: Any, start: Any, **values: Any) -> Contract:
        stamps = {"created_at": world.ago(380, 700), "modified_at": world.ago(20, 300)}
        contract: Contract = ContractFactory.create(
            account=account, signed_by=by, start_date=start, currency=currency, **stamps, **values
        )
        return contract

    began = dated - relativedelta(years=1)
    special = clause + f" Invoices fall due {own_terms} days after their date." * bool(own_terms)
    contract = signed(signer, began, term=12 * years, value=yearly * years, description=special)
    signed(buyer, began - relativedelta(years=1), term=12, status="expired", description=clause)
    number, stale = digits("PO-7#####"), digits("PO-3#####")
    billed = {"account": account, "contract": contract, "amount": yearly, "currency": currency}
    InvoiceFactory.create(**billed, date=began, terms=own_terms or rules.terms, purchase_order=stale)

    source = buyer if chance(0.4) else signer
    fact = people.script(source).knows("purchase order", f"[The new number is|Please quote] {number}.")
    referral = people.script(signer if source == buyer else buyer).knows(
        "purchase order", f"I don't issue those. Please write to {source} at {source.email}."
    )
    due = dated + timedelta(days=own_terms or rules.terms)
    values: dict[str, Any] = billed | {"date": dated, "due_date": due}

    route = Route(clerk)
    route.read_policy(rules.page)
    route.open(account, "Related")
    route.follow(contract)
    route.open(signer)
    for person in dict.fromkeys([signer, source]):
        asking = f"Hi {person.first_name},\n\nCould you please send me next year's purchase order number?"
        route.ask_by_mail(person, "Purchase order", asking)
    route.add(
        records.create(Invoice, **values, purchase_order=number),
        tools.create(Invoice, **values, purchase_order=number),
    )
    referred = [Learned("Whoever signed is asked first", referral)] if source == buyer else []
    raised = Created("The invoice is right", "crm.Invoice", purchase_order__same=number, **values)
    return Task(
        persona=clerk,
        prompt=world.wording(BILL, account=account, day=day(dated)),
        checks=[*referred, Learned("The number is asked for", fact), raised],
        allowed=[MaySend(signer, buyer, limit=2 * RETRIES), *jottings(account)],
        rubric=rubric("polite-request", required=["courteous"]),
        computed=[(due, [dated, own_terms or rules.terms]), (yearly, [yearly * years])],
        solution=route.pages,
        tool_solution=route.calls,
        near_misses=[
            NearMiss(
                "Reuses last year's number", raised, tools.create(Invoice, **values, purchase_order=stale)
            )
        ],
    )
