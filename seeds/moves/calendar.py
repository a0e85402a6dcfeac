"""Moves on the calendar. Times are typed as their own zone's clock reads, so give them in the persona's."""

from collections.abc import Iterable
from datetime import date, datetime
from typing import Any

from django.utils import timezone

from apps.calendar.booking import Scope as Reach
from apps.calendar.layout import label_of
from apps.calendar.models import Room
from apps.calendar.occurrences import Occurrence
from apps.calendar.views.events import SCOPES
from apps.workplace import formats
from apps.workplace.models import Staff
from deskgym.spec.actions import Action, Click, Fill, Goto, Press, Scope, Select

_DIALOG = Scope(role="dialog")


def open_calendar(day: date | None = None, view: str = "week") -> list[Action]:
    if day is None:
        return [Click(role="link", name="Calendar", within=Scope(role="navigation", name="Main"))]
    return [Goto(url=f"/calendar/?view={view}&date={day}")]


def show_calendar_of(other: Staff | Room) -> list[Action]:
    return [Click(role="checkbox", name=str(other))]


def open_event(viewer: Staff, occurrence: Occurrence) -> list[Action]:
    """From any page: go to its day, and open it on the viewer's own calendar."""
    event = occurrence.event
    answer = next((guest.response for guest in event.guests.all() if guest.staff_id == viewer.pk), "")
    with timezone.override(viewer.tzinfo):
        label, day = label_of(event.title, occurrence, answer=answer), occurrence.dates[0]
    return [*open_calendar(day, "day"), Click(role="button", name=label, nth=0)]


def new_event(
    title: str, start: datetime | None = None, end: datetime | None = None, **details: Any
) -> list[Action]:
    """On the calendar. It leaves the editor open, for `find_a_time` or `save`."""
    return [_press("New event"), *fill_in(title=title, start=start, end=end, **details)]


def edit(**details: Any) -> list[Action]:
    """With an event open. It leaves the editor open."""
    return [_press("Edit"), *fill_in(**details)]


def fill_in(
    *,
    start: datetime | None = None,
    end: datetime | None = None,
    day: date | None = None,
    guests: Iterable[Any] = (),
    optional: Iterable[Any] = (),
    room: Room | None = None,
    repeat: str = "",
    until: date | None = None,
    **texts: str,
) -> list[Action]:
    """`texts` are title, location and description. Guests are addresses, or anything with an `email`."""
    day = start.date() if start else day
    actions: list[Action] = [_fill("textbox", name.capitalize(), text) for name, text in texts.items()]
    actions += [_fill("textbox", "Date", formats.day(day))] if day else []
    for name, moment in (("Start time", start), ("End time", end)):
        actions += [_fill("combobox", name, formats.clock_time(moment.time()))] if moment else []
    for name, people in (("Guests", guests), ("Optional guests", optional)):
        if addresses := ", ".join(getattr(person, "email", person) for person in people):
            actions += [_fill("combobox", name, f"{addresses},"), Press(key="Tab")]
    for name, option in (
        ("Room", room and room.summary),
        ("Repeat", repeat),
        ("Ends", until and "On a date"),
    ):
        actions += [Select(role="combobox", name=name, option=option, within=_DIALOG)] if option else []
    return [*actions, *([_fill("textbox", "Last date", formats.day(until))] if until else [])]


def remove_guest(address: str) -> list[Action]:
    return [_press(f"Remove {address}", _DIALOG)]


def find_a_time() -> list[Action]:
    return [_press("Find a time", _DIALOG)]


def save(*, scope: Reach | None = None, notify: bool | None = None) -> list[Action]:
    """Give `scope` for a series, and `notify` for an event with guests: Desk then asks."""
    asked = scope is not None or notify is not None
    return [_press("Save", _DIALOG), *(_decide("Save", scope, notify) if asked else [])]


def delete(*, scope: Reach | None = None, notify: bool | None = None) -> list[Action]:
    return [_press("Delete", _DIALOG), *_decide("Delete", scope, notify)]


def respond(answer: str) -> list[Action]:
    """With an event or its invitation open: "Yes", "No" or "Maybe"."""
    return [_press(answer, Scope(role="group", name="Going?"))]


def close() -> list[Action]:
    return [_press("Close", _DIALOG)]


def _decide(verb: str, scope: Reach | None, notify: bool | None) -> list[Action]:
    reach: list[Action] = [Click(role="radio", name=SCOPES[scope])] if scope else []
    return [*reach, _press({None: verb, True: "Send", False: "Don't send"}[notify], _DIALOG)]


def _fill(role: str, name: str, text: str) -> Action:
    return Fill(role=role, name=name, text=text, within=_DIALOG)


def _press(name: str, within: Scope | None = None) -> Action:
    return Click(role="button", name=name, within=within)
