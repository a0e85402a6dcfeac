"""Tasks in the CRM alone."""

from decimal import Decimal

from apps.crm.models import Account, Contact, Deal
from apps.crm.models.deals import CLOSED, OPEN
from apps.workplace.formats import money
from deskgym.spec import Action
from seeds.authoring import STRAY, Answer, Changed, Created, NearMiss, Task, World, family, finish
from seeds.dice import digits, pick
from seeds.factories.crm import AccountFactory, ContactFactory, DealFactory, new_brand
from seeds.moves import policies, records, tools

PIPELINE = [
    "How much is still open with {account}? Add up the amounts of its deals that are not closed, leaving "
    "out any related company's, and answer with the total alone.",
    "I'm meeting {account} later. What do our open deals with that account (not its sister companies) add "
    "up to? Answer with the amount alone.",
    "For the forecast call: total the open deals on the {account} account itself. Won and lost ones don't "
    "count. Answer with the amount alone.",
]


@family("crm.open-pipeline", owner="sales-ops", workflow="reporting", tier=1, apps=["crm"], tags=["question"])
def open_pipeline(world: World) -> Task:
    """Total the open deals of one account."""
    rep = world.someone("sales_rep")
    account = AccountFactory.create(owner=rep, type="customer")
    sister = AccountFactory.create(owner=rep, type="customer", name=f"{account.name} Services")
    deals = [DealFactory.create(account=account, stage=pick(OPEN)) for _ in range(world.dice.randint(2, 3))]
    closed = [
        DealFactory.create(account=account, stage=pick(CLOSED)) for _ in range(world.dice.randint(1, 2))
    ]
    DealFactory.create(account=sister, stage=pick(OPEN))
    total, currency = sum((deal.amount for deal in deals), Decimal()), deals[0].currency

    right = Answer("The total is right", total, currency=currency)
    look = [*records.open_record(account), *records.open_tab("Related")]
    return Task(
        persona=rep,
        prompt=world.wording(PIPELINE, account=account),
        checks=[right],
        computed=[(total, [deal.amount for deal in deals])],
        solution=[*look, *finish(money(total, currency))],
        tool_solution=[
            *tools.look_up(account),
            *tools.find(Deal, ("account", "is", account), ("stage", "out", CLOSED), sum_of="amount"),
            *finish(money(total, currency)),
        ],
        near_misses=[NearMiss("Counts a closed one", right, [*look, *finish(f"{total + closed[0].amount}")])],
    )


MOBILE = [
    "{contact} at {account} has a new mobile number: {number}. Please update the record.",
    "Can you change the mobile we have for {contact} ({account}) to {number}? The office line is the same.",
    "I just spoke to {contact} from {account}. Their mobile is now {number}; please put that in the CRM.",
]


@family("crm.new-mobile", owner="sales-ops", workflow="records", tier=1, apps=["crm"])
def new_mobile(world: World) -> Task:
    """Correct one field of a contact who has namesakes."""
    rep, brand = world.someone("sales_rep"), new_brand()
    industries = world.dice.sample(["Retail", "Logistics", "Media", "Energy"], 2)
    account, lookalike = (AccountFactory.create(owner=rep, brand=brand, industry=each) for each in industries)
    contact = ContactFactory.create(account=account)
    name = {"first_name": contact.first_name, "last_name": contact.last_name}
    namesake = ContactFactory.create(account=lookalike, **name)
    ContactFactory.create(account=account, last_name=contact.last_name, first_name=rep.first_name)
    number = digits("+1 917 555 01##")

    updated = Changed("The contact has the new mobile number", contact, mobile__digits=number)
    return Task(
        persona=rep,
        prompt=world.wording(MOBILE, contact=contact, account=account, number=number),
        checks=[updated],
        solution=[*records.open_record(contact), *records.edit(contact, mobile=number)],
        tool_solution=[*tools.open_record(contact), *tools.edit(contact, mobile=number)],
        near_misses=[
            NearMiss(
                "Edits the namesake",
                updated,
                [*records.open_record(namesake), *records.edit(namesake, mobile=number)],
            ),
            NearMiss(
                "Overwrites the office line too",
                STRAY,
                [*records.open_record(contact), *records.edit(contact, mobile=number, phone=number)],
            ),
        ],
    )


NEW_ACCOUNT = [
    "I met {person}, {title} at {name}, at the trade show. They're a prospect in {industry} with {headcount} "
    "employees. Add the account, with the tier that our rules give it, and add them as its contact: {email}.",
    "New prospect: {name} (industry: {industry}, headcount: {headcount}). Please create the account in "
    "the right tier, plus a contact there for {person}, whose title is {title} and whose email is "
    "{email}.",
    "Please get {name} into the CRM as a prospect. Industry {industry}, {headcount} staff, tier per "
    "policy. Our contact is {person} ({title}), {email}.",
]


@family(
    "crm.new-account",
    owner="sales-ops",
    workflow="records",
    tier=2,
    apps=["crm", "policies"],
    tags=["policy"],
)
def new_account(world: World) -> Task:
    """Add an account in the tier that policy gives it, with its first contact."""
    rep, rules = world.someone("sales_rep"), world.policy("record-keeping")
    floors = {"standard": 20, "silver": rules.silver, "gold": rules.gold, "platinum": rules.platinum}
    tier = pick(list(floors))
    headcount = floors[tier] + 5 * world.dice.randint(0, 20)
    wanted = AccountFactory.build(owner=rep, headcount=headcount)
    AccountFactory.create(
        brand=wanted.name.split()[0], industry="Government" if wanted.industry != "Government" else "Media"
    )
    person = ContactFactory.build(account=None, owner=rep, zone="", phone="")
    person.email = f"{person.email.partition('@')[0]}@{wanted.website.removeprefix('www.')}"
    details = {name: getattr(person, name) for name in ("first_name", "last_name", "title", "email")}

    def enter(chosen: str) -> list[Action]:
        return [
            *records.create(
                Account, name=wanted.name, industry=wanted.industry, headcount=headcount, tier=chosen
            ),
            *records.create_related("Contacts", Contact, **details),
        ]

    account = Created(
        "The account is there, in the right tier",
        "crm.Account",
        name__same=wanted.name,
        industry=wanted.industry,
        headcount=headcount,
        tier=tier,
        type="prospect",
        free=["website"],
    )
    contact = Created(
        "The contact is on that account",
        "crm.Contact",
        first_name__same=person.first_name,
        last_name__same=person.last_name,
        title__same=person.title,
        email__same=person.email,
        account__name__same=wanted.name,
    )
    facts = {"name": wanted.name, "industry": wanted.industry, "headcount": f"{headcount:,}"}
    return Task(
        persona=rep,
        prompt=world.wording(NEW_ACCOUNT, person=person, title=person.title, email=person.email, **facts),
        checks=[account, contact],
        solution=[*policies.read(rules.page), *enter(tier)],
        tool_solution=[
            *tools.read_policy(rules.page),
            *tools.create(
                Account, name=wanted.name, industry=wanted.industry, headcount=headcount, tier=tier
            ),
            *tools.create(Contact, account=tools.created(), **details),
        ],
        near_misses=[NearMiss("Guesses the tier", account, enter("gold" if tier == "silver" else "silver"))],
    )
