"""Putting messages into mailboxes, and what follows from that: bounces, rules and away replies."""

from collections.abc import Sequence
from datetime import datetime
from zoneinfo import ZoneInfo

from django.db.models import Max

from apps.inbox import directory, extensions, markup, parts, quoting, rules, triage
from apps.inbox.addresses import Address
from apps.inbox.models import Conversation, Copy, Folder, Mailbox, Message, Thread
from apps.inbox.parts import Attachable, Parties, Party
from apps.workplace import clock
from apps.workplace.models import Organization, Staff
from apps.workplace.transactions import derived, service


@service
def deliver(
    *,
    sender: Party | Mailbox,
    to: Parties,
    cc: Parties = (),
    bcc: Parties = (),
    subject: str | None = None,
    text: str = "",
    signature: str = "",
    files: Sequence[Attachable] = (),
    parent: Message | None = None,
    forwarded: bool = False,
    reply_to: str = "",
    at: datetime | None = None,
    automatic: bool = False,
) -> Message:
    """Mail that no signed-in user wrote: from outside, from the past, or from a machine. It checks no right.

    A `Staff` or `Mailbox` sender keeps a copy in Sent. A mere address does not, even a colleague's.
    """
    outbox = Mailbox.of(sender) if isinstance(sender, Staff) else sender
    origin = outbox.identity if isinstance(outbox, Mailbox) else parts.listed(outbox)[0]
    home = outbox if isinstance(outbox, Mailbox) else None
    if subject is None:
        subject = quoting.subject_after(parent, forwarded=forwarded) if parent else ""
    html = markup.from_text(text)
    message = Message.objects.create(
        thread=parent.thread if parent else Thread.objects.create(subject=subject),
        state=Message.State.DRAFT,
        author=home.owner if home else None,
        sent_as=home if home and not home.owner else None,
        sender_address=origin.address,
        sender_name=origin.name,
        reply_to=reply_to.lower(),
        subject=subject,
        body_html=html,
        body_text=markup.to_text(html),
        signature=signature,
        quoted_html=quoting.quote(parent, _zone(parent), forwarded=forwarded) if parent else "",
        parent=parent,
        forwarded=forwarded,
        automatic=automatic,
    )
    parts.set_recipients(message, {"to": parts.listed(to), "cc": parts.listed(cc), "bcc": parts.listed(bcc)})
    parts.set_attachments(message, files)
    dispatch(message, home, at=at)
    return message


def dispatch(message: Message, outbox: Mailbox | None, *, at: datetime | None = None) -> None:
    """Mark a finished message as sent, and hand it to each recipient's mailbox."""
    last = message.thread.messages.aggregate(last=Max("position"))["last"]
    message.state, message.sent_at, message.position = Message.State.SENT, at or clock.now(), last + 1
    message.save(update_fields=["state", "sent_at", "position"])
    everyone = message.addressed("to", "cc", "bcc")
    with derived():
        if outbox:
            keep_copy(message, outbox)
        inboxes = directory.mailboxes([each.address for each in everyone])
        arrived = [_receive(message, mailbox) for mailbox in inboxes.values()]
        elsewhere = [each for each in everyone if each.address not in inboxes]
        if outbox and elsewhere and not message.automatic:
            _bounce(message, outbox, directory.undeliverable(elsewhere))
    for copy in arrived:
        _automate(copy)
    for listener in extensions.listeners:
        listener(message)


def keep_copy(message: Message, outbox: Mailbox) -> Copy:
    """File a message, sent or not, in the mailbox that it is written from."""
    with derived():
        conversation, _ = outbox.conversations.get_or_create(
            thread=message.thread, defaults={"folder": Folder.ARCHIVE, "last_at": message.sent_at}
        )
        if message.state == Message.State.SENT or not conversation.copies.exclude(message=message).exists():
            triage.bring_up(conversation, message.sent_at)
        copy, _ = conversation.copies.get_or_create(
            message=message, defaults={"outgoing": True, "opened": True}
        )
        return copy


def _receive(message: Message, mailbox: Mailbox) -> Copy:
    conversation: Conversation
    conversation, _ = mailbox.conversations.get_or_create(
        thread=message.thread, defaults={"last_at": message.sent_at}
    )
    if conversation.folder != Folder.SPAM:
        triage.place(conversation, Folder.INBOX)
        triage.set_snooze(conversation, None)
    conversation.unread = True
    conversation.save(update_fields=["unread"])
    triage.bring_up(conversation, message.sent_at)
    return conversation.copies.get_or_create(message=message)[0]


def _bounce(message: Message, outbox: Mailbox, unknown: Sequence[Address]) -> None:
    if unknown:
        deliver(
            sender=Address(f"mailer-daemon@{directory.home_domain()}", "Mail Delivery"),
            to=outbox.identity,
            subject=f"Undeliverable: {message.subject}"[:255],
            text="Address not found. Your message wasn't delivered to:\n\n"
            + "\n".join(f"- {each.address}" for each in unknown)
            + "\n\nCheck the spelling and send it again. Any other recipients did get it.",
            parent=message,
            at=message.sent_at,
            automatic=True,
        )


def _automate(copy: Copy) -> None:
    message, mailbox = copy.message, copy.conversation.mailbox
    # No machine answers or forwards a machine's mail, so that two of them can't feed each other.
    answerable = not message.automatic and not copy.outgoing
    for rule in rules.matching(copy):
        with rules.acting_for(rule):
            rules.apply(rule, copy.conversation)
            if rule.forward_to and answerable:
                deliver(
                    sender=mailbox,
                    to=rule.forward_to,
                    files=list(message.attachments.all()),
                    parent=message,
                    forwarded=True,
                    at=message.sent_at,
                    automatic=True,
                )
    if answerable and (away := rules.away_reply_due(copy)):
        with rules.acting_for(away):
            deliver(
                sender=mailbox,
                to=message.reply_to or message.sender,
                subject=away.subject or f"Away: {message.subject}"[:255],
                text=away.text,
                parent=message,
                at=message.sent_at,
                automatic=True,
            )


def _zone(parent: Message) -> ZoneInfo:
    return parent.author.tzinfo if parent.author else ZoneInfo(Organization.objects.get().zone)
