"""A case's dialogs: note, reply, escalate, close and reopen."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from apps.crm import cases
from apps.crm.models import CannedText, Case, CaseNote
from apps.inbox import directory
from apps.inbox.parts import File
from apps.workplace import access
from apps.workplace.fields import AddressesField, Form, whole_numbers
from apps.workplace.objects.declaration import declared
from apps.workplace.objects.forms import LongTextField
from apps.workplace.requests import DeskRequest
from apps.workplace.responses import refresh, refusing, sent, show_form, toast

DIALOG = "crm/dialog.html"
MENTIONS = {"rows": 5, "data-mentions": "/people/lookup/"}
AFTERWARDS = [("", "Leave as it is"), *Case.Status.choices[1:3]]


class NoteForm(Form):
    body = LongTextField(label="Note", widget=forms.Textarea(MENTIONS))


class EscalationForm(Form):
    note = LongTextField(label="Internal note", required=False, widget=forms.Textarea(MENTIONS))


class ClosingForm(Form):
    resolution = forms.ChoiceField()
    resolution_notes = LongTextField(required=False, widget=forms.Textarea({"rows": 4}))

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        offered = declared(Case).attributes["resolution"].offered
        self.fields["resolution"] = forms.ChoiceField(choices=[("", "None"), *offered.items()])


class ReplyForm(Form):
    to = AddressesField()
    cc = AddressesField()
    canned = forms.ModelChoiceField(
        CannedText.objects.all(),
        label="Insert canned text",
        empty_label="Choose a text",
        required=False,
        widget=forms.Select({"data-redraw": True}),
    )
    status = forms.ChoiceField(label="Status after sending", choices=AFTERWARDS, required=False)
    text = LongTextField(label="Message", widget=forms.Textarea({"rows": 10, "autofocus": True}))
    file = forms.FileField(label="Attachment", required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        home = directory.home_domain()
        for name in ("to", "cc"):
            self.fields[name] = AddressesField("/mail/people/", home, required=name == "to")


def note(request: DeskRequest, pk: int) -> HttpResponse:
    case, form = access.fetch(request.staff, Case, pk), NoteForm(sent(request))
    if form.is_valid():
        with form.catching():
            cases.add_note(request.staff, case, **form.cleaned_data)
            return toast(refresh(request), "Your internal note was added.")
    about = "Only colleagues can see this. It does not count as a reply."
    return show_form(
        request, DIALOG, {"form": form, "title": "Internal note", "about": about, "submit": "Save"}
    )


@require_POST
def delete_note(request: DeskRequest, pk: int) -> HttpResponse:
    cases.delete_note(request.staff, access.fetch(request.staff, CaseNote, pk))
    return toast(refresh(request), "Your internal note was deleted.")


def reply(request: DeskRequest, pk: int) -> HttpResponse:
    user = request.staff
    case = access.fetch(user, Case, pk, "edit")
    if not cases.may_reply(user, case):
        raise access.Denied("Only Support can write from the support mailbox.")
    context = {"case": case, "mailbox": cases.support_mailbox()}
    if request.POST.get("step"):
        return render(request, "crm/cases/reply.html", {**context, "form": _with_canned_text(request, case)})
    initial = {"to": list(filter(None, [case.requester_address]))}
    form = ReplyForm(sent(request), request.FILES if request.method == "POST" else None, initial=initial)
    if form.is_valid():
        with form.catching():
            given = {name: form.cleaned_data[name] for name in ("to", "cc", "text", "status")}
            files = [File(each.name, each.read()) for each in [form.cleaned_data["file"]] if each]
            cases.reply(user, case, files=files, **given)
            return toast(refresh(request), "Your reply was sent.")
    return show_form(request, "crm/cases/reply.html", {**context, "form": form})


def _with_canned_text(request: DeskRequest, case: Case) -> ReplyForm:
    typed = ReplyForm(request.POST)
    initial = {name: typed[name].data for name in ("to", "cc", "status")}
    text = request.POST.get("text", "")
    for canned in CannedText.objects.filter(pk__in=whole_numbers(request.POST.getlist("canned"))):
        text = cases.with_canned_text(request.staff, case, text, canned)
    return ReplyForm(initial={**initial, "text": text})


def escalate(request: DeskRequest, pk: int) -> HttpResponse:
    case, form = access.fetch(request.staff, Case, pk, "edit"), EscalationForm(sent(request))
    if form.is_valid():
        with form.catching():
            cases.escalate(request.staff, case, **form.cleaned_data)
            return toast(refresh(request), f"Case {case.number} was escalated.")
    about = "The support lead is told. The case keeps its owner and its priority."
    context = {"form": form, "title": f"Escalate case {case.number}", "about": about, "submit": "Escalate"}
    return show_form(request, DIALOG, context)


def close(request: DeskRequest, pk: int) -> HttpResponse:
    case = access.fetch(request.staff, Case, pk, "edit")
    form = ClosingForm(sent(request), initial={"resolution_notes": case.resolution_notes})
    if form.is_valid():
        with form.catching():
            cases.close(request.staff, case, **form.cleaned_data)
            return toast(refresh(request), f"Case {case.number} was closed.")
    about = "Closing sends no mail. If the customer writes again, the case reopens."
    context = {"form": form, "title": f"Close case {case.number}", "about": about, "submit": "Close case"}
    return show_form(request, DIALOG, context)


@require_POST
@refusing
def reopen(request: DeskRequest, pk: int) -> HttpResponse:
    case = cases.reopen(request.staff, access.fetch(request.staff, Case, pk))
    return toast(refresh(request), f"Case {case.number} was reopened.")
