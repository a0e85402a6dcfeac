"""To-dos, calls, notes and files in a record's timeline, and the buttons that add them."""

from collections.abc import Iterator
from datetime import date, datetime, time
from functools import partial
from typing import Any, TypeVar

from django.db.models import Q, QuerySet
from django.utils import timezone

from apps.crm.models import Account, Call, File, Note, Todo
from apps.crm.models.activities import LINKS, Activity
from apps.workplace import access, clock
from apps.workplace.extensions import Composer, Entry, TimelineSource, register
from apps.workplace.models import Record, Staff
from apps.workplace.objects.declaration import declared, url_of

_Activity = TypeVar("_Activity", bound=Activity)


def plug_in() -> None:
    kinds: tuple[tuple[Any, str, Any], ...] = (
        (Call, "Log a call", _calls),
        (Todo, "New to-do", _todos),
        (Note, "New note", _notes),
        (File, "Add file", _files),
    )
    for order, (model, label, entries) in enumerate(kinds):
        kind = declared(model)
        register(TimelineSource(kind.plural.capitalize(), kind.icon, entries, kind.tone, order=order))
        register(Composer(label, kind.icon, partial(_composer, model), order=order))


def link_to(record: Record) -> str | None:
    """The field by which an activity points to this kind of record."""
    return next((name for name in LINKS if Todo._meta.get_field(name).related_model is type(record)), None)


def _composer(model: type[Activity], user: Staff, record: Record) -> str | None:
    link = link_to(record)
    return link and f"{declared(model).url}new/?{link}={record.pk}&stay=1"


def _about(user: Staff, model: type[_Activity], record: Record) -> QuerySet[_Activity]:
    """An account also shows the activity of its contacts and deals."""
    link = link_to(record)
    if link is None:
        return model.objects.none()
    about = Q((link, record))
    if isinstance(record, Account):
        about |= Q(contact__in=record.contacts.all()) | Q(deal__in=record.deals.all())
    return access.visible(user, model).filter(about).select_related("owner", "contact")


def _on(day: date | None, fallback: datetime) -> datetime:
    if day is None or day == timezone.localtime(fallback).date():
        return fallback
    return timezone.make_aware(datetime.combine(day, time(12)))


def _with(activity: Any) -> str:
    return f" with {activity.contact}" if activity.contact and not activity.contact.deleted_at else ""


def _todos(user: Staff, record: Record) -> Iterator[Entry]:
    todos, today = list(_about(user, Todo, record)), clock.today()
    editable = access.among(user, "edit", Todo, [todo.pk for todo in todos])
    for todo in todos:
        is_open = todo.status == Todo.Status.OPEN
        flag = " · No due date" if not todo.due_date else " · Overdue" * (todo.due_date < today)
        yield Entry(
            _on(todo.due_date, todo.created_at) if is_open else todo.modified_at,
            todo.subject,
            url_of(todo),
            f"{todo.owner} has a to-do{_with(todo)}{flag}" if is_open else f"{todo.owner} finished a to-do",
            todo.description,
            upcoming=is_open,
            all_day=is_open,
            done_url=f"{url_of(todo)}done/" if is_open and todo.pk in editable else "",
        )


def _calls(user: Staff, record: Record) -> Iterator[Entry]:
    for call in _about(user, Call, record):
        summary = f"{call.owner} logged a call{_with(call)} · {call.get_outcome_display()}"
        yield Entry(
            _on(call.date, call.created_at),
            call.subject,
            url_of(call),
            summary,
            call.description,
            all_day=True,
        )


def _notes(user: Staff, record: Record) -> Iterator[Entry]:
    for note in _about(user, Note, record):
        yield Entry(note.created_at, note.title, url_of(note), f"{note.owner} wrote a note", note.body)


def _files(user: Staff, record: Record) -> Iterator[Entry]:
    for file in _about(user, File, record):
        yield Entry(file.created_at, file.name, url_of(file), f"{file.owner} added a file", file.description)
