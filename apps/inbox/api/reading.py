"""Finding and reading mail."""

from typing import Annotated

from django.http import Http404
from pydantic import Field

from apps.inbox import listing, logbook, markup, triage
from apps.inbox.listing import Line, Listing
from apps.inbox.models import Attachment, Conversation, Copy, Label, Mailbox, Message
from apps.inbox.views.files import MAX_SHOWN, text_of
from apps.workplace import access
from apps.workplace.api.choices import choose
from apps.workplace.api.paging import PAGE, Limit, Offset, paged
from apps.workplace.api.tools import Result, tool
from apps.workplace.models import Staff

MAX_QUOTED = 4000

TeamName = Annotated[str | None, "A team's mailbox, such as support, in place of your own."]


def mailboxes(user: Staff) -> dict[str, Mailbox]:
    teams = access.visible(user, Mailbox).filter(owner=None)
    return {"me": Mailbox.of(user)} | {each.team: each for each in teams}


def mailbox_named(user: Staff, name: str | None) -> Mailbox:
    return choose("mailbox", name, mailboxes(user)) if name else Mailbox.of(user)


def copy_of(user: Staff, message: Message) -> Copy:
    """The user's own before a team's."""
    return access.visible(user, Copy).filter(message=message).order_by("conversation__mailbox__team")[0]


def conversation_of(user: Staff, id: int) -> Conversation:
    """By its own id, or by that of one of its messages."""
    if Message.objects.filter(pk=id).exists():
        return copy_of(user, access.fetch(user, Message, id)).conversation
    if not Conversation.objects.filter(pk=id).exists():
        raise Http404(f"There is no conversation or message with the id {id}.")
    return access.fetch(user, Conversation, id)


@tool("GET", "mail/conversations")
def search_mail(
    user: Staff,
    query: Annotated[str, Field(max_length=1000)] = "in:inbox",
    mailbox: TeamName = None,
    limit: Limit = PAGE,
    offset: Offset = 0,
) -> Result:
    """List conversations, the latest first. A query takes words, "a phrase", OR, -word, from:, to:, cc:,
    subject:, label:, filename:, has:attachment, is:unread|starred, after: and before:2026/01/31,
    newer_than:7d and in:inbox|sent|drafts|scheduled|snoozed|archive|spam|trash|anywhere."""
    box = mailbox_named(user, mailbox)
    results, labels = Listing(box, query=query.strip() or "in:all"), Label.tree(box)
    found, about = paged(listing.with_messages(results.conversations()), offset, limit)
    lines = [Line(each, results, labels, "") for each in found]
    return about | {
        "conversations": [
            summary(line)
            | {"people": line.people, "messages": len(line.copies), "has_attachment": line.has_files}
            | {"at": line.conversation.last_at, "snippet": line.latest.snippet}
            for line in lines
        ]
    }


@tool("GET", "mail/conversations/{id}")
def read_mail(user: Staff, id: Annotated[int, "Of a conversation, or of a message in it."]) -> Result:
    """Every message of a conversation, the oldest first. It is marked as read."""
    conversation = conversation_of(user, id)
    triage.mark(user, [conversation], unread=False)
    line = line_of(conversation)
    seen = {copy.message_id for copy in line.copies}
    logs = logbook.logs_of(user, [copy.message for copy in line.copies])
    messages = []
    for copy in line.copies:
        message = copy.message
        # A quotation of what is shown just above would only repeat it.
        repeats = message.parent_id in seen and not message.forwarded
        quoted = "" if repeats else markup.to_text(message.quoted_html)
        cut = quoted if message.forwarded else quoted[:MAX_QUOTED]
        more = {"quoted": cut, "logged_to": [record for _, record in logs.get(message.pk, [])]}
        messages.append(described(copy) | {key: value for key, value in more.items() if value})
    return summary(line) | {"messages": messages}


@tool("GET", "mail/attachments/{attachment}")
def read_attachment(user: Staff, attachment: Attachment) -> Result:
    """The text of a message's attachment, or null if it is not text."""
    text = text_of(bytes(attachment.blob.content))
    return {"name": attachment.name, "text": text and text[:MAX_SHOWN], "cut": len(text or "") > MAX_SHOWN}


def line_of(conversation: Conversation) -> Line:
    current = listing.with_messages(Conversation.objects.all()).get(pk=conversation.pk)
    return Line(current, Listing(current.mailbox), Label.tree(current.mailbox), "")


def summary(line: Line) -> Result:
    conversation = line.conversation
    marks = {name: getattr(conversation, name) for name in ("unread", "starred", "snoozed_until")}
    marks["labels"] = [str(label) for label in line.labels]
    about = {"id": conversation.pk, "subject": line.subject, "folder": conversation.folder}
    return about | {name: mark for name, mark in marks.items() if mark}


def described(copy: Copy) -> Result:
    message = copy.message
    facts = {
        "id": message.pk,
        "state": message.state,
        "at": message.sent_at,
        "scheduled_for": message.scheduled_for,
        "from": message.sender,
        "reply_to": message.reply_to,
        "to": message.addressed("to"),
        "cc": message.addressed("cc"),
        "bcc": copy.bcc,
        "subject": message.subject,
        "text": message.body_text,
        "signature": message.signature,
        "attachments": [{"id": f.pk, "name": f.name, "size": f.size} for f in message.attachments.all()],
    }
    return {name: fact for name, fact in facts.items() if fact}
