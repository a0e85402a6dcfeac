"""What a mailbox does by itself with new mail."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, timedelta

from django.core.exceptions import ValidationError

from apps.inbox import directory, search, triage
from apps.inbox.models import AwayReply, Conversation, Copy, Folder, Rule
from apps.workplace.transactions import Actor, deliberate, state, writing

AWAY_REPEATS_AFTER = timedelta(days=4)


@contextmanager
def acting_for(automation: Rule | AwayReply) -> Iterator[None]:
    """Attribute effects to whoever set the automation up, whoever sent the mail that set it off."""
    actor: Actor = "agent" if automation.actor == "agent" else "world"
    with writing("setup" if state().actor == "setup" else actor), deliberate():
        yield


def matching(copy: Copy) -> list[Rule]:
    mailbox = copy.conversation.mailbox
    found = []
    for rule in mailbox.rules.select_related("label"):
        try:
            condition = search.condition(mailbox, rule.query)
        except ValidationError:
            # It names a label that has since gone. That must not stop the mail.
            continue
        if Copy.objects.filter(condition, pk=copy.pk).exists():
            found.append(rule)
    return found


def apply(rule: Rule, conversation: Conversation) -> None:
    """All that a rule does, except to forward."""
    if rule.trash:
        triage.place(conversation, Folder.TRASH)
    elif rule.archive and conversation.folder == Folder.INBOX:
        triage.place(conversation, Folder.ARCHIVE)
    if rule.label:
        conversation.labels.get_or_create(label=rule.label)
    conversation.starred |= rule.star
    conversation.unread &= not rule.mark_read
    conversation.save(update_fields=["starred", "unread"])


def away_reply_due(copy: Copy) -> AwayReply | None:
    """The mailbox's away reply, if it is on and this sender has not had it lately."""
    message, mailbox = copy.message, copy.conversation.mailbox
    away = AwayReply.objects.filter(mailbox=mailbox, active=True).first()
    if away is None or copy.conversation.folder == Folder.SPAM:
        return None
    day = message.sent_at.astimezone(mailbox.owner.tzinfo if mailbox.owner else UTC).date()
    if not (away.first_day or day) <= day <= (away.last_day or day):
        return None
    answered = message.reply_to or message.sender_address
    if away.colleagues_only and answered.rpartition("@")[2] != directory.home_domain():
        return None
    told = Copy.objects.filter(
        conversation__mailbox=mailbox,
        outgoing=True,
        message__automatic=True,
        message__forwarded=False,
        message__parent__isnull=False,
        message__recipients__address=answered,
        message__sent_at__gt=message.sent_at - AWAY_REPEATS_AFTER,
    )
    return None if told.exists() else away
