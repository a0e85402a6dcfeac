"""Cases and their notes. For a case that came by mail, plant a message to the support mailbox."""

from datetime import datetime, timedelta
from typing import Any

from factory import LazyAttribute, LazyFunction, SelfAttribute, SubFactory
from factory.django import DjangoModelFactory

from apps.crm.cases import TAG, draw_number, next_position, support_mailbox
from apps.crm.models import Case, CaseNote
from apps.crm.targets import Targets
from apps.inbox.models import Message
from apps.workplace import clock
from apps.workplace.rights import Role
from seeds.dice import dice, pick, weighted
from seeds.factories.business import with_own
from seeds.factories.crm import ContactFactory
from seeds.factories.inbox import MessageFactory, worded
from seeds.factories.leads import QueuedFactory, talk
from seeds.factories.memory import remembered
from seeds.stock import stock

STORY_SHARES = {"urgent": 1, "high": 2, "normal": 4, "low": 4}


targets = remembered(lambda: Targets())


def a_story(*, invoiced: bool = False) -> dict[str, str]:
    """Only a customer who has been `invoiced` can ask about an invoice."""
    every: list[dict[str, str]] = with_own("company/cases", "stories")
    stories = [each for each in every if invoiced or "{invoice}" not in each["report"]]
    return dice().choices(stories, [STORY_SHARES[each["priority"]] for each in stories])[0]


def _values(case: Any) -> dict[str, object]:
    city = {"city": case.account.billing_city} if case.account and case.account.billing_city else {}
    return {**talk(case), **city, "first": case.contact.first_name if case.contact else "The caller"}


def _if_closed(key: str) -> Any:
    return LazyAttribute(lambda case: case.story[key] if case.status == Case.Status.CLOSED else "")


def _soon_after(note: Any) -> datetime:
    opened: datetime = note.case.created_at
    return min(opened + timedelta(minutes=dice().randint(3, 50)), clock.now())


class CaseFactory(QueuedFactory):
    class Meta:
        model = Case

    class Params:
        role = Role.SUPPORT_AGENT
        story = LazyFunction(a_story)
        values = LazyAttribute(_values)
        due = LazyAttribute(lambda case: targets().due(case.priority, case.created_at))

    number = LazyFunction(draw_number)
    contact = SubFactory(ContactFactory)
    account = LazyAttribute(lambda case: case.contact.account if case.contact else None)
    subject = LazyAttribute(lambda case: worded(case.story["subject"], case.values))
    description = LazyAttribute(lambda case: worded(case.story["report"], case.values))
    type = LazyAttribute(lambda case: case.story["type"])
    priority = LazyAttribute(lambda case: case.story["priority"])
    origin = LazyFunction(lambda: weighted({"phone": 3, "web": 2}))
    resolution = _if_closed("resolution")
    resolution_notes = _if_closed("outcome")
    closed_at = LazyAttribute(lambda case: case.modified_at if case.status == Case.Status.CLOSED else None)
    reply_due = LazyAttribute(lambda case: case.due[0])
    resolution_due = LazyAttribute(lambda case: case.due[1])


class CaseNoteFactory(DjangoModelFactory[CaseNote]):
    class Meta:
        model = CaseNote

    author = SelfAttribute("case.owner")
    body = LazyAttribute(lambda note: worded(pick(stock("company/cases")["asides"]), _values(note.case)))
    at = LazyAttribute(_soon_after)
    position = LazyAttribute(lambda note: next_position(note.case))


def customer_writes(case: Case, says: str, **given: Any) -> Message:
    """Plant the contact's mail on a case. As in life, it wakes one that is waiting or closed."""
    subject = f"{case.subject} {TAG.format(case.number)}"
    at = given.pop("at", None) or case.modified_at + (clock.now() - case.modified_at) / 2
    mailbox = support_mailbox()
    assert mailbox, "The company has no support mailbox."
    mail = {
        "sender": case.contact,
        "to": mailbox.identity,
        "greeted": "Support",
        "subject": subject,
        "at": at.replace(microsecond=0),
    }
    return MessageFactory.create(says=says, **mail | given)
