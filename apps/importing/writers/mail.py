"""Messages, in their threads and mailboxes. They have been delivered once, so nothing bounces or answers."""

import re
from html import escape

from django.utils import timezone

from apps.crm import case_mail
from apps.importing import cases
from apps.importing.batch import Letter
from apps.importing.writers.office import Office
from apps.inbox import delivery, directory, markup, parts, triage
from apps.inbox.addresses import Address
from apps.inbox.models import Conversation, Folder, Mailbox, Message, Thread
from apps.workplace import clock
from apps.workplace.rights import Role

LEFT_OUT = b"This file was left out when its message was imported.\n"
_PREFIXES = re.compile(r"(?i)^(?:(?:re|aw|sv|fwd?|wg) ?: ?)+")
_WORKED_BY = {"support": Role.SUPPORT_AGENT, "finance": Role.FINANCE, "sales": Role.SALES_REP}


def write(office: Office) -> None:
    letters = sorted(office.batch.letters, key=lambda each: (each.at is None, each.at))
    opened: dict[int, Message] = {}
    for letter in letters:
        with office.item(letter.where):
            message = _add(office, letter)
            if message.position == 1:
                opened[message.thread_id] = message
    for message in opened.values():
        _wait(office, message)


def _add(office: Office, letter: Letter) -> Message:
    office.refuse_twice(Message, letter.key)
    mask, written = office.mask, letter.at.date() if letter.at else None
    sender, subject = _party(office, letter.sender), mask.text(letter.subject, written)[:255]
    readers = {kind: [_party(office, each) for each in given] for kind, given in letter.readers.items()}
    outbox = directory.mailboxes([sender.address]).get(sender.address)
    everyone = [each for given in readers.values() for each in given]
    everyone += [_party(office, each) for each in letter.delivered_to if not outbox]
    inboxes = list(directory.mailboxes([each.address for each in everyone]).values())
    if not inboxes and not outbox:
        inboxes = [Mailbox.of(office.keeper())]
    topic = _PREFIXES.sub("", letter.subject).casefold()
    by_topic = [
        f"topic {topic} {each.address}" for each in (sender, *everyone) if each.domain != office.home.domain
    ]
    by_topic = by_topic or [f"topic {topic}"]
    keys = [*letter.answers, *[f"gmail {letter.thread}"] * bool(letter.thread)]
    parent = next(filter(None, (office.recall(Message, key) for key in letter.answers)), None)
    threads = (
        office.recall(Thread, key)
        for key in [*keys, letter.key, *by_topic * (topic != letter.subject.casefold())]
    )
    thread = next(filter(None, threads), None) or Thread.objects.create(subject=subject)
    html, quoted = markup.from_text(mask.text(letter.text, written)), mask.text(letter.quoted, written)
    message = Message.objects.create(
        thread=thread,
        author=outbox.owner if outbox else None,
        sent_as=outbox if outbox and not outbox.owner else None,
        sender_address=sender.address,
        sender_name=sender.name,
        subject=subject,
        body_html=html,
        body_text=markup.to_text(html),
        quoted_html=_quotation(quoted),
        parent=parent,
        automatic=letter.automatic,
        sent_at=office.moved(letter.at) if letter.at else timezone.localtime(clock.now()),
        position=thread.messages.count() + 1,
    )
    parts.set_recipients(message, readers)
    if names := [f"{mask.text(each.words, written)[:140]}{each.ending}.txt" for each in letter.attachments]:
        parts.set_attachments(message, [parts.File(name, LEFT_OUT) for name in names])
    if outbox:
        conversation = delivery.keep_copy(message, outbox).conversation
        conversation.copies.update(opened=True)
        Conversation.objects.filter(pk=conversation.pk).update(unread=False)
    for mailbox in inboxes:
        _file(message, mailbox)
    case_mail.file(message)
    office.remember(message, letter.key)
    office.remember(thread, letter.key, *keys, *by_topic)
    heads = [f"From: {sender}", f"To: {', '.join(map(str, readers['to']))}", *(f"File: {n}" for n in names)]
    office.show(str(message), "\n".join([*heads, "", message.body_text, "", quoted]).strip())
    return message


def _party(office: Office, original: Address) -> Address:
    party = office.party(original)
    staff = office.colleague(party)
    return Address(staff.email, staff.name) if staff else party


def _quotation(text: str) -> str:
    lines = [escape(re.sub(r"^[> ]+", "", line), quote=False) for line in text.split("\n")]
    return f"<blockquote>{'<br>'.join(lines)}</blockquote>" if text else ""


def _file(message: Message, mailbox: Mailbox) -> None:
    conversation, _ = mailbox.conversations.get_or_create(
        thread=message.thread, defaults={"last_at": message.sent_at}
    )
    conversation.folder, conversation.unread = Folder.INBOX, True
    conversation.save(update_fields=["folder", "unread"])
    triage.bring_up(conversation, message.sent_at)
    conversation.copies.get_or_create(message=message)


def _wait(office: Office, first: Message) -> None:
    views = list(Conversation.objects.filter(thread=first.thread_id).select_related("mailbox__owner"))
    addressed = [each.address for each in first.addressed("to")]
    view = min(views, key=lambda each: (each.mailbox.identity.address not in addressed, each.pk))
    persona = view.mailbox.owner or office.keeper(_WORKED_BY[view.mailbox.team])
    if not first.automatic:
        text = f"{first.subject} {first.subject} {first.body_text}"
        workflow = "service" if view.mailbox.team == "support" else cases.workflow_of(text)
        office.wait("Thread", str(first), workflow, persona, view.get_absolute_url())
