"""Who is behind an address."""

import re
from collections.abc import Collection, Iterable

from django.db.models import Q
from django.db.models.functions import Lower

from apps.inbox import extensions
from apps.inbox.addresses import Address
from apps.inbox.extensions import Person
from apps.inbox.models import Mailbox, Message
from apps.workplace import access, fulltext
from apps.workplace.models import Organization, Staff

MAX_SUGGESTIONS = 8


def home_domain() -> str:
    return Organization.objects.get().domain.lower()


def people(addresses: Collection[str]) -> dict[str, Person]:
    """Those of the addresses that are a colleague's, a team's, or in another app's directory."""
    if not addresses:
        return {}
    found = [person for directory in extensions.directories for person in directory(addresses)]
    found += map(_colleague, _active_staff(addresses))
    found += map(_team, Mailbox.objects.filter(team_address__in=addresses, owner=None))
    return {person.address: person for person in found}


def mailboxes(addresses: Collection[str]) -> dict[str, Mailbox]:
    found = [Mailbox.of(user) for user in _active_staff(addresses)]
    found += Mailbox.objects.filter(team_address__in=addresses, owner=None)
    return {mailbox.identity.address: mailbox for mailbox in found}


def undeliverable(addresses: Collection[Address]) -> list[Address]:
    """The addresses that belong to nobody."""
    known, home = people([each.address for each in addresses]), home_domain()
    return [
        each
        for each in addresses
        if each.address not in known and (each.domain == home or not _vouched_for(each.address))
    ]


def suggest(user: Staff, text: str) -> list[Person]:
    """Colleagues, teams, other apps' people and past correspondents that match what was typed."""
    if not text.strip():
        return []
    staff = Staff.objects.filter(
        fulltext.matching(Staff, text, field="name") | Q(email__istartswith=text), active=True
    )
    teams = Mailbox.objects.filter(Q(team_name__icontains=text) | Q(team_address__istartswith=text))
    found = [*map(_colleague, staff[:MAX_SUGGESTIONS]), *map(_team, teams)]
    found += [person for suggester in extensions.suggesters for person in suggester(user, text)]
    senders = access.visible(user, Message).filter(
        fulltext.matching(Message, text, field="sender_name") | Q(sender_address__istartswith=text),
        author=None,
        automatic=False,
    )
    pairs = senders.values_list("sender_address", "sender_name").order_by("sender_name", "sender_address")
    found += [Person(address, name) for address, name in pairs.distinct()[:MAX_SUGGESTIONS]]
    unique: dict[str, Person] = {}
    for person in found:
        unique.setdefault(person.address, person)
    return list(unique.values())[:MAX_SUGGESTIONS]


def _vouched_for(address: str) -> bool:
    """Whether mail from outside came from this address, or named it."""
    incoming = Message.objects.filter(author=None, automatic=False)
    if incoming.filter(Q(sender_address=address) | Q(reply_to=address) | Q(recipients__address=address)):
        return True
    whole = re.compile(rf"(?<![\w.+-]){re.escape(address)}(?![\w-]|\.\w)", re.IGNORECASE)
    naming = incoming.filter(fulltext.matching(Message, address, field="body_text", phrase=True))
    return any(whole.search(text) for text in naming.values_list("body_text", flat=True))


def _active_staff(addresses: Collection[str]) -> Iterable[Staff]:
    return Staff.objects.alias(address=Lower("email")).filter(address__in=addresses, active=True)


def _colleague(user: Staff) -> Person:
    return Person(user.email.lower(), user.name, user.title, {"title": user.title})


def _team(mailbox: Mailbox) -> Person:
    return Person(mailbox.team_address, mailbox.team_name, "Shared mailbox")
