"""Mail settings: signature, away reply, labels, rules, templates and shortcuts."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.forms.models import model_to_dict
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe

from apps.inbox import forms, listing, preferences
from apps.inbox.listing import mail_url
from apps.inbox.models import AwayReply, Label, Mailbox, Rule, Template
from apps.inbox.views import reading, sorting
from apps.workplace import access
from apps.workplace.requests import DeskRequest
from apps.workplace.responses import go, refresh, show_form, toast

TABS = {
    "": "Signature",
    "away/": "Away reply",
    "labels/": "Labels",
    "rules/": "Rules",
    "templates/": "Templates",
}
SHORTCUTS = {
    "c": "Compose",
    "/": "Search",
    "j": "Older conversation",
    "k": "Newer conversation",
    "u": "Back to the list",
    "x": "Select the focused conversation",
    "e": "Archive",
    "#": "Delete",
    "!": "Report spam",
    "s": "Star",
    "b": "Snooze",
    "l": "Labels",
    "v": "Move to",
    "U": "Mark as unread",
    "r": "Reply",
    "a": "Reply all",
    "f": "Forward",
    "z": "Undo",
}


@dataclass(frozen=True)
class Kind:
    model: type[Label | Rule | Template]
    form: type[forms.MailboxForm]
    save: Callable[..., Any]
    size: str = ""


KINDS = {
    "labels": Kind(Label, forms.LabelForm, preferences.save_label, "narrow"),
    "rules": Kind(Rule, forms.RuleForm, preferences.save_rule),
    "templates": Kind(Template, forms.TemplateForm, preferences.save_template),
}


def signature(request: DeskRequest) -> HttpResponse:
    mailbox = listing.chosen_mailbox(request.staff, request.GET)
    form = forms.SignatureForm(request.POST or None, initial={"signature": mailbox.signature})
    if form.is_valid():
        with form.catching():
            preferences.set_signature(request.staff, mailbox, **form.cleaned_data)
            return toast(go(request, request.get_full_path()), "Signature saved.")
    return _tab(request, mailbox, "form", form=form)


def away(request: DeskRequest) -> HttpResponse:
    mailbox = listing.chosen_mailbox(request.staff, request.GET)
    current = AwayReply.objects.filter(mailbox=mailbox).first() or AwayReply()
    form = forms.AwayForm(request.POST or None, initial=model_to_dict(current))
    if form.is_valid():
        with form.catching():
            active = preferences.set_away(request.staff, mailbox, **form.cleaned_data).active
            return toast(
                go(request, request.get_full_path()), f"Saved. The away reply is {'on' if active else 'off'}."
            )
    return _tab(request, mailbox, "form", form=form)


@require_safe
def rows(request: DeskRequest, kind: str) -> HttpResponse:
    mailbox = listing.chosen_mailbox(request.staff, request.GET)
    rules = mailbox.rules.select_related("label__parent__parent")
    return _tab(request, mailbox, kind, rules=rules, templates=access.visible(request.staff, Template))


def edit(request: DeskRequest, kind: str, pk: int | None = None) -> HttpResponse:
    user, what = request.staff, KINDS[kind]
    mailbox = listing.chosen_mailbox(user, request.GET)
    row: Any = what.model() if pk is None else access.fetch(user, what.model, pk, "edit")
    if pk is None and what.model is not Template:
        row.mailbox = mailbox
    initial = {**model_to_dict(row), "words": request.GET["q"]} if "q" in request.GET else model_to_dict(row)
    form = what.form(request.POST or None, mailbox=getattr(row, "mailbox", mailbox), initial=initial)
    noun = str(what.model._meta.verbose_name)
    if form.is_valid():
        with form.catching():
            what.save(user, row, **form.cleaned_data)
            if what.model is Label and "ids" in request.GET:
                return sorting.carry_out(request, f"label:{row.pk}", sorting.selection(user, request.GET))
            return toast(refresh(request), f"{noun.title()} saved.")
    title = f"{'New' if pk is None else 'Edit'} {noun}"
    return show_form(request, "inbox/dialog.html", {"form": form, "title": title, "size": what.size})


@require_POST
def delete(request: DeskRequest, kind: str, pk: int) -> HttpResponse:
    model: Any = KINDS[kind].model
    preferences.remove(request.staff, access.fetch(request.staff, model, pk))
    return toast(refresh(request), f"{model._meta.verbose_name.title()} deleted.")


def shortcuts(request: DeskRequest) -> HttpResponse:
    if request.method == "POST":
        preferences.set_shortcuts(request.staff, on="on" in request.POST)
        return toast(refresh(request), f"Keyboard shortcuts are {'on' if 'on' in request.POST else 'off'}.")
    return render(
        request, "inbox/shortcuts.html", {"keys": SHORTCUTS, "on": Mailbox.of(request.staff).shortcuts}
    )


def _tab(request: DeskRequest, mailbox: Mailbox, template: str, **context: Any) -> HttpResponse:
    tabs = [
        (title, mail_url(mailbox, f"settings/{path}"), request.path == f"/mail/settings/{path}")
        for path, title in TABS.items()
    ]
    return show_form(
        request,
        f"inbox/settings/{template}.html",
        {**reading.frame(request, mailbox), "tabs": tabs, **context},
    )
