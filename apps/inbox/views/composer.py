"""The composer. Each of its buttons posts the whole form, and `act` says which was pressed."""

from dataclasses import replace
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import HttpResponse, QueryDict
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe

from apps.inbox import addresses, directory, later, letters, listing, markup, parts, quoting, sending
from apps.inbox.addresses import Address
from apps.inbox.letters import KINDS
from apps.inbox.listing import mail_url
from apps.inbox.models import Attachment, Conversation, Mailbox, Message, Template
from apps.inbox.sending import Letter
from apps.workplace import access, formats, widgets
from apps.workplace.fields import AddressesField, DateField, Form, TimeField, whole_numbers
from apps.workplace.models import Staff
from apps.workplace.requests import DeskRequest
from apps.workplace.responses import Option, go, options, problem, refresh, toast


class ComposerForm(Form):
    """It only draws the widgets. The services judge the letter, since a draft may be unsound."""

    subject = forms.CharField(required=False, max_length=sending.MAX_SUBJECT)
    day = DateField(label="Date", required=False)
    time = TimeField(label="Time", required=False)

    def __init__(self, letter: Letter, given: QueryDict) -> None:
        initial = {kind: [each.address for each in parts.listed(getattr(letter, kind))] for kind in KINDS}
        super().__init__(
            initial={**initial, "subject": letter.subject, "day": given.get("day"), "time": given.get("time")}
        )
        domain = directory.home_domain()
        for kind in KINDS:
            self.fields[kind] = AddressesField("/mail/people/", domain, label=kind.title(), required=False)


def compose(request: DeskRequest) -> HttpResponse:
    user, given = request.staff, request.POST if request.method == "POST" else request.GET
    draft = _fetch(user, given.get("draft"))
    if draft and draft.state != Message.State.DRAFT:
        return problem(request, 400, "That is no draft", f"This message has already been {draft.state}.")
    if request.method != "POST":
        return _show(request, letters.resumed(draft) if draft else _begun(user, given), draft)
    letter = _written(request, draft)
    verb, _, argument = given.get("act", "").partition(":")
    try:
        if verb == "discard":
            return _discard(request, draft)
        if verb in ("send", "schedule"):
            return _send(request, letter, draft, argument if verb == "schedule" else None)
        if verb == "template":
            template = access.fetch(user, Template, next(iter(whole_numbers([argument])), 0))
            letter = letters.with_template(user, letter, template)
        elif verb == "detach":
            letter = replace(letter, files=[f for f in letter.files if str(getattr(f, "pk", "")) != argument])
        elif verb in ("save", "close", "aside"):
            draft = sending.save_draft(user, letter, draft=draft)
            if verb != "save":
                return toast(
                    refresh(request) if verb == "close" else HttpResponse(status=204), "Draft saved."
                )
            return _show(request, letters.resumed(draft), draft, saved=True)
    except ValidationError as refusal:
        kept = [file for file in letter.files if isinstance(file, Attachment)]
        return _show(request, replace(letter, files=kept), draft, errors=refusal.messages)
    return _show(request, letter, draft)


@require_POST
def unschedule(request: DeskRequest, pk: int) -> HttpResponse:
    try:
        sending.unschedule(request.staff, access.fetch(request.staff, Message, pk))
    except ValidationError as refusal:
        return problem(request, 400, "That can't be cancelled", refusal.messages[0])
    return toast(refresh(request), "Sending was cancelled. The message is now a draft.")


@require_safe
def people(request: DeskRequest) -> HttpResponse:
    found = directory.suggest(request.staff, request.GET.get("q", "")[:200].replace("\0", ""))
    return options(
        Option(each.address, each.name or each.address, " · ".join(filter(None, [each.address, each.detail])))
        for each in found
    )


def _fetch(user: Staff, key: object) -> Message | None:
    keys = whole_numbers([str(key)])
    return access.fetch(user, Message, keys[0]) if keys else None


