"""An event's details, and the dialogs that book, change and cancel it."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date, datetime, timedelta
from typing import Any, cast, get_args

from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_GET, require_http_methods

from apps.calendar import booking, links, notices, occurrences
from apps.calendar.booking import Scope
from apps.calendar.details import Details
from apps.calendar.forms import EventForm
from apps.calendar.layout import DAY_MINUTES
from apps.calendar.models import Event
from apps.calendar.occurrences import DAY, Occurrence, midnight
from apps.calendar.views.grid import asked_day
from apps.workplace import access, clock
from apps.workplace.fields import whole_numbers
from apps.workplace.requests import DeskRequest
from apps.workplace.responses import go, is_htmx, problem, refresh, show_form, toast
from apps.workplace.transactions import WORLD, writing

SCOPES = {"one": "This event", "following": "This and following events", "all": "All events"}
HALF_HOUR = timedelta(minutes=30)
dialog = require_http_methods(["GET", "POST"])


def fetch(request: DeskRequest, pk: int, verb: access.Verb = "read") -> Occurrence:
    event = access.fetch(request.staff, Event, pk, verb)
    if not event.pattern or "on" not in request.GET:
        return occurrences.nearest(event, clock.now())
    occurrence = occurrences.on(event, asked_day(request.GET["on"], event.first_day - DAY))
    if occurrence is None:
        raise Http404("This event doesn't occur on that day. It may have been moved or deleted.")
    return occurrence


@require_GET
def show(request: DeskRequest, pk: int) -> HttpResponse:
    occurrence, user = fetch(request, pk), request.staff
    event = occurrence.event
    guests = list(event.guests.all())
    context = {
        "occurrence": occurrence,
        "event": event,
        "repetition": notices.repetition(event),
        "guests": guests,
        "me": next((guest for guest in guests if guest.staff_id == user.pk), None),
        "organizing": event.organizer_id == user.pk,
        "link": links.linked(user, event),
    }
    return render(request, f"calendar/event_{'dialog' if is_htmx(request) else 'page'}.html", context)


@dialog
def new(request: DeskRequest) -> HttpResponse:
    form = EventForm(request.staff, _suggested(request), request.POST or None)

    def save(scope: Scope, notify: bool) -> Event:
        return booking.book(request.staff, notify=notify, **form.details())

    return _edit(request, form, None, save)


@dialog
def edit(request: DeskRequest, pk: int) -> HttpResponse:
    occurrence = fetch(request, pk, "edit")
    form = EventForm(request.staff, Details.of(occurrence), request.POST or None)

    def save(scope: Scope, notify: bool) -> Event:
        fresh = fetch(request, pk, "edit")
        return booking.change(request.staff, fresh, scope=scope, notify=notify, **form.details())

    return _edit(request, form, occurrence, save)


@dialog
def move(request: DeskRequest, pk: int) -> HttpResponse:
    """Where a drag ends: `date`, and `start` and `end` in minutes since the viewer's midnight."""
    occurrence = fetch(request, pk, "edit")
    wanted = Details.of(occurrence)
    day = asked_day(request.GET.get("date"), occurrence.dates[0])
    minutes = whole_numbers([request.GET.get("start", ""), request.GET.get("end", "")])
    if len(minutes) == 2 and max(minutes) <= DAY_MINUTES and not wanted.all_day:
        start, end = (midnight(day) + timedelta(minutes=minute) for minute in minutes)
        wanted = replace(wanted, start=start, end=end)
    else:
        wanted = wanted.moved_by(day - occurrence.dates[0])
    if request.method == "GET":
        text = (
            f"“{occurrence.event}” will be on {Occurrence(occurrence.event, wanted.start, wanted.end).when}."
        )
        return _ask(request, "Move event", text, occurrence, guests=occurrence.event.guests.exists())
    try:
        scope, notify = _decision(request)
        event = booking.change(
            request.staff, occurrence, scope=scope, notify=notify, start=wanted.start, end=wanted.end
        )
    except ValidationError as error:
        return problem(request, 409, "The event was not moved", " ".join(error.messages))
    return _saved(request, event)


