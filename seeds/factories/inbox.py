"""Mail, and the wording of it. Tasks that plant mail use the same voices as the company's own."""

import re
from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import Any

import factory
from factory.django import DjangoModelFactory

from apps.crm.models import Contact
from apps.inbox.addresses import Address
from apps.inbox.delivery import deliver
from apps.inbox.models import Label, Mailbox, Message
from apps.inbox.parts import File, listed
from apps.workplace import clock
from apps.workplace.models import Staff
from seeds.dice import chance, dice, digits, office_moment, pick
from seeds.factories.business import business
from seeds.factories.memory import organization
from seeds.stock import stock

_CHOICE = re.compile(r"\[([^\[\]]*\|[^\[\]]*)\]")
_WEEK = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday")


def voices() -> Any:
    return stock("mail/voices")


def worded(text: str, values: Mapping[str, object]) -> str:
    """Pick one wording of each `[a|b]`, and fill in each `{name}`."""
    return _CHOICE.sub(lambda choice: pick(choice[1].split("|")), text).format_map(values)


def framed(text: str, *, to: str, me: str) -> str:
    """Between a greeting and a closing, from one first name to another."""
    greeting, closing = pick(voices()["greetings"]), pick(voices()["closings"])
    return f"{greeting.format(to=to)}\n\n{text}\n\n{closing.format(me=me)}"


def small_talk(moment: datetime) -> dict[str, object]:
    """The incidental facts of a thread that starts at this moment."""
    count, ahead = dice().randint(12, 90), min(moment.weekday(), 4) + dice().randint(2, 3)
    return {
        **{name: pick(options) for name, options in (voices()["values"] | business()["values"]).items()},
        "day": _WEEK[ahead % 5],
        "later_day": _WEEK[(ahead + 1) % 5],
        "month": f"{moment + timedelta(days=dice().randint(32, 75)):%B}",
        "few": dice().randint(2, 4),
        "weeks": dice().randint(5, 10),
        "count": count,
        "more": count + dice().randint(6, 30),
        "po": digits("PO-4#####"),
        "invoice": digits("INV-0####"),
    }


def stock_file(key: str, values: Mapping[str, object]) -> File:
    entry = stock("mail/attachments")[key]
    return File(worded(entry["name"], values), worded(entry["text"], values).encode())


def address_of(person: Any) -> Any:
    """A contact as an address. Whatever else mail can be addressed to is left as it is."""
    if isinstance(person, list | tuple):
        return [address_of(each) for each in person]
    return Address(person.email, person.name) if isinstance(person, Contact) else person


def contact_signature(contact: Contact) -> str:
    """Some people have one and some don't, but each is consistent."""
    if contact.pk % 3 == 0 or contact.account is None:
        return ""
    return f"{contact.name}\n{contact.title} | {contact.account.name}\n{contact.phone}".strip()


def _signature(mail: Any) -> str:
    if isinstance(mail.sender, Contact):
        return contact_signature(mail.sender)
    return Mailbox.of(mail.sender).signature if isinstance(mail.sender, Staff) else ""


def _first_name(person: Any) -> str:
    if isinstance(person, Mailbox) and person.team:
        return person.team.title()
    party = person.identity if isinstance(person, Mailbox) else address_of(person)
    return listed(party)[0].name.partition(" ")[0]


def _text(mail: Any) -> str:
    # Deep in a thread, people often drop the greeting and the closing.
    if mail.parent and mail.parent.parent_id and chance(0.4):
        return str(mail.says)
    return framed(mail.says, to=mail.greeted, me=_first_name(mail.sender)).strip()


def _moment(mail: Any) -> datetime:
    if mail.parent is None:
        return office_moment(organization().zone, newest=1, oldest=4)
    room: timedelta = min(clock.now() - mail.parent.sent_at, timedelta(hours=5))
    later: datetime = mail.parent.sent_at + room * dice().uniform(0.2, 0.9)
    return later.replace(microsecond=0)


class MessageFactory(DjangoModelFactory[Message]):
    """A delivered message. It takes what `deliver` does, contacts as people, and `says` for `text`."""

    class Meta:
        model = Message

    class Params:
        says = "Could you give me a call when you have a moment?"
        greeted = factory.LazyAttribute(lambda mail: _first_name(mail.to) or "all")

    parent = None
    text = factory.LazyAttribute(_text)
    signature = factory.LazyAttribute(_signature)
    at = factory.LazyAttribute(_moment)

    @classmethod
    def _create(cls, model_class: type[Message], *args: Any, **given: Any) -> Message:
        for name in given.keys() & {"sender", "to", "cc", "bcc"}:
            given[name] = address_of(given[name])
        return deliver(**given)


class LabelFactory(DjangoModelFactory[Label]):
    class Meta:
        model = Label
        django_get_or_create = ("mailbox", "parent", "name")

    parent = None
    colour = factory.LazyFunction(lambda: pick(list(voices()["labels"].values())))
