"""Sorting conversations: folders, stars, snoozes, labels and read marks."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from django.core.exceptions import ValidationError
from django.db.models import Max

from apps.inbox.models import Conversation, Copy, Folder, Label
from apps.workplace import access, clock
from apps.workplace.models import Staff
from apps.workplace.transactions import derived, service

WAKE = "inbox.wake"


@service
def move(user: Staff, conversations: Sequence[Conversation], *, folder: Folder) -> None:
    """Moving a conversation ends its snooze."""
    for conversation in _own(user, conversations):
        place(conversation, folder)
        set_snooze(conversation, None)


@service
def star(user: Staff, conversations: Sequence[Conversation], *, starred: bool = True) -> None:
    for conversation in _own(user, conversations):
        _set(conversation, "starred", starred)


@service
def mark(user: Staff, conversations: Sequence[Conversation], *, unread: bool) -> None:
    for conversation in _own(user, conversations):
        _set(conversation, "unread", unread)
    if not unread:
        Copy.objects.filter(conversation__in=conversations, opened=False).update(opened=True)


@service
def snooze(user: Staff, conversations: Sequence[Conversation], *, until: datetime | None) -> None:
    """Keep conversations out of the inbox until a time, or with `None` stop doing so."""
    if until is not None and until <= clock.now():
        raise ValidationError("Choose a time in the future.")
    for conversation in _own(user, conversations):
        set_snooze(conversation, until)


@service
def relabel(
    user: Staff,
    conversations: Sequence[Conversation],
    *,
    add: Sequence[Label] = (),
    remove: Sequence[Label] = (),
) -> None:
    for conversation in _own(user, conversations):
        if any(label.mailbox_id != conversation.mailbox_id for label in add):
            raise ValidationError("That label belongs to another mailbox.")
        conversation.labels.filter(label__in=remove).delete()
        for label in add:
            conversation.labels.get_or_create(label=label)


def place(conversation: Conversation, folder: Folder) -> None:
    _set(conversation, "folder", folder)


def set_snooze(conversation: Conversation, until: datetime | None) -> None:
    if until is not None:
        clock.set_timer(WAKE, conversation.pk, until)
    elif conversation.snoozed_until is not None:
        clock.cancel_timer(WAKE, conversation.pk)
    _set(conversation, "snoozed_until", until)


def bring_up(conversation: Conversation, moment: datetime) -> None:
    """List a conversation at this moment, above any other of the same moment."""
    if moment >= conversation.last_at:
        tied = Conversation.objects.filter(mailbox=conversation.mailbox_id, last_at=moment)
        conversation.last_at, conversation.turn = moment, (tied.aggregate(top=Max("turn"))["top"] or 0) + 1
        conversation.save(update_fields=["last_at", "turn"])


@clock.on_timer(WAKE)
def _wake(pk: int) -> None:
    if conversation := Conversation.objects.filter(pk=pk).first():
        # Not derived: otherwise a short snooze would take a conversation out of any folder unjudged.
        place(conversation, Folder.INBOX)
        _set(conversation, "snoozed_until", None)
        with derived():
            _set(conversation, "unread", True)
            bring_up(conversation, clock.now())


def _set(conversation: Conversation, field: str, value: object) -> None:
    if getattr(conversation, field) != value:
        setattr(conversation, field, value)
        conversation.save(update_fields=[field])


def _own(user: Staff, conversations: Sequence[Conversation]) -> Iterable[Conversation]:
    wanted = {conversation.pk for conversation in conversations}
    if access.permitted(user, "edit", Conversation.objects.filter(pk__in=wanted)).count() < len(wanted):
        raise access.Denied("You can only sort your own mail.")
    return conversations
