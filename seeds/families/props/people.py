"""Customers and colleagues who can be told apart."""

from datetime import time
from typing import Any
from zoneinfo import ZoneInfo

from apps.crm.models import Account, Contact
from apps.workplace import clock
from apps.workplace.models import Staff
from seeds.dice import pick
from seeds.factories.crm import AccountFactory, ContactFactory
from seeds.factories.workplace import StaffFactory
from seeds.families.staging import shuffled

ZONES = ("America/New_York", "America/Chicago", "America/Denver", "America/Los_Angeles")


def client(owner: Staff | None = None, **values: Any) -> Account:
    account: Account = AccountFactory.create(
        **{"type": "customer", **({"owner": owner} if owner else {}), **values}
    )
    return account


def lookalike(account: Account) -> Account:
    """An unrelated customer whose name starts the same."""
    brand = account.name.split()[0]
    names = [f"{brand} {word}" for word in ("Partners", "Holdings", "Services", "International")]
    return client(account.owner, name=pick([name for name in names if name != account.name]))


def person(account: Account, **values: Any) -> Contact:
    """Nobody else has their name, and nobody at their account has a part of it."""
    while True:
        contact: Contact = ContactFactory.build(account=account, **values)
        first, last = {"first_name": contact.first_name}, {"last_name": contact.last_name}
        clashes = [
            Contact.objects.filter(**first, **last),
            Staff.objects.filter(name=contact.name),
            account.contacts.filter(**first),
            account.contacts.filter(**last),
        ]
        if not any(each.exists() for each in clashes):
            contact.save()
            return contact


def teammates(me: Staff, at_least: int) -> list[Staff]:
    """All who share a manager with me, in no order."""
    found = list(Staff.objects.filter(manager=me.manager, active=True).exclude(pk=me.pk))
    job = {"role": me.role, "manager": me.manager, "department": me.department}
    return shuffled([*found, *StaffFactory.create_batch(max(at_least - len(found), 0), **job)])


def share_hours(me: Staff, *others: Staff) -> None:
    """All work from nine to five, in my zone."""
    for each in (me, *others):
        each.zone, each.day_starts, each.day_ends = me.zone, time(9), time(17)
        each.save()


def nearby_zone(me: Staff) -> str:
    """Another than mine, and one of the two closest to it."""
    now = clock.now().replace(tzinfo=None)
    gaps = {zone: abs(now.replace(tzinfo=ZoneInfo(zone)) - now.replace(tzinfo=me.tzinfo)) for zone in ZONES}
    return pick(sorted((zone for zone in gaps if gaps[zone]), key=gaps.__getitem__)[:2])


def named(someone: Staff | Contact) -> tuple[str, ...]:
    """The ways in which a text can name them."""
    return someone.name, someone.first_name, someone.email
