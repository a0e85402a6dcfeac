"""To-dos, calls, notes and files. Give each the record that it is about, such as `deal` or `lead`."""

from datetime import datetime, timedelta
from typing import Any

from factory import LazyAttribute, LazyFunction, SelfAttribute

from apps.crm.models import Call, File, Note, Todo
from apps.workplace import clock
from apps.workplace.models import Blob
from seeds.dice import dice, office_moment, pick, weighted
from seeds.factories.business import with_own
from seeds.factories.inbox import worded
from seeds.factories.workplace import RecordFactory


def _texts(kind: str) -> Any:
    return LazyFunction(lambda: [worded(text, {}) for text in pick(with_own("company/activities", kind))])


def _subject(activity: Any) -> Any:
    return activity.deal or activity.lead or activity.case or activity.contact or activity.account


def _after_its_subject(activity: Any) -> datetime:
    moment = office_moment(activity.owner.zone, newest=1, oldest=activity.oldest)
    subject = _subject(activity)
    return max(moment, subject.created_at + timedelta(minutes=9)) if subject else moment


class ActivityFactory(RecordFactory):
    class Meta:
        abstract = True

    class Params:
        oldest = 120

    contact = account = deal = lead = case = None
    owner = LazyAttribute(lambda activity: _subject(activity).owner)
    created_at = LazyAttribute(_after_its_subject)
    modified_at = SelfAttribute("created_at")


class TodoFactory(ActivityFactory):
    class Meta:
        model = Todo

    class Params:
        oldest = 30
        texts = _texts("todos")

    subject = LazyAttribute(lambda todo: todo.texts[0])
    description = LazyAttribute(lambda todo: todo.texts[1])
    due_date = LazyAttribute(lambda todo: todo.created_at.date() + timedelta(days=dice().randint(1, 25)))
    priority = LazyFunction(lambda: weighted(dict(zip(Todo.Priority, (1, 7, 2), strict=True))))
    status = LazyAttribute(
        lambda todo: (
            weighted({"open": 1, "done": 3}) if todo.due_date and todo.due_date < clock.today() else "open"
        )
    )


class CallFactory(ActivityFactory):
    class Meta:
        model = Call

    class Params:
        texts = _texts("calls")

    subject = LazyAttribute(lambda call: call.texts[0])
    date = LazyAttribute(lambda call: call.created_at.date())
    outcome = LazyFunction(lambda: weighted({"connected": 7, "voicemail": 2, "no_answer": 1}))
    description = LazyAttribute(lambda call: call.texts[1] if call.outcome == "connected" else "")
    minutes = LazyAttribute(lambda call: dice().randint(5, 45) if call.outcome == "connected" else None)


class NoteFactory(ActivityFactory):
    class Meta:
        model = Note

    class Params:
        texts = _texts("notes")

    title = LazyAttribute(lambda note: note.texts[0])
    body = LazyAttribute(lambda note: note.texts[1])


class FileFactory(ActivityFactory):
    class Meta:
        model = File

    class Params:
        texts = _texts("files")
        content = LazyAttribute(lambda file: file.texts[1].encode())

    name = LazyAttribute(lambda file: file.texts[0])
    blob = LazyAttribute(lambda file: Blob.of(file.content))
    size = LazyAttribute(lambda file: len(file.content))
