"""The list, and the conversation that is open beside it."""

from dataclasses import dataclass
from typing import Any

from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from apps.inbox import directory, extensions, later, listing, logbook, triage
from apps.inbox.addresses import Address
from apps.inbox.extensions import Action
from apps.inbox.forms import SearchForm
from apps.inbox.listing import Line, Listing, mail_url
from apps.inbox.models import Conversation, Copy, Label, LoggedMail, Mailbox, Message
from apps.workplace import access
from apps.workplace.models import Record
from apps.workplace.requests import DeskRequest
from apps.workplace.responses import go, show_form

PAGE = 20


@dataclass(frozen=True)
class Shown:
    """A message as the reading pane shows it."""

    copy: Copy
    expanded: bool
    external: bool
    card: str
    actions: list[Action]
    logs: list[tuple[LoggedMail, Record]]

    @property
    def headers(self) -> list[tuple[str, list[Address]]]:
        message = self.copy.message
        lines = [("To", message.addressed("to")), ("Cc", message.addressed("cc")), ("Bcc", self.copy.bcc)]
        lines.append(("Reply to", [Address(message.reply_to)] if message.reply_to else []))
        return [(name, people) for name, people in lines if people]


@require_safe
def folder(request: DeskRequest) -> HttpResponse:
    mailbox = listing.chosen_mailbox(request.staff, request.GET)
    return render(request, "inbox/mail.html", _page(request, Listing.read(mailbox, request.GET)))


@require_safe
def conversation(request: DeskRequest, pk: int) -> HttpResponse:
    access.fetch(request.staff, Conversation, pk)
    opened = listing.with_messages(Conversation.objects.select_related("mailbox__owner")).get(pk=pk)
    triage.mark(request.staff, [opened], unread=False)
    context = _page(request, Listing.read(opened.mailbox, request.GET))
    line = Line(opened, context["listing"], context["labels"], "")
    messages = [copy.message for copy in line.sent]
    cards = {pk: card for draw in extensions.cards for pk, card in draw(request, messages).items()}
    wanted, home = request.GET.get("message"), directory.home_domain()
    logs = logbook.logs_of(request.staff, messages)
    shown = [
        Shown(
            copy,
            expanded=not copy.opened or copy in line.sent[-1:] or wanted == str(copy.message_id),
            external=copy.message.sender.domain != home,
            logs=logs.get(copy.message_id, []),
            card=cards.get(copy.message_id, ""),
            actions=[action for offer in extensions.actions for action in offer(request.staff, copy.message)],
        )
        for copy in line.copies
    ]
    panels = [panel for draw in extensions.panels if messages and (panel := draw(request, messages))]
    last = messages[-1] if messages else None
    return render(
        request, "inbox/mail.html", {**context, "open": line, "shown": shown, "panels": panels, "last": last}
    )


@require_safe
def message(request: DeskRequest, pk: int) -> HttpResponse:
    """A message's stable address, which leads to the reader's own conversation."""
    found = access.fetch(request.staff, Message, pk)
    copy = (
        access.visible(request.staff, Copy).filter(message=found).order_by("conversation__mailbox__team")[0]
    )
    return redirect(f"{copy.conversation.get_absolute_url()}?in=all&message={pk}")


def search_options(request: DeskRequest) -> HttpResponse:
    mailbox = listing.chosen_mailbox(request.staff, request.GET)
    form = SearchForm(request.POST or None, mailbox=mailbox, initial={"words": request.GET.get("q")})
    if form.is_valid():
        return go(request, mail_url(mailbox, q=form.query()))
    return show_form(
        request, "inbox/dialog.html", {"form": form, "title": "Search options", "submit": "Search"}
    )


def frame(request: DeskRequest, mailbox: Mailbox, current: Listing | None = None) -> dict[str, Any]:
    """What the sidebar needs."""
    counts, unread, labels = listing.counts(mailbox), listing.unread_by_label(mailbox), Label.tree(mailbox)
    places = [(Listing(mailbox, key), icon, counts.get(key)) for key, (_, icon, _) in listing.PLACES.items()]
    mailboxes = list(access.visible(request.staff, Mailbox).select_related("owner"))
    return {
        "mailbox": mailbox,
        "mailboxes": [(each, mail_url(each)) for each in mailboxes] if len(mailboxes) > 1 else [],
        "box": "" if mailbox.owner_id else f"?box={mailbox.pk}",
        "listing": current,
        "places": places,
        "labels": labels,
        "label_links": [(Listing(mailbox, label=label), unread.get(label.pk)) for label in labels],
        "shortcuts": Mailbox.of(request.staff).shortcuts,
    }


def _page(request: DeskRequest, current: Listing) -> dict[str, Any]:
    context, error = frame(request, current.mailbox, current), ""
    try:
        found = current.conversations()
    except ValidationError as refusal:
        found, error = Conversation.objects.none(), refusal.messages[0]
    page = Paginator(listing.with_messages(found), PAGE).get_page(request.GET.get("page"))
    lines = [Line(each, current, context["labels"], current.url(f"{each.pk}/", page.number)) for each in page]
    back = current.url(page=page.number)
    return {
        **context,
        "page": page,
        "lines": lines,
        "error": error,
        "back": back,
        "snoozes": later.for_snoozing(),
    }
