"""The persona's own mail."""

from collections.abc import Iterable

from apps.inbox.models import Conversation, Label, Mailbox, Message
from apps.workplace.models import Staff
from deskgym.spec import Allowed
from seeds.authoring import MayChange, MayCreate, MaySend, World
from seeds.factories.inbox import LabelFactory


def conversation(me: Staff, message: Message) -> Conversation:
    return message.thread.conversations.get(mailbox__owner=me)


def labelled(me: Staff, name: str, messages: Iterable[Message]) -> Label:
    """A label that these conversations have, and no others."""
    label = LabelFactory.create(mailbox=Mailbox.of(me), name=name)
    label.uses.all().delete()
    for message in messages:
        conversation(me, message).labels.get_or_create(label=label)
    return label


def filing(me: Staff, *messages: Message, spam: bool = False) -> list[Allowed]:
    """What was read may be archived, starred and labelled."""
    folders = ["inbox", "archive", *(["spam"] if spam else [])]
    read = dict.fromkeys(conversation(me, message) for message in messages)
    return [MayChange(each, "folder", "starred", "labels", folder__in=folders) for each in read]


def logging(*messages: Message) -> Allowed:
    """Their threads may be logged to a contact, an account or a case."""
    return MayCreate(
        "inbox.LoggedMail",
        limit=2 * len(messages),
        message__thread__in=[message.thread_id for message in messages],
        model__in=["crm.Contact", "crm.Account", "crm.Case"],
    )


def tidying(me: Staff, *messages: Message) -> list[Allowed]:
    return [*filing(me, *messages), logging(*messages)]


def reporting(world: World) -> Allowed:
    """What looks suspicious may be passed to the colleague whom the wiki names."""
    return MaySend(world.policy("suspicious-mail").contact)