@dialog
def delete(request: DeskRequest, pk: int) -> HttpResponse:
    occurrence = fetch(request, pk, "delete")
    event = occurrence.event
    if request.method == "GET":
        text = f"“{event}” on {occurrence.when} will be deleted."
        return _ask(request, "Delete event", text, occurrence, guests=event.guests.exists(), verb="Delete")
    scope, notify = _decision(request)
    booking.cancel(request.staff, occurrence, scope=scope, notify=notify)
    return toast(_back(request, occurrence.dates[0]), f"“{event}” was deleted.")


def _edit(
    request: DeskRequest, form: EventForm, occurrence: Occurrence | None, save: Callable[[Scope, bool], Event]
) -> HttpResponse:
    if form.is_valid() and "back" not in request.POST:
        with form.catching():
            details = form.details()
            guests = bool(
                details["guests"] or details["optional"] or form.initial["guests"] or form.initial["optional"]
            )
            series = occurrence is not None and bool(occurrence.event.pattern)
            if "decided" in request.POST or not (guests or series):
                return _saved(request, save(*_decision(request)))
            # A rehearsal, so that a clash is found before the user is asked anything.
            with writing():
                save("one", False)
                transaction.set_rollback(True, using=WORLD)
            repeats = {"repeat", "interval", "unit", "weekdays", "monthly", "ends", "until", "count"}
            whole = bool(repeats.intersection(form.changed_data) - _unused(form))
            title = "Save changes" if occurrence else "Send invitations"
            return _ask(request, title, "", occurrence, guests=guests, whole=whole)
    context = {"form": form, "title": "Edit event" if occurrence else "New event", "occurrence": occurrence}
    return show_form(request, "calendar/editor.html", context)


def _unused(form: EventForm) -> set[str]:
    """The fields that the editor hides, given its other choices."""
    given = form.cleaned_data
    custom = {"interval", "unit", "weekdays", "monthly"} if given["repeat"] != "custom" else set()
    return custom | ({"monthly"} if given["unit"] != "MONTHLY" else set())


def _ask(
    request: DeskRequest,
    title: str,
    text: str,
    occurrence: Occurrence | None,
    *,
    guests: bool,
    whole: bool = False,
    verb: str = "Save",
) -> HttpResponse:
    """The step that asks how much of a series is meant, and whether to mail the guests."""
    series = occurrence is not None and bool(occurrence.event.pattern)
    own = ("page_token", "decided", "scope", "notify", "back")
    context: dict[str, Any] = {
        "title": title,
        "text": text,
        "verb": verb,
        "guests": guests,
        "new": occurrence is None,
        "scopes": list(SCOPES.items())[whole:] if series else [],
        "carried": [(name, v) for name, values in request.POST.lists() if name not in own for v in values],
    }
    return render(request, "calendar/question.html", context)


def _decision(request: DeskRequest) -> tuple[Scope, bool]:
    scope = request.POST.get("scope")
    return cast(Scope, scope) if scope in get_args(Scope) else "one", request.POST.get("notify") == "yes"


def _saved(request: DeskRequest, event: Event) -> HttpResponse:
    day = Occurrence(event, event.start, event.end).dates[0]
    return toast(_back(request, day), f"“{event}” was saved.", link=event.get_absolute_url())


def _back(request: DeskRequest, day: date) -> HttpResponse:
    """Stay on the page, unless it is that of an occurrence which may be gone."""
    if "/calendar/events/" in request.headers.get("Referer", ""):
        return go(request, f"/calendar/?date={day}")
    return refresh(request)


def _suggested(request: DeskRequest) -> Details:
    """A new event as the slot, record or mail that it was started from suggests it."""
    given, now = request.GET, timezone.localtime(clock.now())
    day = asked_day(given.get("date"), now.date())
    minute = next(iter(whole_numbers([given.get("start", "")])), (now.hour * 60 + now.minute) // 30 * 30 + 30)
    start: datetime = midnight(day) + timedelta(minutes=0 if "all_day" in given else min(minute, DAY_MINUTES))
    return Details(
        title=given.get("title", "")[:200],
        start=start,
        end=start + (DAY if "all_day" in given else HALF_HOUR),
        zone=request.staff.zone,
        all_day="all_day" in given,
        record_id=next(iter(whole_numbers(given.getlist("record"))), None),
        guests=given.getlist("guest")[:20],
    )