def _begun(user: Staff, given: QueryDict) -> Letter:
    mailbox = listing.chosen_mailbox(user, given)
    if parent := _fetch(user, given.get("forward")):
        return letters.forwarding(mailbox, parent)
    if parent := _fetch(user, given.get("reply") or given.get("reply_all")):
        return letters.answering(user, mailbox, parent, everyone="reply_all" in given)
    return Letter(mailbox=mailbox, to=_typed(given.get("to", "")), subject=given.get("subject", ""))


def _written(request: DeskRequest, draft: Message | None) -> Letter:
    user, given = request.staff, request.POST
    picked = (widgets.ChipsInput().value_from_datadict(given, None, kind) for kind in KINDS)
    to, cc, bcc = ([*map(Address, each.values), *_typed(each.text)] for each in picked)
    kept = access.visible(user, Attachment).filter(pk__in=whole_numbers(given.getlist("kept")))
    return Letter(
        mailbox=listing.chosen_mailbox(user, given),
        to=to,
        cc=cc,
        bcc=bcc,
        subject=given.get("subject", "").replace("\0", ""),
        html=given.get("body", ""),
        files=[*kept, *(parts.File(file.name or "", file.read()) for file in request.FILES.getlist("files"))],
        parent=draft.parent if draft else _fetch(user, given.get("parent")),
        forwarded="forwarded" in given,
        signed="signed" in given,
        quoted="quoted" in given,
    )


def _typed(text: str) -> list[Address]:
    # Text past the limit becomes one overlong address, which is shown again and refused.
    return addresses.parse(text) if len(text) <= addresses.MAX_TYPED else [Address(text)]


def _send(request: DeskRequest, letter: Letter, draft: Message | None, when: str | None) -> HttpResponse:
    letter, moment = letters.completed(request.staff, letter), later.from_key(when) if when else None
    if when == "":
        day, time = (
            DateField(required=False).clean(request.POST.get("day")),
            TimeField(required=False).clean(request.POST.get("time")),
        )
        if day is None or time is None:
            raise ValidationError("Choose a date and a time.")
        moment = later.at(day, time)
    sent = sending.send(request.staff, letter, draft=draft, at=moment)
    text = f"Send scheduled for {formats.moment(moment)}." if moment else "Message sent."
    return toast(refresh(request), text, link=sent.get_absolute_url(), label="View message")


def _discard(request: DeskRequest, draft: Message | None) -> HttpResponse:
    response = refresh(request)
    if draft:
        home = Conversation.objects.filter(copies__message=draft)[0]
        sending.discard(request.staff, draft)
        gone = not Conversation.objects.filter(pk=home.pk).exists()
        if gone and home.get_absolute_url() in (request.htmx.current_url or ""):
            response = go(request, mail_url(home.mailbox, **{"in": "drafts"}))
    return toast(response, "Draft discarded.")


def _show(request: DeskRequest, letter: Letter, draft: Message | None, **extra: Any) -> HttpResponse:
    user, parent = request.staff, letter.parent
    mailbox = letter.mailbox or Mailbox.of(user)
    mailboxes = access.visible(user, Mailbox).select_related("owner")
    context = {
        "letter": letter,
        "draft": draft,
        "form": ComposerForm(letter, request.POST),
        "title": "Forward" if letter.forwarded else "Reply" if parent else "New message",
        "body": markup.sanitise(letter.html),
        "quote": parent and markup.sanitise(quoting.quote(parent, user.tzinfo, forwarded=letter.forwarded)),
        "mailbox": mailbox,
        "senders": [(each.pk, str(each.identity)) for each in mailboxes],
        "templates": access.visible(user, Template),
        "moments": later.for_sending(),
        "picking": request.POST.get("act") == "schedule",
        "touched": "touched" in request.POST and "saved" not in extra,
        "limit": parts.MAX_FILES_MB,
        **extra,
    }
    return render(request, "inbox/composer.html", context, status=422 if "errors" in extra else 200)
