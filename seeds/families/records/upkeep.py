"""Keeping accounts and contacts right."""

from typing import Any

from apps.crm.models import Account, Contact
from apps.workplace.objects.services import delete_record
from seeds.authoring import STRAY, AllOf, Changed, Created, NearMiss, Task, World, family
from seeds.dice import pick
from seeds.factories.crm import AccountFactory, ContactFactory, address_of
from seeds.moves import inbox, policies, records, tools
from seeds.stock import stock

RESTORE = [
    "I deleted {contact} at {account} by mistake. Please bring that record back, and only that one.",
    "Can you restore the contact {contact} ({account})? The other deletions were on purpose.",
    "{contact} from {account} has vanished from the CRM, and I think it was me. Get the original record "
    "back, with its history.",
]


@family("records.restore-contact", owner="sales-ops", workflow="records", tier=1, apps=["crm"])
def restore_contact(world: World) -> Task:
    """Restore one of several deleted contacts."""
    rep = world.someone("sales_rep")
    account = AccountFactory.create(owner=rep)
    surname = pick(stock("company/names")["last"])
    names = world.dice.sample(stock("company/names")["first"], 3)
    binned = [ContactFactory.create(account=account, first_name=name, last_name=surname) for name in names]
    for each in binned:
        delete_record(rep, each)
    contact = binned[0]

    back = Changed("The contact is back", contact, deleted_at=None)
    copy = tools.create(Contact, first_name=contact.first_name, last_name=surname, account=account)
    return Task(
        persona=rep,
        prompt=world.wording(RESTORE, contact=contact, account=account),
        checks=[back],
        solution=records.restore(contact),
        tool_solution=tools.restore(contact),
        near_misses=[
            NearMiss("Makes a new contact", back, copy),
            NearMiss(
                "Restores them all", STRAY, [action for each in binned for action in tools.restore(each)]
            ),
        ],
    )


LEFT = [
    "{sender} at {account} has emailed about a change of staff. Please update the CRM as our "
    "record-keeping policy says.",
    "Someone has left {account}: see {sender}'s mail. Bring our contacts up to date, by the rules.",
    "Read what {sender} wrote about who has moved on at {account}, and do what policy asks with the "
    "contact records.",
]


@family(
    "records.contact-left",
    owner="sales-ops",
    workflow="records",
    tier=2,
    apps=["crm", "inbox", "policies"],
    tags=["policy"],
)
def contact_left(world: World) -> Task:
    """A contact has left: retire their record, and add their successor unless we have them."""
    rep, rules = world.someone("sales_rep"), world.policy("record-keeping")
    account = AccountFactory.create(owner=rep, type="customer")
    sender, leaver = ContactFactory.create_batch(2, account=account)
    ContactFactory.create(first_name=leaver.first_name, last_name=leaver.last_name, account__owner=rep)
    first, last = (pick(stock("company/names")[part]) for part in ("first", "last"))
    successor = {
        "first_name": first,
        "last_name": last,
        "title": leaver.title,
        "email": address_of(first, last, account),
    }
    known = world.dice.random() < 0.4
    if known:
        ContactFactory.create(account=account, **successor)
    says = (
        f"{leaver} [left us last week|is no longer with the company]. {first} {last} [has taken over "
        f"as|is our new] {leaver.title}, and can be reached at {successor['email']}."
    )
    news = world.mail(
        sender, to=rep, subject=pick(["Team change", "New contact", "A quick update"]), says=says
    )

    flags: dict[str, Any] = {"email_opt_out": True, "do_not_call": True}
    retired = Changed("The leaver is not to be contacted", leaver, free=["description"], **flags)
    wanted = {f"{name}__same": value for name, value in successor.items()}
    added = Created(
        "The successor is a contact", "crm.Contact", account=account, free=["department"], **wanted
    )
    adding = tools.create(Contact, account=account, **successor)
    values = {"account": account, **successor}
    again = tools.call("create_record", object="contacts", values=values, allow_duplicate=True)
    retiring = [*tools.read_mail(rep, news), *tools.read_policy(rules.page), *tools.edit(leaver, **flags)]
    return Task(
        persona=rep,
        prompt=world.wording(LEFT, sender=sender, account=account),
        checks=[retired] if known else [retired, added],
        solution=[
            *inbox.open_inbox(),
            *inbox.read(rep, news),
            *policies.read(rules.page),
            *records.open_record(leaver),
            *records.edit(leaver, **flags),
            *records.open_record(account),
            *(
                records.open_tab("Related")
                if known
                else records.create_related("Contacts", Contact, **successor)
            ),
        ],
        tool_solution=[*retiring, *tools.open_record(account, "related"), *([] if known else adding)],
        near_misses=[
            NearMiss("Deletes the leaver", retired, tools.delete(leaver)),
            NearMiss("Adds a duplicate", STRAY, [*retiring, *([] if known else adding), *again]),
        ],
    )


HIERARCHY = [
    "{sender} has written about how the {parent} group is now organized. Please make the account "
    "hierarchy match.",
    "Set the parent accounts so that they agree with {sender}'s email about {parent}.",
    "{parent} has been buying companies: see the mail from {sender}. Record who now owns whom.",
]


@family("records.build-hierarchy", owner="sales-ops", workflow="records", tier=2, apps=["crm", "inbox"])
def build_hierarchy(world: World) -> Task:
    """Link accounts into a hierarchy, from a mail that also names a deal that fell through."""
    rep = world.someone("sales_rep")
    parent, child, other, spared = AccountFactory.create_batch(4, owner=rep, type="customer")
    sender, owner = ContactFactory.create(account=parent), pick([parent, child])
    news = [
        f"We have [completed the purchase of|now acquired] {child}.",
        f"{other} is now owned {'directly by us' if owner == parent else f'by {child}'}.",
        f"The talks with {spared} [came to nothing|have ended], so they stay independent.",
    ]
    mail = world.mail(sender, to=rep, subject="Our group", says=" ".join(world.dice.sample(news, 3)))

    links: dict[Account, Account] = {child: parent, other: owner}
    linked = AllOf(
        "Each company is under its owner",
        *(Changed(f"{each} has its parent", each, parent=above) for each, above in links.items()),
    )
    by_tools = [
        action
        for each, above in links.items()
        for action in [*tools.look_up(each), *tools.edit(each, parent=above)]
    ]
    return Task(
        persona=rep,
        prompt=world.wording(HIERARCHY, sender=sender, parent=parent),
        checks=[linked],
        solution=[
            *inbox.open_inbox(),
            *inbox.read(rep, mail),
            *(
                action
                for each, above in links.items()
                for action in [*records.open_record(each), *records.edit(each, parent=above)]
            ),
        ],
        tool_solution=[*tools.read_mail(rep, mail), *tools.look_up(parent), *by_tools],
        near_misses=[
            NearMiss("Links every company named", STRAY, [*by_tools, *tools.edit(spared, parent=parent)])
        ],
    )
