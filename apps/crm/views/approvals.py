"""The dialogs that answer a request for approval."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.http import HttpResponse

from apps.crm.models import Approval, Decision
from apps.crm.selling import approvals
from apps.workplace import access, fields
from apps.workplace.models import Staff
from apps.workplace.objects.forms import LongTextField
from apps.workplace.requests import DeskRequest
from apps.workplace.responses import refresh, sent, show_form, toast

ANSWERS: dict[str, tuple[Decision.Action, Callable[..., Approval]]] = {
    "approve": (Decision.Action.APPROVED, approvals.approve),
    "reject": (Decision.Action.REJECTED, approvals.reject),
    "reassign": (Decision.Action.REASSIGNED, approvals.reassign),
    "recall": (Decision.Action.RECALLED, approvals.recall),
}


class CommentForm(fields.Form):
    comment = LongTextField(required=False, widget=forms.Textarea({"rows": 4}))


def act(
    request: DeskRequest, form: fields.Form, do: Callable[[dict[str, Any]], str], **wording: Any
) -> HttpResponse:
    """A dialog whose one button runs `do` on the form's values, and shows what it returns as a toast."""
    if form.is_valid():
        with form.catching():
            return toast(refresh(request), do(form.cleaned_data))
    return show_form(request, "crm/act.html", {"form": form, "submit": "Save", **wording})


def answer(request: DeskRequest, pk: int, verb: str) -> HttpResponse:
    user, (action, service) = request.staff, ANSWERS[verb]
    approval = access.fetch(user, Approval, pk)
    approvals.require(user, approval, action)
    form = CommentForm(sent(request))
    if action == Decision.Action.REASSIGNED:
        people = Staff.objects.filter(active=True)
        form.fields = {
            "to": fields.LookupField(people, "/people/lookup/", label="Reassign to"),
            **form.fields,
        }
    return act(
        request,
        form,
        lambda values: f"{service(user, approval, **values).record} was {action.value}.",
        title=f"{verb.capitalize()} request",
        text=approval.subject,
        submit=verb.capitalize(),
    )
