"""Working a case: notes, replies, escalating, closing and reopening."""

import re
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from django.core.exceptions import ValidationError

from apps.crm.models import CannedText, Case, CaseMail, CaseNote
from apps.inbox import merging, sending
from apps.inbox.addresses import Address
from apps.inbox.models import Mailbox, Message
from apps.inbox.parts import Attachable, Parties
from apps.workplace import access
from apps.workplace.models import Staff
from apps.workplace.notifications import notify, notify_mentioned
from apps.workplace.objects.services import update_record
from apps.workplace.transactions import draw_id, service

MAX_TEXT = 8000
TAG = "(Case {})"


class Post(NamedTuple):
    at: datetime
    position: int
    note: CaseNote | None
    message: Message | None


def draw_number() -> str:
    """At random, so that a number says nothing of when or how its case was made."""
    while True:
        number = str(100_000 + draw_id("crm.Case.number") % 900_000)
        if not Case.with_binned.filter(number=number).exists():
            return number


def support_mailbox() -> Mailbox | None:
    return Mailbox.objects.filter(team="support").first()


def next_position(case: Case) -> int:
    return case.internal_notes.count() + case.mail.count()


@service
def add_note(user: Staff, case: Case, /, *, body: str) -> CaseNote:
    """Anyone who can read a case can add an internal note to it."""
    case, body = access.fetch(user, Case, case.pk), _checked("body", body)
    note = CaseNote.objects.create(case=case, author=user, body=body, position=next_position(case))
    notify_mentioned(user, case, case.get_absolute_url(), body)
    if case.owner and case.owner != user:
        notify(case.owner, f"{user} added a note to {case}.", case.get_absolute_url())
    return note


@service
def delete_note(user: Staff, note: CaseNote, /) -> None:
    access.fetch(user, CaseNote, note.pk, "delete").delete()


def conversation(case: Case) -> list[Post]:
    """Its notes and its mail, the newest first."""
    filed = case.mail.select_related("message__author").prefetch_related(
        "message__recipients", "message__attachments"
    )
    posts = [
        Post(each.at, each.position, each, None) for each in case.internal_notes.select_related("author")
    ]
    posts += [Post(each.message.sent_at, each.position, None, each.message) for each in filed]
    return sorted(posts, key=lambda post: post[:2], reverse=True)


def with_canned_text(user: Staff, case: Case, text: str, canned: CannedText) -> str:
    """`text`, and after it the canned text with its merge fields filled in."""
    reader = Address(case.requester_address) if case.requester_address else None
    merged = merging.merge(canned.text, merging.values_for(user, reader))
    return "\n\n".join([text.rstrip(), re.sub(r"\{\{\s*case_number\s*\}\}", case.number, merged)]).strip()


def may_reply(user: Staff, case: Case) -> bool:
    mailbox = support_mailbox()
    return mailbox is not None and access.may(user, "read", mailbox) and access.may(user, "edit", case)


@service
def reply(
    user: Staff,
    case: Case,
    /,
    *,
    text: str,
    to: Parties | None = None,
    cc: Parties = (),
    files: Sequence[Attachable] = (),
    status: str = "",
) -> Message:
    """Mail the customer from the support mailbox. It quotes nothing, so that no colleague's words go out."""
    case = access.fetch(user, Case, case.pk, "edit")
    if not may_reply(user, case):
        raise access.Denied("Only Support can write from the support mailbox.")
    if unfilled := merging.unfilled(_checked("text", text)):
        raise ValidationError({"text": f"Fill in or remove {unfilled[0]}."})
    if status:
        update_record(user, case, status=status)
    tag, latest = TAG.format(case.number), CaseMail.objects.filter(case=case, message__automatic=False).last()
    parent = latest.message if latest else None
    subject = f"{'Re: ' * bool(parent)}{case.subject}"[: sending.MAX_SUBJECT - len(tag) - 1]
    letter = sending.Letter(
        to=case.requester_address if to is None else to,
        cc=cc,
        subject=f"{subject} {tag}",
        text=text,
        files=files,
        parent=parent,
        mailbox=support_mailbox(),
        quoted=False,
    )
    return sending.send(user, letter)


@service
def escalate(user: Staff, case: Case, /, *, note: str = "") -> Case:
    escalated = update_record(user, case, escalated=True)
    if note.strip():
        add_note(user, escalated, body=note)
    return escalated


@service
def close(user: Staff, case: Case, /, *, resolution: str, resolution_notes: str | None = None) -> Case:
    notes = case.resolution_notes if resolution_notes is None else resolution_notes
    return update_record(user, case, status=Case.Status.CLOSED, resolution=resolution, resolution_notes=notes)


@service
def reopen(user: Staff, case: Case, /) -> Case:
    if access.fetch(user, Case, case.pk, "edit").status != Case.Status.CLOSED:
        raise ValidationError(f"{case} is not closed.")
    return update_record(user, case, status=Case.Status.WORKING)


def _checked(field: str, text: str) -> str:
    if not text.strip():
        raise ValidationError({field: "Write something first."})
    if len(text) > MAX_TEXT:
        raise ValidationError({field: f"Use at most {MAX_TEXT:,} characters. This has {len(text):,}."})
    return text.strip()
