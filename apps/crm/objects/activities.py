"""To-dos, calls, notes and files."""

from django.core.exceptions import ValidationError

from apps.crm.models import Call, File, Note, Todo
from apps.crm.models.activities import LINKS
from apps.workplace import clock
from apps.workplace.objects.declaration import Depends, ListView, ObjectType, Related, Save, Section

RELATED_TO = Section("Related to", (*LINKS, "owner"), fixed=True)


def _has_happened(save: Save) -> None:
    if "date" in save.old and save.record.date > clock.today():
        raise ValidationError({"date": "A logged call can't be in the future. Add a to-do instead."})


def _measure(save: Save) -> None:
    if "blob" in save.old:
        save.record.size = len(save.record.blob.content)


TODOS = ObjectType(
    model=Todo,
    slug="todos",
    icon="list-checks",
    tone="green",
    apps=("sales", "service"),
    order=50,
    sections=(
        Section("To-do", ("subject", "due_date", "priority", "status", "description"), fixed=True),
        RELATED_TO,
    ),
    columns=("subject", "due_date", "status", "priority", "contact", "account", "deal", "owner"),
    highlights=("due_date", "status", "priority", "owner"),
    detail=("due_date", "status", *LINKS),
    views=(
        ListView("open", "My open to-dos", ("status:is:open",), scope="mine", sort="due_date"),
        ListView(
            "overdue", "Overdue to-dos", ("status:is:open", "due_date:during:before_today"), sort="due_date"
        ),
    ),
    opens_at="open",
    tones={"status": {"open": "blue", "done": "green"}},
    timeline=False,
)

CALLS = ObjectType(
    model=Call,
    slug="calls",
    icon="phone",
    tone="teal",
    order=81,
    sections=(
        Section("Call", ("subject", "date", "direction", "outcome", "minutes", "description"), fixed=True),
        RELATED_TO,
    ),
    columns=("subject", "date", "outcome", "contact", "account", "deal", "owner"),
    highlights=("date", "outcome", "contact", "owner"),
    detail=("date", *LINKS),
    depends=(
        Depends(
            "outcome",
            on="direction",
            options={
                "outbound": ("connected", "voicemail", "no_answer", "wrong_number"),
                "inbound": ("connected", "missed"),
            },
        ),
    ),
    before_save=_has_happened,
    timeline=False,
    new_title="Log a call",
)

NOTES = ObjectType(
    model=Note,
    slug="notes",
    icon="sticky-note",
    tone="amber",
    order=82,
    sections=(Section("Note", ("title", "body")), RELATED_TO),
    columns=("title", *LINKS, "owner", "created_at"),
    highlights=("owner", "created_at"),
    detail=("created_at", *LINKS),
    mentions="body",
    timeline=False,
)

FILES = ObjectType(
    model=File,
    slug="files",
    icon="paperclip",
    tone="gray",
    order=83,
    sections=(Section("File", ("name", "size", "description"), fixed=True), RELATED_TO),
    columns=("name", *LINKS, "owner", "created_at"),
    highlights=("size", "owner", "created_at"),
    detail=("created_at", *LINKS),
    related=tuple(Related(link, ("name", "owner", "created_at"), sort=("-created_at",)) for link in LINKS),
    before_save=_measure,
    timeline=False,
    own_form=True,
)
