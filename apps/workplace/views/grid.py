"""Editing a list's rows in place, with one Save."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe

from apps.workplace import access, fields
from apps.workplace.models import Row
from apps.workplace.objects.cells import Reader
from apps.workplace.objects.declaration import ObjectType
from apps.workplace.objects.forms import RecordForm
from apps.workplace.objects.listing import Listing
from apps.workplace.requests import DeskRequest
from apps.workplace.responses import counted, refresh, sent, show_form, toast
from apps.workplace.skins import skin_of
from apps.workplace.transactions import writing
from apps.workplace.views.lists import PAGE_SIZE


class _RowsFailed(Exception):
    """Undoes the rows that were saved before another failed."""


def _row(request: DeskRequest, listing: Listing, record: Row) -> dict[str, Any]:
    user, kind = request.staff, listing.kind
    names = [each.name for each in listing.columns]
    form = RecordForm(
        user, skin_of(request), kind, record, only=names, data=sent(request), prefix=str(record.pk)
    )
    cells = Reader(user, kind, [record], listing.columns).row(record)
    inputs = [form[name] if name in form.fields else None for name in names]
    return {"record": record, "form": form, "cells": list(zip(cells, inputs, strict=True))}


@require_safe
def row(request: DeskRequest, kind: ObjectType, pk: int) -> HttpResponse:
    record = access.fetch(request.staff, kind.model, pk, "edit")
    return render(request, "lists/row.html", _row(request, Listing(request.staff, kind, request.GET), record))


@require_POST
def save(request: DeskRequest, kind: ObjectType) -> HttpResponse:
    access.require(request.staff, "edit", kind.model)
    user, listing = request.staff, Listing(request.staff, kind, request.GET)
    keys = fields.whole_numbers(request.POST.getlist("editing"))[:PAGE_SIZE]
    rows = [_row(request, listing, access.fetch(user, kind.model, pk, "edit")) for pk in keys]
    changed = 0
    try:
        with writing():
            for each in rows:
                form = each["form"]
                if form.is_valid() and (changes := form.changes()):
                    changed += 1
                    with form.catching():
                        form.save(changes, seen=form.cleaned_data["seen"])
            if any(each["form"].errors or each["form"].duplicates for each in rows):
                raise _RowsFailed
    except _RowsFailed:
        failed = show_form(request, "lists/rows.html", {"rows": rows})
        anyway = " To keep a duplicate, save again." * any(each["form"].duplicates for each in rows)
        return toast(failed, f"Nothing was saved. Check the marked rows.{anyway}", error=True)
    return toast(refresh(request), f"{counted(changed, 'row')} saved.")
