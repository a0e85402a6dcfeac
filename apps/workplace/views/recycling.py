"""Deleting a record, and the bin that restores it."""

from typing import Any
from urllib.parse import urlsplit

from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe

from apps.workplace import access, fields
from apps.workplace.models import Record
from apps.workplace.objects.bulk import restore_records
from apps.workplace.objects.declaration import OBJECTS, ObjectType
from apps.workplace.objects.services import delete_record
from apps.workplace.requests import DeskRequest
from apps.workplace.responses import counted, go, refresh, refusing, toast
from apps.workplace.views.lists import PAGE_SIZE


@require_POST
@refusing
def delete(request: DeskRequest, kind: ObjectType, pk: int) -> HttpResponse:
    record = access.fetch(request.staff, kind.model, pk, "delete")
    delete_record(request.staff, record)
    on_its_page = urlsplit(request.headers.get("Referer", "")).path == kind.url_of(record)
    response = go(request, kind.url) if on_its_page else refresh(request)
    undo = f"{kind.url}restore/" if kind.owned else ""
    return toast(response, f"“{record}” was deleted.", undo=undo, fields={"ids": str(pk)})


@require_POST
@refusing
def restore(request: DeskRequest, kind: ObjectType) -> HttpResponse:
    access.require(request.staff, "delete", kind.model)
    keys = fields.whole_numbers((request.POST.get("ids") or request.GET.get("ids", "")).split(",")[:1000])
    if not (records := list(kind.model._base_manager.filter(pk__in=keys))):
        raise Http404("There is nothing to restore.")
    restore_records(request.staff, records)
    if records[1:]:
        return toast(refresh(request), f"Restored {counted(len(records), 'record')}.")
    return toast(refresh(request), f"“{records[0]}” was restored.", link=kind.url_of(records[0]))


@require_safe
def index(request: DeskRequest) -> HttpResponse:
    binned: list[tuple[ObjectType, Any]] = []
    for kind in OBJECTS.values():
        if issubclass(kind.model, Record):
            rows = kind.model.with_binned.exclude(deleted_at=None).select_related("owner", "modified_by")
            binned += [(kind, record) for record in access.permitted(request.staff, "delete", rows)]
    binned.sort(key=lambda pair: (pair[1].deleted_at, pair[1].pk), reverse=True)
    return render(
        request, "bin.html", {"page": Paginator(binned, PAGE_SIZE).get_page(request.GET.get("page"))}
    )
