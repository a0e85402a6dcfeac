"""Sending mail, taking back what has not gone, and logging it to records."""

from dataclasses import replace
from datetime import datetime
from typing import Annotated, Any, Literal, Unpack

from django.core.exceptions import ValidationError
from pydantic import Field
from typing_extensions import TypedDict

from apps.inbox import extensions, letters, logbook, markup, parts, sending
from apps.inbox.api.reading import TeamName, copy_of, described, mailbox_named
from apps.inbox.models import Attachment, Message, Template
from apps.inbox.sending import Letter
from apps.workplace import access
from apps.workplace.api.choices import choose
from apps.workplace.api.tools import Result, tool
from apps.workplace.api.values import ObjectName
from apps.workplace.models import Staff
from apps.workplace.objects.declaration import declared

Answered = Annotated[Message, "The id of a message to answer."]
Forwarded = Annotated[Message, "The id of a message to forward, with its attachments."]
Resumed = Annotated[Message, "The id of a draft to go on with."]
Wording = Annotated[Template, "The id of a template, whose text goes after yours."]


class TextFile(TypedDict):
    name: str
    text: Annotated[str, Field(min_length=1)]


class Source(TypedDict, total=False):
    reply_to: Answered
    reply_all: Annotated[bool, "With reply_to: copy in its other recipients."]
    forward: Forwarded
    draft: Resumed
    mailbox: TeamName


class Contents(Source, total=False):
    to: Annotated[list[str], "Addresses. A reply or a draft has its own unless you give others."]
    cc: list[str]
    bcc: list[str]
    subject: str
    text: Annotated[str, Field(max_length=sending.MAX_BODY), "Plain text. Your signature is added."]
    template: Wording
    attachments: Annotated[list[Attachment], "Ids of attachments, in place of any that it has."]
    files: Annotated[list[TextFile], "New text files to attach."]


@tool("POST", "mail/messages")
def send_mail(
    user: Staff,
    send_at: Annotated[datetime | None, "A later time at which to send it."] = None,
    save_as_draft: bool = False,
    **given: Unpack[Contents],
) -> Result:
    """Send a new message, a reply or a forward, now or later, or save it as a draft. What has been sent
    can't be taken back."""
    if save_as_draft and send_at:
        raise ValidationError("A draft has no time to be sent at. Give send_at or save_as_draft, not both.")
    letter, keys = _begun(user, given), ("to", "cc", "bcc", "subject")
    changes: dict[str, Any] = {key: value for key, value in given.items() if key in keys}
    if "text" in given:
        changes["html"] = markup.from_text(given["text"])
    new = [parts.File(file["name"], file["text"].encode()) for file in given.get("files", [])]
    letter = replace(letter, files=[*given.get("attachments", letter.files), *new], **changes)
    if "template" in given:
        letter = letters.with_template(user, letter, given["template"])
    if save_as_draft:
        message = sending.save_draft(user, letter, draft=given.get("draft"))
    else:
        message = sending.send(user, letters.completed(user, letter), draft=given.get("draft"), at=send_at)
    return _placed(user, message)


@tool("POST", "mail/messages/{message}/withdraw")
def withdraw_mail(user: Staff, message: Message, action: Literal["unschedule", "discard"]) -> Result:
    """Turn a scheduled message back into a draft, or discard a draft."""
    if action == "unschedule":
        return _placed(user, sending.unschedule(user, message))
    sending.discard(user, message)
    return {"discarded": True}


@tool("POST", "mail/messages/{message}/log")
def log_mail(user: Staff, message: Message, object: ObjectName, id: int, undo: bool = False) -> Result:
    """Put a message on a record's timeline, where everyone who can see the record can read it."""
    models = {declared(model).slug: model for model in extensions.log_targets}
    record = access.fetch(user, choose("object to log to named", object, models), id)
    if not undo:
        logbook.log(user, message, record=record)
    elif logged := message.logs.filter(record_id=id).first():
        logbook.unlog(user, logged)
    return {"record": record, "logged": not undo}


def _begun(user: Staff, given: Source) -> Letter:
    sources = [given.get("reply_to"), given.get("forward"), given.get("draft")]
    if len(named := [each for each in sources if each]) > 1:
        raise ValidationError("Give only one of reply_to, forward and draft.")
    if given.get("reply_all") and "reply_to" not in given:
        raise ValidationError({"reply_all": "This needs reply_to, the id of the message to answer."})
    if named and not given.get("mailbox"):
        mailbox = copy_of(user, named[0]).conversation.mailbox
    else:
        mailbox = mailbox_named(user, given.get("mailbox"))
    if "draft" in given:
        return replace(letters.resumed(given["draft"]), mailbox=mailbox)
    if "forward" in given:
        return letters.forwarding(mailbox, given["forward"])
    if "reply_to" in given:
        return letters.answering(user, mailbox, given["reply_to"], everyone=given.get("reply_all", False))
    return Letter(mailbox=mailbox, subject="")


def _placed(user: Staff, message: Message) -> Result:
    copy = copy_of(user, message)
    return described(copy) | {"conversation": copy.conversation_id}
