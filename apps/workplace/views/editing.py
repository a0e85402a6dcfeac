"""Creating, cloning and editing a record, and moving it along its path."""

import json
from typing import Any

from django.core.exceptions import ValidationError
from django.http import HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.utils.http import urlencode
from django.views.decorators.http import require_POST

from apps.workplace import access, fields
from apps.workplace.models import FieldChange, Row
from apps.workplace.objects.attributes import plain
from apps.workplace.objects.cells import Reader
from apps.workplace.objects.declaration import ObjectType, url_of
from apps.workplace.objects.forms import RecordForm, read_seen
from apps.workplace.objects.services import Conflict, update_record
from apps.workplace.requests import DeskRequest
from apps.workplace.responses import go, refresh, refusing, sent, show_form, toast
from apps.workplace.skins import skin_of


def saved(request: DeskRequest, kind: ObjectType, record: Row, verb: str, *, stay: bool) -> HttpResponse:
    """Say what happened, on the record's page or on the one that the user was on."""
    text = f"{skin_of(request).words(kind.singular).capitalize()} “{record}” was {verb}."
    if not access.may(request.staff, "read", record):
        return toast(
            go(request, "/" if kind.part_of else kind.url), f"{text} You no longer have access to it."
        )
    return toast(refresh(request) if stay else go(request, url_of(record)), text, link=url_of(record))


def _prefilled(request: DeskRequest, kind: ObjectType) -> dict[str, Any]:
    """A clone starts from its original, and a related list's New from its parent."""
    settable = kind.settable(request.staff)
    values: dict[str, Any] = {}
    for key in fields.whole_numbers(request.GET.getlist("clone")[:1]):
        original = access.fetch(request.staff, kind.model, key)
        values = {each.name: getattr(original, each.name) for each in settable if each.name != "owner"}
    return values | {each.name: request.GET[each.name] for each in settable if each.name in request.GET}


def new(request: DeskRequest, kind: ObjectType) -> HttpResponse:
    user, skin = request.staff, skin_of(request)
    access.require(user, "create", kind.model)
    form = RecordForm(user, skin, kind, data=sent(request), initial=_prefilled(request, kind))
    if form.is_valid():
        with form.catching():
            if record := form.save(form.changes()):
                return saved(request, kind, record, "created", stay="stay" in request.GET)
    title = skin.words(kind.new_title or f"New {kind.singular}")
    return show_form(
        request, "records/form.html", {"form": form, "title": title, "action": request.get_full_path()}
    )


def edit(request: DeskRequest, kind: ObjectType, pk: int) -> HttpResponse:
    user = request.staff
    record = access.fetch(user, kind.model, pk, "edit")
    form = RecordForm(
        user, skin_of(request), kind, record, only=request.GET.getlist("only") or None, data=sent(request)
    )
    if form.is_valid():
        with form.catching():
            changes, theirs = form.changes(), read_seen(request.POST.get("theirs", ""))
            if request.POST.get("keep") == "theirs":
                changes = {name: value for name, value in changes.items() if name not in theirs}
            try:
                stored = form.save(changes, seen=form.cleaned_data["seen"] | theirs)
            except Conflict as conflict:
                return _conflict(request, kind, record, [*theirs, *conflict.names], changes)
            if stored:
                return saved(request, kind, stored, "saved", stay=True)
    if (focus := request.GET.get("in_place")) in form.fields:
        form.fields[focus].widget.attrs["autofocus"] = True
    context = {"form": form, "title": f"Edit {record}", "action": request.get_full_path(), "record": record}
    return show_form(request, "records/form_in_place.html" if focus else "records/form.html", context)


def _conflict(
    request: DeskRequest, kind: ObjectType, record: Row, names: list[str], mine: dict[str, Any]
) -> HttpResponse:
    attributes = [each for each in kind.shown(request.staff, names) if each.name in mine]
    reader = Reader(request.staff, kind, [record], attributes)
    history = FieldChange.objects.filter(record_id=record.pk, field__in=names).select_related("by")
    latest = {change.field: change for change in reversed(history)}
    currency = getattr(record, "currency", "USD")
    context = {
        "action": f"{request.path}?{urlencode({'only': request.GET.getlist('only')}, doseq=True)}",
        "clashes": [
            (each, reader.text(record, each), each.write(mine[each.name], currency), latest.get(each.name))
            for each in attributes
        ],
        "theirs": json.dumps({each.name: plain(getattr(record, each.name)) for each in attributes}),
        "kept": [(name, value) for name, value in request.POST.items() if name not in ("theirs", "keep")],
    }
    response = show_form(request, "records/conflict.html", context)
    # It opens over the form, so that Cancel goes back to the user's input.
    response["HX-Retarget"], response["HX-Reswap"] = "#dialogs", "beforeend"
    return response


@require_POST
@refusing
def move(request: DeskRequest, kind: ObjectType, pk: int) -> HttpResponse:
    """Set the path's picklist, or first ask for what the new value requires."""
    assert kind.path
    user, name, value = request.staff, kind.path.field, request.POST.get("to", "")
    record = access.fetch(user, kind.model, pk, "edit")
    label = kind.attributes[name].choices.get(value)
    if label is None:
        raise ValidationError(f"Choose a {kind.attributes[name].label.lower()} first.")
    if route := (kind.path.dialogs or {}).get(value):
        return HttpResponseRedirect(kind.url_of(record) + route, status=303)
    needed = [each.field for each in kind.requires if each.when == name and value in each.values]
    if needed and value != getattr(record, name):
        form = RecordForm(user, skin_of(request), kind, record, only=[name, *needed], initial={name: value})
        action = f"{kind.url_of(record)}edit/?{urlencode({'only': [name, *needed]}, doseq=True)}"
        return render(
            request, "records/form.html", {"form": form, "title": f"Move to {label}", "action": action}
        )
    values: dict[str, Any] = {name: value}
    return saved(request, kind, update_record(user, record, **values), f"moved to {label}", stay=True)
