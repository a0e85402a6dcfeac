"""Starting, printing, submitting, sending and closing a quote."""

from datetime import timedelta
from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from apps.crm.models import Deal, Quote
from apps.crm.objects.quotes import QUOTES
from apps.crm.selling import quotes
from apps.crm.views.approvals import CommentForm, act
from apps.inbox.directory import home_domain
from apps.workplace import access, clock, fields, formats
from apps.workplace.objects.forms import LongTextField, RecordForm
from apps.workplace.objects.services import create_record
from apps.workplace.requests import DeskRequest
from apps.workplace.responses import sent, show_form
from apps.workplace.skins import skin_of
from apps.workplace.views.editing import saved

SUGGESTED_LIFE = timedelta(days=30)


class SendForm(fields.Form):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields |= {
            "to": fields.AddressesField("/mail/people/", home_domain()),
            "cc": fields.AddressesField("/mail/people/", home_domain(), required=False),
            "subject": forms.CharField(),
            "text": LongTextField(label="Message", widget=forms.Textarea({"rows": 7})),
        }


class AnswerForm(fields.Form):
    status = forms.ChoiceField(
        label="The customer has",
        choices={"accepted": "Accepted", "declined": "Declined", "sent": "Not answered yet"},
        widget=forms.RadioSelect,
    )


def new(request: DeskRequest, pk: int | None = None) -> HttpResponse:
    """With `pk`, a clone of that quote."""
    user = request.staff
    access.require(user, "create", Quote)
    original = None if pk is None else access.fetch(user, Quote, pk)
    deal = access.visible(user, Deal).filter(pk__in=fields.whole_numbers(request.GET.getlist("deal"))).first()
    initial: dict[str, Any] = {"deal": deal, "name": deal.name} if deal else {}
    if original:
        initial = {name: getattr(original, name) for name in quotes.TERMS}
    initial["expires"] = clock.today() + SUGGESTED_LIFE
    only = sorted(quotes.TERMS) if original else None
    form = RecordForm(user, skin_of(request), QUOTES, only=only, initial=initial, data=sent(request))
    if form.is_valid():
        with form.catching():
            values = form.changes()
            quote = (
                quotes.clone_quote(user, original, **values)
                if original
                else create_record(user, Quote, **values)
            )
            return saved(request, QUOTES, quote, "created", stay=False)
    title = f"Clone {original}" if original else "New quote"
    return show_form(
        request, "records/form.html", {"form": form, "title": title, "action": request.get_full_path()}
    )


@require_safe
def printable(request: DeskRequest, pk: int) -> HttpResponse:
    quote = access.fetch(request.staff, Quote, pk)
    context = quotes.paper_of(quote) | {"unapproved": quotes.needs_approval(quote)}
    return render(request, "crm/quotes/paper.html", context)


def submit(request: DeskRequest, pk: int) -> HttpResponse:
    quote = access.fetch(request.staff, Quote, pk, "edit")
    return act(
        request,
        CommentForm(sent(request)),
        lambda values: f"{quote} is waiting for {quotes.submit_quote(request.staff, quote, **values).owner}.",
        title="Submit for approval",
        text=f"{quote} gives {formats.number(quote.total_discount)}% off. It is locked until it is decided.",
        submit="Submit",
    )


def send(request: DeskRequest, pk: int) -> HttpResponse:
    user = request.staff
    quote = access.fetch(user, Quote, pk, "edit")
    contact = quote.contact if quote.contact and not quote.contact.deleted_at else None
    greeting = f"Hello {contact.first_name}" if contact else "Hello"
    initial = {
        "to": [contact.email] if contact and contact.email else [],
        "subject": f"Quote {quote}: {quote.name}",
        "text": f"{greeting.strip()},\n\nHere is our quote, valid until {formats.day(quote.expires)}.",
    }

    def mail(values: dict[str, Any]) -> str:
        quotes.send_quote(user, quote, **values)
        return f"{quote} was sent to {', '.join(values['to'])}."

    form = SendForm(sent(request), initial=initial)
    text = f"The quote is attached as {quotes.file_name(quote)}."
    return act(
        request, form, mail, title="Send quote", text=text, submit="Send", barred=quotes.hindrance(quote)
    )


def answer(request: DeskRequest, pk: int) -> HttpResponse:
    quote = access.fetch(request.staff, Quote, pk, "edit")
    return act(
        request,
        AnswerForm(sent(request), initial={"status": quote.status}),
        lambda values: f"{quote} is marked as {quotes.answer_quote(request.staff, quote, **values).status}.",
        title="Record answer",
    )


def sync(request: DeskRequest, pk: int) -> HttpResponse:
    quote = access.fetch(request.staff, Quote, pk, "edit")
    return act(
        request,
        fields.Form(sent(request)),
        lambda values: f"“{quotes.sync_quote(request.staff, quote)}” now has the lines of {quote}.",
        title="Sync lines",
        text=f"This replaces the line items of “{quote.deal}” with this quote's, and so sets its amount.",
        submit="Sync",
    )
