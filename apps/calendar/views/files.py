"""Download and upload .ics files."""

from django.http import HttpResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.views.decorators.http import require_POST

from apps.calendar import ics
from apps.calendar.forms import ImportForm
from apps.calendar.models import Event, involving
from apps.calendar.views.events import dialog, fetch
from apps.workplace.requests import DeskRequest
from apps.workplace.responses import refresh, show_form, toast


@require_POST
def export_all(request: DeskRequest) -> HttpResponse:
    events = Event.objects.filter(involving(request.staff))
    loaded = events.select_related("organizer", "room").prefetch_related("guests", "skips")
    return _download(ics.export(request.staff, loaded), "calendar")


@require_POST
def export_one(request: DeskRequest, pk: int) -> HttpResponse:
    event = fetch(request, pk).event
    return _download(ics.export(request.staff, [event]), slugify(event.title) or "event")


@dialog
def import_file(request: DeskRequest) -> HttpResponse:
    form = ImportForm(request.POST, request.FILES) if request.method == "POST" else ImportForm()
    if form.is_valid():
        with form.catching():
            result = ics.import_file(request.staff, form.cleaned_data["file"].read(ics.MAX_BYTES + 1))
            if result.skipped:
                return render(request, "calendar/imported.html", {"result": result})
            count = len(result.events)
            return toast(refresh(request), f"{count} event{' was' if count == 1 else 's were'} imported.")
    return show_form(request, "calendar/import.html", {"form": form})


def _download(content: bytes, name: str) -> HttpResponse:
    disposition = content_disposition_header(True, f"{name}.ics") or ""
    return HttpResponse(content, "text/calendar; charset=utf-8", headers={"Content-Disposition": disposition})
