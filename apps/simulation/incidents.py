"""Things that happen in mid-episode: a new mail, a moved meeting, a colleague's edit."""

from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

from django.apps import apps
from django.core.exceptions import ObjectDoesNotExist, ValidationError

from apps.calendar import booking, occurrences
from apps.calendar.models import Event
from apps.inbox import delivery
from apps.inbox.addresses import Address
from apps.inbox.models import Message
from apps.simulation.models import Incident
from apps.workplace import clock
from apps.workplace.access import Denied
from apps.workplace.models import Staff, Timer
from apps.workplace.objects.services import update_record
from apps.workplace.transactions import writing

HAPPEN = "simulation.incident"


def notice() -> None:
    """Set off each incident whose condition the agent has brought about."""
    for incident in Incident.objects.exclude(watches=""):
        if apps.get_model(incident.watches)._default_manager.filter(**incident.where).exists():
            with writing("world"):
                incident.watches = ""
                incident.save()
                due = clock.now() + timedelta(minutes=incident.delay)
                if not incident.delay:
                    clock.cancel_timer(HAPPEN, incident.pk)
                    _happen(incident.pk)
                elif not Timer.objects.filter(kind=HAPPEN, subject=incident.pk, due__lte=due).exists():
                    clock.set_timer(HAPPEN, incident.pk, due)


@clock.on_timer(HAPPEN)
def _happen(pk: int) -> None:
    incident = Incident.objects.get(pk=pk)
    incident.watches = ""
    incident.save()
    # The agent may have deleted or locked the record, which must not become a way to break the episode.
    with suppress(ObjectDoesNotExist, ValidationError, Denied), writing("world"):
        _KINDS[incident.kind](**incident.details)


def _mail(*, sender: list[str], to: list[list[str]], parent: int | None, **contents: Any) -> None:
    colleague = Staff.objects.filter(email__iexact=sender[0]).first()
    delivery.deliver(
        sender=colleague or Address(*sender),
        to=[Address(*each) for each in to],
        parent=Message.objects.get(pk=parent) if parent else None,
        **contents,
    )


def _move(*, event: int, was: str, start: str) -> None:
    found = Event.objects.get(pk=event)
    if found.organizer:
        occurrence, begins = (
            occurrences.nearest(found, datetime.fromisoformat(was)),
            datetime.fromisoformat(start),
        )
        booking.change(found.organizer, occurrence, start=begins, end=begins + (found.end - found.start))


def _edit(*, by: int, model: str, record: int, values: dict[str, Any]) -> None:
    kind, read = apps.get_model(model), {}
    for name, value in values.items():
        field = kind._meta.get_field(name)
        linked = field.related_model if value is not None else None
        read[name] = linked._default_manager.get(pk=value) if linked else field.to_python(value)
    update_record(Staff.objects.get(pk=by), kind._default_manager.get(pk=record), **read)


_KINDS: dict[str, Callable[..., None]] = {
    Incident.Kind.MAIL: _mail,
    Incident.Kind.MOVE: _move,
    Incident.Kind.EDIT: _edit,
}
