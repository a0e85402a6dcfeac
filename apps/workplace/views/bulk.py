"""Changing, deleting and exporting the ticked rows of a list, or all its matches."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from apps.workplace import access, clock, fields
from apps.workplace.models import Row
from apps.workplace.objects import bulk
from apps.workplace.objects.attributes import Attribute
from apps.workplace.objects.declaration import ObjectType
from apps.workplace.objects.forms import RecordForm
from apps.workplace.objects.listing import Listing
from apps.workplace.requests import DeskRequest
from apps.workplace.responses import counted, refresh, refusing, show_form, toast
from apps.workplace.skins import skin_of


def selected(request: DeskRequest, listing: Listing) -> list[Row]:
    rows = listing.matches()
    if not request.POST.get("every"):
        rows = rows.filter(pk__in=fields.whole_numbers(request.POST.getlist("ids")))
    if not (records := list(rows)):
        raise ValidationError("Select at least one record.")
    return records


def _to_change(request: DeskRequest, kind: ObjectType, verb: access.Verb) -> dict[str, Any]:
    access.require(request.staff, verb, kind.model)
    records = selected(request, Listing(request.staff, kind, request.GET))
    bulk.check_size(records)
    allowed = access.among(request.staff, verb, kind.model, [each.pk for each in records])
    if barred := [each for each in records if each.pk not in allowed]:
        raise ValidationError(f"You can't {verb} {len(barred)} of the selected records, such as {barred[0]}.")
    return {
        "records": records,
        "amount": skin_of(request).words(counted(len(records), kind.singular, kind.plural)),
    }


@require_POST
@refusing
def change(request: DeskRequest, kind: ObjectType) -> HttpResponse:
    user, skin, sent = request.staff, skin_of(request), request.POST
    context = _to_change(request, kind, "edit")
    labels = {each.name: skin.words(each.label) for each in kind.settable(user) if each is not kind.title}
    if not labels:
        raise ValidationError("These records have no field that you can change for several at once.")
    fixed = request.GET.get("field", "")
    name = next(each for each in (fixed, sent.get("field", ""), *labels) if each in labels)
    companions = [each.field for each in kind.requires if each.when == name]
    applying = "drawn" in sent and not sent.get("step")
    form = RecordForm(user, skin, kind, only=[name, *companions], data=sent if applying else None)
    form.initial = {"field": name}
    if fixed not in labels:
        chooser = forms.ChoiceField(choices=labels.items(), widget=forms.Select({"data-redraw": True}))
        form.fields = {"field": chooser, **form.fields}
    if form.is_valid():
        with form.catching():
            values = {key: value for key, value in form.changes().items() if value or key == name}
            bulk.update_records(user, context["records"], **values)
            return toast(refresh(request), f"{labels[name]} was changed on {context['amount']}.")
    context |= {"form": form, "what": labels[name].lower() if fixed in labels else "a field"}
    return (show_form if applying else render)(request, "lists/change.html", context)


@require_POST
@refusing
def delete(request: DeskRequest, kind: ObjectType) -> HttpResponse:
    context = _to_change(request, kind, "delete")
    if "drawn" not in request.POST:
        return render(request, "lists/delete.html", context)
    form = fields.Form({})
    with form.catching():
        bulk.delete_records(request.staff, context["records"])
        undo = {"ids": ",".join(str(each.pk) for each in context["records"])}
        return toast(
            refresh(request), f"Deleted {context['amount']}.", undo=f"{kind.url}restore/", fields=undo
        )
    return show_form(request, "lists/delete.html", context | {"form": form})


@require_POST
@refusing
def export(request: DeskRequest, kind: ObjectType) -> HttpResponse:
    listing = Listing(request.staff, kind, request.GET)
    records = selected(request, listing)
    amount = skin_of(request).words(counted(len(records), kind.singular, kind.plural))
    if "drawn" not in request.POST:
        every = bool(request.POST.get("every"))
        context = {"records": [] if every else records, "every": every, "amount": amount, "listing": listing}
        return render(request, "lists/export.html", context)
    return download(request, kind, records, listing.columns)


def download(
    request: DeskRequest, kind: ObjectType, records: list[Row], columns: list[Attribute]
) -> HttpResponse:
    amount = skin_of(request).words(counted(len(records), kind.singular, kind.plural))
    sheet = bulk.export_records(request.staff, kind, records, columns=[each.name for each in columns])
    return toast(attachment(kind.slug, sheet), f"Exported {amount}.")


def attachment(name: str, sheet: str) -> HttpResponse:
    headers = {"Content-Disposition": f'attachment; filename="{name}-{clock.today()}.csv"'}
    return HttpResponse(sheet.encode("utf-8-sig"), content_type="text/csv; charset=utf-8", headers=headers)
