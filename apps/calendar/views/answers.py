"""Answering an invitation."""

from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.utils import timezone
from django.views.decorators.http import require_POST

from apps.calendar import guests
from apps.calendar.forms import AnswerForm
from apps.calendar.models import Guest
from apps.calendar.views.events import dialog, fetch
from apps.workplace.requests import DeskRequest
from apps.workplace.responses import problem, refresh, show_form, toast


@require_POST
def quick(request: DeskRequest, pk: int, response: str) -> HttpResponse:
    try:
        return _answered(request, guests.respond(request.staff, fetch(request, pk).event, response=response))
    except ValidationError as error:
        return problem(request, 400, "That is no answer", " ".join(error.messages))


@dialog
def with_note(request: DeskRequest, pk: int) -> HttpResponse:
    occurrence = fetch(request, pk)
    initial = AnswerForm.spelled(timezone.localtime(occurrence.start), timezone.localtime(occurrence.end))
    form = AnswerForm(request.POST or None, initial=initial)
    if form.is_valid():
        with form.catching():
            given = form.cleaned_data
            proposed = form.span(request.staff.tzinfo) if given["propose"] else None
            guest = guests.respond(
                request.staff,
                occurrence.event,
                response=given["response"],
                note=given["note"],
                proposed=proposed,
            )
            return _answered(request, guest)
    return show_form(request, "calendar/answer.html", {"form": form, "occurrence": occurrence})


def _answered(request: DeskRequest, guest: Guest) -> HttpResponse:
    text = f"You answered {guest.get_response_display()} to “{guest.event}”."
    return toast(refresh(request), text, link=guest.event.get_absolute_url())
