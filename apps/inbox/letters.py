"""Where a letter starts from: a message to answer or forward, a draft or a template."""

from dataclasses import replace

from django.core.exceptions import ValidationError

from apps.inbox import addresses, markup, merging, parts, quoting
from apps.inbox.models import Mailbox, Message, Template
from apps.inbox.sending import Letter
from apps.workplace.models import Staff

KINDS = ("to", "cc", "bcc")


def answering(user: Staff, mailbox: Mailbox, parent: Message, *, everyone: bool) -> Letter:
    to, cc = quoting.reply_addresses(parent, mailbox.identity.address, everyone=everyone)
    subject = quoting.subject_after(parent, forwarded=False)
    cc = addresses.distinct(cc, without=[user.email])
    return Letter(mailbox=mailbox, parent=parent, to=to, cc=cc, subject=subject)


def forwarding(mailbox: Mailbox, parent: Message) -> Letter:
    subject, files = quoting.subject_after(parent, forwarded=True), list(parent.attachments.all())
    return Letter(mailbox=mailbox, parent=parent, forwarded=True, subject=subject, files=files)


def resumed(draft: Message) -> Letter:
    to, cc, bcc = (draft.addressed(kind) for kind in KINDS)
    return Letter(
        mailbox=draft.sent_as,
        to=to,
        cc=cc,
        bcc=bcc,
        subject=draft.subject,
        html=draft.body_html,
        files=list(draft.attachments.all()),
        parent=draft.parent,
        forwarded=draft.forwarded,
        signed=bool(draft.signature),
        quoted=bool(draft.quoted_html),
    )


def with_template(user: Staff, letter: Letter, template: Template) -> Letter:
    html = (letter.html if markup.to_text(letter.html) else "") + markup.from_text(template.text)
    return _merged(user, replace(letter, subject=letter.subject or template.subject, html=html))


def completed(user: Staff, letter: Letter) -> Letter:
    """With every merge field filled, as it must be to be sent."""
    letter = _merged(user, letter)
    if left := merging.unfilled(f"{letter.subject} {letter.html}"):
        raise ValidationError(f"There is no value for {left[0]}. Replace it before you send.")
    return letter


def _merged(user: Staff, letter: Letter) -> Letter:
    reader = next(iter(parts.listed(letter.to)), None)
    if reader and letter.parent and reader.address == letter.parent.sender_address:
        reader = letter.parent.sender
    values = merging.values_for(user, reader)
    subject, html = merging.merge(letter.subject or "", values), merging.merge(letter.html, values, html=True)
    return replace(letter, subject=subject, html=html)
