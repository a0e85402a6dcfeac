"""Accepting a lead or a case from a queue, and sending it through the assignment rules."""

from typing import Any

from django.http import HttpResponse
from django.views.decorators.http import require_POST

from apps.crm import routing
from apps.workplace import access
from apps.workplace.objects.declaration import declared
from apps.workplace.objects.listing import Listing
from apps.workplace.requests import DeskRequest
from apps.workplace.responses import counted, refresh, refusing, toast
from apps.workplace.views.bulk import selected


@require_POST
@refusing
def accept(request: DeskRequest, model: Any, pk: int) -> HttpResponse:
    access.require(request.staff, "edit", model)
    record = routing.accept(request.staff, access.fetch(request.staff, model, pk))
    return toast(refresh(request), f"“{record}” is yours now.", link=record.get_absolute_url())


@require_POST
@refusing
def reassign(request: DeskRequest, model: Any, pk: int) -> HttpResponse:
    record = routing.reassign_by_rules(request.staff, access.fetch(request.staff, model, pk))
    return toast(refresh(request), f"“{record}” is now with {record.owner or record.queue}.")


@require_POST
@refusing
def accept_ticked(request: DeskRequest, model: Any) -> HttpResponse:
    access.require(request.staff, "edit", model)
    kind = declared(model)
    records = selected(request, Listing(request.staff, kind, request.GET))
    routing.accept_all(request.staff, records)
    return toast(refresh(request), f"You accepted {counted(len(records), kind.singular)}.")
