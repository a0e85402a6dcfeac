"""Writing mail as a signed-in user: drafts, sending now, and sending later."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from django.core.exceptions import ValidationError

from apps.inbox import delivery, markup, parts, quoting
from apps.inbox.addresses import Address
from apps.inbox.models import Attachment, Copy, Mailbox, Message, Thread
from apps.inbox.parts import Attachable, Parties
from apps.workplace import access, clock
from apps.workplace.models import Staff
from apps.workplace.transactions import derived, service

MAX_SUBJECT = 255
MAX_BODY = 100_000
SEND = "inbox.send"


@dataclass(frozen=True, kw_only=True)
class Letter:
    """What someone has written. Give `text` or `html`."""

    to: Parties = ()
    cc: Parties = ()
    bcc: Parties = ()
    subject: str | None = None
    """With none, a reply or forward takes its parent's."""
    text: str = ""
    html: str = ""
    files: Sequence[Attachable] = ()
    parent: Message | None = None
    forwarded: bool = False
    mailbox: Mailbox | None = None
    """A team's mailbox to write from, in place of the user's own."""
    signed: bool = True
    quoted: bool = True


@service
def send(user: Staff, letter: Letter, *, draft: Message | None = None, at: datetime | None = None) -> Message:
    """Send a letter, now or `at` a later time, in place of the draft that it may have been."""
    message = save_draft(user, letter, draft=draft)
    _check_sendable(message)
    if at is None:
        delivery.dispatch(message, letter.mailbox or Mailbox.of(user))
        return message
    if at <= clock.now():
        raise ValidationError("Choose a time in the future.")
    message.state, message.scheduled_for = Message.State.SCHEDULED, at
    message.save(update_fields=["state", "scheduled_for"])
    clock.set_timer(SEND, message.pk, at)
    return message


@service
def save_draft(user: Staff, letter: Letter, *, draft: Message | None = None) -> Message:
    """A draft may hold bad addresses, or none. It stays in the thread that it began in."""
    mailbox, parent = letter.mailbox or Mailbox.of(user), letter.parent
    _check_sources(user, mailbox, letter)
    subject, html = _subject(letter), _body(letter)
    if draft is None:
        with derived():
            message = Message(thread=parent.thread if parent else Thread.objects.create(subject=subject))
    else:
        message = _fetch(user, draft, Message.State.DRAFT)
        if message.parent != parent:
            raise ValidationError("A draft can't be moved to another conversation.")
    message.state, message.author, message.sent_at = Message.State.DRAFT, user, clock.now()
    message.sent_as = None if mailbox.owner_id else mailbox
    message.sender_address, message.sender_name = mailbox.identity.address, mailbox.identity.name
    message.subject, message.body_html, message.body_text = subject, html, markup.to_text(html)
    message.signature = mailbox.signature if letter.signed else ""
    message.parent, message.forwarded = parent, bool(parent) and letter.forwarded
    message.quoted_html = ""
    if parent and (letter.quoted or letter.forwarded):
        message.quoted_html = quoting.quote(parent, user.tzinfo, forwarded=letter.forwarded)
    message.save()
    # A typed name is dropped for the directory's, so that it can't carry words past the body.
    given = {"to": letter.to, "cc": letter.cc, "bcc": letter.bcc}
    names = {each.address: each for each in [parent.sender, *parent.addressed("to", "cc")]} if parent else {}
    parts.set_recipients(
        message,
        {
            kind: [names.get(each.address, Address(each.address)) for each in parts.listed(parties)]
            for kind, parties in given.items()
        },
    )
    parts.set_attachments(message, letter.files)
    with derived():
        _withdraw(message.copies.exclude(conversation__mailbox=mailbox).first())
        delivery.keep_copy(message, mailbox)
        if parent is None:
            Thread.objects.filter(pk=message.thread_id).exclude(subject=subject).update(subject=subject)
    return message


@service
def discard(user: Staff, draft: Message) -> None:
    message = _fetch(user, draft, Message.State.DRAFT)
    with derived():
        _withdraw(message.copies.first())
    message.delete()


@service
def unschedule(user: Staff, scheduled: Message) -> Message:
    """Turn a message that is waiting to go back into a draft."""
    message = _fetch(user, scheduled, Message.State.SCHEDULED)
    message.state, message.scheduled_for = Message.State.DRAFT, None
    message.save(update_fields=["state", "scheduled_for"])
    clock.cancel_timer(SEND, message.pk)
    return message


@clock.on_timer(SEND)
def _send_scheduled(pk: int) -> None:
    copy = Copy.objects.get(message=pk)
    delivery.dispatch(copy.message, copy.conversation.mailbox)


def _fetch(user: Staff, message: Message, state: Message.State) -> Message:
    current = access.fetch(user, Message, message.pk, "edit")
    if current.state != state:
        now = "is a draft" if current.state == Message.State.DRAFT else f"has already been {current.state}"
        raise ValidationError(f"This message {now}.")
    return current


def _withdraw(copy: Copy | None) -> None:
    if copy is not None:
        copy.delete()
        if not copy.conversation.copies.exists():
            copy.conversation.delete()


def _check_sources(user: Staff, mailbox: Mailbox, letter: Letter) -> None:
    access.require(user, "read", mailbox)
    for file in letter.files:
        if isinstance(file, Attachment):
            access.require(user, "read", file)
    if letter.parent:
        access.require(user, "read", letter.parent)
        if letter.parent.state != Message.State.SENT:
            raise ValidationError("Only a message that has been sent can be answered or forwarded.")


def _subject(letter: Letter) -> str:
    if letter.subject is None:
        return quoting.subject_after(letter.parent, forwarded=letter.forwarded) if letter.parent else ""
    if len(letter.subject) > MAX_SUBJECT:
        raise ValidationError({"subject": f"A subject can have up to {MAX_SUBJECT} characters."})
    return " ".join(letter.subject.split())


def _body(letter: Letter) -> str:
    if len(letter.html or letter.text) > MAX_BODY:
        raise ValidationError({"body": f"A message can have up to {MAX_BODY:,} characters."})
    return markup.sanitise(letter.html or markup.from_text(letter.text))


def _check_sendable(message: Message) -> None:
    errors: dict[str, str] = {}
    for kind in ("to", "cc", "bcc"):
        if bad := [each.address for each in message.addressed(kind) if not each.valid]:
            errors[kind] = f"“{bad[0]}” in {kind.title()} isn't a mail address."
    if not message.recipients.exists():
        errors["to"] = "Add at least one recipient."
    if not (message.subject or message.body_text or message.attachments.exists()):
        errors["body"] = "Write a subject or a message."
    if errors:
        raise ValidationError(errors)
