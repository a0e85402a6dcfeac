"""Starting a lead or a case from a message. Each opens the usual form, filled in."""

from urllib.parse import urlencode

from django.http import HttpResponse, HttpResponseRedirect
from django.utils.text import Truncator
from django.views.decorators.http import require_safe

from apps.crm.models import Case, CaseMail, Contact, Lead
from apps.inbox.models import Message
from apps.workplace import access
from apps.workplace.requests import DeskRequest
from apps.workplace.responses import go, toast

CARRIED = 1500
"""Characters of the body, which travels in the form's address."""


@require_safe
def lead(request: DeskRequest, pk: int) -> HttpResponse:
    access.require(request.staff, "create", Lead)
    message = access.fetch(request.staff, Message, pk)
    first, _, last = message.sender_name.rpartition(" ")
    values = {"first_name": first, "last_name": last, "email": message.reply_to or message.sender_address}
    return _form("leads", message, {**values, "source": "email"})


@require_safe
def case(request: DeskRequest, pk: int) -> HttpResponse:
    access.require(request.staff, "create", Case)
    message = access.fetch(request.staff, Message, pk)
    if filed := CaseMail.objects.filter(message=message, case__deleted_at=None).first():
        return toast(go(request, filed.case.get_absolute_url()), "That message already has this case.")
    contact = Contact.objects.filter(email__iexact=message.sender_address).first()
    asker = (
        {"contact": contact.pk, "account": contact.account_id or ""}
        if contact
        else {"supplied_email": message.sender_address}
    )
    return _form("cases", message, {"subject": message.subject, "origin": "email", **asker})


def _form(slug: str, message: Message, values: dict[str, object]) -> HttpResponse:
    description = Truncator(message.body_text).chars(CARRIED)
    return HttpResponseRedirect(
        f"/{slug}/new/?{urlencode({**values, 'description': description, 'stay': 1})}"
    )
