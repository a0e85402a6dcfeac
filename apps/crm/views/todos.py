"""Ticking a to-do off, and taking that back."""

from django.http import HttpResponse
from django.views.decorators.http import require_POST

from apps.crm.models import Todo
from apps.workplace import access
from apps.workplace.objects.services import update_record
from apps.workplace.requests import DeskRequest
from apps.workplace.responses import refresh, toast


@require_POST
def done(request: DeskRequest, pk: int) -> HttpResponse:
    todo = access.fetch(request.staff, Todo, pk, "edit")
    if "undo" in request.POST:
        return toast(
            refresh(request),
            f"“{update_record(request.staff, todo, status=Todo.Status.OPEN)}” is open again.",
        )
    update_record(request.staff, todo, status=Todo.Status.DONE)
    return toast(refresh(request), f"“{todo}” is done.", undo=request.path, fields={"undo": "1"})
