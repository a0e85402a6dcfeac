"""A quote's life: drafted from a deal, approved if need be, sent, and answered."""

from collections.abc import Sequence
from typing import Any

from django.core.exceptions import ValidationError
from django.template.loader import render_to_string

from apps.crm.models import Approval, Deal, Quote, QuoteReopening, QuoteSending
from apps.crm.models.quotes import ANSWERED
from apps.crm.selling import approvals
from apps.crm.selling.lines import copy_lines, sum_of_lines
from apps.inbox import parts, sending
from apps.inbox.models import Message
from apps.workplace import access, clock
from apps.workplace.models import Organization, Staff
from apps.workplace.objects.declaration import Save
from apps.workplace.objects.services import automate, create_record
from apps.workplace.transactions import derived, service

Status = Quote.Status
NO_LINES = "This quote has no lines yet."
TERMS = frozenset({"name", "contact", "expires", "discount", "tax_rate", "description"})
"""What the customer reads. A change to one, or to a line, makes the quote a draft again."""


def lock_on(quote: Quote) -> str:
    if quote.status == Status.IN_REVIEW:
        return "This quote is locked while it waits for approval. Recall it to make changes."
    if quote.status in ANSWERED:
        return f"The customer has {quote.status} this quote, so it is locked. Clone it to offer new terms."
    return ""


def prepare(save: Save) -> None:
    quote = save.record
    if save.verb == "create":
        deal = quote.deal
        access.require(save.user, "edit", deal)
        quote.number, quote.account = Quote.new_number(), deal.account
        quote.currency, quote.price_book = deal.currency, deal.price_book
    elif TERMS & set(save.old):
        vars(quote).update(quote.sums(list(quote.lines.all())))
    if "expires" in save.old and quote.expires < clock.today():
        raise ValidationError({"expires": "This date has passed."})


def follow(save: Save) -> None:
    quote = save.record
    if save.verb == "create":
        copy_lines(quote.deal.lines.all(), quote)
        _total(save.user, quote)
    elif TERMS & set(save.old):
        _reopen(save.user, quote)


def follow_line(save: Save) -> None:
    quote = Quote.objects.get(pk=save.record.quote_id)
    _total(save.user, quote)
    _reopen(save.user, quote)


@service
def clone_quote(user: Staff, quote: Quote, **values: Any) -> Quote:
    """A new draft on the same deal, with the same lines and terms, except for `values`."""
    original = access.fetch(user, Quote, quote.pk)
    kept = {name: getattr(original, name) for name in sorted(TERMS)}
    copy = create_record(user, Quote, **kept | values | {"deal": original.deal})
    copy.lines.all().delete()
    copy.currency, copy.price_book = original.currency, original.price_book
    copy.save()
    copy_lines(original.lines.all(), copy)
    _total(user, copy)
    return copy


@service
def submit_quote(user: Staff, quote: Quote, *, comment: str = "") -> Approval:
    """Ask for approval of a quote's discount. The quote is locked until it is decided or recalled."""
    current = access.fetch(user, Quote, quote.pk, "edit")
    if reason := _unready(current):
        raise ValidationError(reason)
    if current.status not in (Status.DRAFT, Status.REJECTED):
        raise ValidationError(f"This quote has already been {current.status}.")
    rule = approvals.rule_for(current)
    if rule is None:
        raise ValidationError("This quote needs no approval. You can send it as it is.")
    approval = approvals.open_request(user, current, rule, comment)
    with derived():
        automate(user, current, status=Status.IN_REVIEW)
    return approval


def needs_approval(quote: Quote) -> bool:
    unapproved = quote.status in (Status.DRAFT, Status.IN_REVIEW, Status.REJECTED)
    return unapproved and approvals.rule_for(quote) is not None


@service
def send_quote(
    user: Staff, quote: Quote, *, to: Sequence[str], cc: Sequence[str] = (), subject: str, text: str
) -> Message:
    """Mail a quote as an attachment. One that needs approval must have it."""
    current = access.fetch(user, Quote, quote.pk, "edit")
    if reason := hindrance(current):
        raise ValidationError(reason)
    paper = render_to_string("crm/quotes/paper.txt", paper_of(current))
    file = parts.File(file_name(current), paper.encode())
    message = sending.send(user, sending.Letter(to=to, cc=cc, subject=subject, text=text, files=[file]))
    QuoteSending.objects.create(quote=current, message=message)
    with derived():
        automate(user, current, status=Status.SENT)
    return message


def hindrance(quote: Quote) -> str:
    """Why a quote can't be sent as it stands, or an empty string."""
    unapproved = "This quote needs approval before it can be sent." * needs_approval(quote)
    return _unready(quote) or unapproved


@service
def answer_quote(user: Staff, quote: Quote, *, status: str) -> Quote:
    """Record that the customer accepted or declined a sent quote. `sent` takes that back."""
    current = access.fetch(user, Quote, quote.pk, "edit")
    if status not in (*ANSWERED, Status.SENT):
        raise ValidationError({"status": "Choose accepted, declined or sent."})
    if current.status not in (*ANSWERED, Status.SENT):
        raise ValidationError("Only a quote that has been sent can be accepted or declined.")
    return automate(user, current, status=status)


@service
def sync_quote(user: Staff, quote: Quote) -> Deal:
    """Replace the deal's line items with the quote's lines, so that its amount is the total before tax."""
    current = access.fetch(user, Quote, quote.pk)
    deal = access.fetch(user, Deal, current.deal_id, "edit")
    if not current.lines.exists():
        raise ValidationError(NO_LINES)
    if current.currency != deal.currency:
        raise ValidationError(f"This quote is in {current.currency}, but {deal} is now in {deal.currency}.")
    deal.lines.all().delete()
    copy_lines(current.lines.all(), deal, further=current.discount)
    return automate(user, deal, amount=sum_of_lines(deal))


def file_name(quote: Quote) -> str:
    return f"{quote}.txt"


def paper_of(quote: Quote) -> dict[str, Any]:
    """What the printed page and the attachment show."""
    lines = quote.lines.select_related("product")
    return {"quote": quote, "lines": lines, "company": Organization.objects.get()}


def _unready(quote: Quote) -> str:
    empty = NO_LINES * (not quote.lines.exists())
    return lock_on(quote) or empty or "This quote has expired. Give it a later expiry date." * quote.expired


def _total(user: Staff, quote: Quote) -> None:
    with derived():
        automate(user, quote, **quote.sums(list(quote.lines.all())))


def _reopen(user: Staff, quote: Quote) -> None:
    if quote.status != Status.DRAFT:
        QuoteReopening.objects.create(quote=quote)
        approvals.void(user, quote)
        with derived():
            automate(user, quote, status=Status.DRAFT)
