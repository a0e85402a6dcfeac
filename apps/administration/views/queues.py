"""The dialog of a queue's members."""

from django.http import HttpResponse

from apps.administration.queues import set_members
from apps.workplace import access
from apps.workplace.fields import ChipsField, Form
from apps.workplace.models import Queue, Staff
from apps.workplace.requests import DeskRequest
from apps.workplace.responses import refresh, sent, show_form, toast


class MembersForm(Form):
    members = ChipsField(Staff.objects.all(), "/people/lookup/", required=False)


def members(request: DeskRequest, pk: int) -> HttpResponse:
    queue = access.fetch(request.staff, Queue, pk, "edit")
    form = MembersForm(
        sent(request), initial={"members": list(Staff.objects.filter(memberships__queue=queue))}
    )
    if form.is_valid():
        with form.catching():
            set_members(request.staff, queue, **form.cleaned_data)
            return toast(refresh(request), f"The members of {queue} were saved.")
    return show_form(
        request, "crm/dialog.html", {"form": form, "title": f"Members of {queue}", "submit": "Save"}
    )
