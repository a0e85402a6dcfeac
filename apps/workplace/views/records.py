"""A record's page: header, stage bar, details, related lists, history and activity."""

from collections.abc import Iterator
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from apps.workplace import access
from apps.workplace.extensions import Composer, RecordAction, RecordButton, RecordPanel, registered
from apps.workplace.models import FieldChange, Staff
from apps.workplace.objects.cells import UNAVAILABLE, Reader
from apps.workplace.objects.declaration import STAMPS, ObjectType, Path, Section
from apps.workplace.objects.related import related_lists, relations
from apps.workplace.panels import drawn
from apps.workplace.requests import DeskRequest
from apps.workplace.skins import skin_of
from apps.workplace.timeline import timeline
from apps.workplace.views.lists import PAGE_SIZE

EVENTS = ("created", "deleted", "restored", "merged")


@require_safe
def show(request: DeskRequest, kind: ObjectType, pk: int) -> HttpResponse:
    user = request.staff
    record: Any = access.fetch(user, kind.model, pk)
    reader = Reader(user, kind, [record], kind.shown(user))
    tabs = ["details", *["related"] * bool(relations(user, kind)), *["history"] * kind.owned]
    tab = request.GET["tab"] if request.GET.get("tab") in tabs else "details"
    may = {verb: kind.offers(user, verb, record) for verb in access.WRITES}
    context = {
        "kind": kind,
        "record": record,
        "url": kind.url_of(record),
        "may": may,
        "lock": kind.lock_on(record),
        "highlights": [(each, reader.html(record, each)) for each in kind.shown(user, kind.highlights)],
        "steps": _steps(kind, kind.path, record) if kind.path else None,
        "tabs": tabs,
        "tab": tab,
    }
    if tab == "details":
        context["sections"] = list(_sections(request, reader, record, editable=may["edit"]))
    elif tab == "related":
        context["related"] = related_lists(user, kind, record)
    else:
        context["page"] = Paginator(history(user, kind, record), PAGE_SIZE).get_page(request.GET.get("page"))
    if kind.owned:
        actions, panels = _buttons(RecordAction, user, record), registered(RecordPanel)
        context |= {
            "main_actions": [pair for pair in actions if pair[0].main],
            "menu_actions": [pair for pair in actions if not pair[0].main],
            "top_panels": drawn(request, [each for each in panels if each.top], record),
            "side_panels": drawn(request, [each for each in panels if not each.top], record),
        }
    if kind.owned and kind.timeline:
        context["composers"] = _buttons(Composer, user, record)
        context["timeline"] = timeline(user, record, request.GET.get("activity", ""), "all" in request.GET)
    return render(request, "records/record.html", context)


def _buttons(family: type[RecordButton], user: Staff, record: Any) -> list[tuple[Any, str]]:
    return [(each, url) for each in registered(family) if (url := each.url(user, record))]


def _steps(kind: ObjectType, path: Path, record: Any) -> dict[str, Any]:
    attribute, current = kind.attributes[path.field], getattr(record, path.field)
    values = list(attribute.choices)
    passed = values[: values.index(current)] if current in values and current not in path.lost else []
    return {
        "label": attribute.label,
        "current": current,
        "each": [
            {"value": value, "label": label, "passed": value in passed, "lost": value in path.lost}
            | {"hint": (path.hints or {}).get(value, "")}
            for value, label in attribute.choices.items()
        ],
    }


def _sections(
    request: DeskRequest, reader: Reader, record: Any, *, editable: bool
) -> Iterator[tuple[Section, Any]]:
    kind, user = reader.kind, request.staff
    frozen = kind.frozen(record)
    settable = [each for each in kind.settable(user) if editable and each.name not in frozen]
    stamps = [Section("System information", STAMPS, collapsed=True, fixed=True)] * kind.owned
    for section in (*kind.sections, *stamps):
        if attributes := kind.shown(user, section.arranged(skin_of(request))):
            yield section, [(each, reader.html(record, each), each in settable) for each in attributes]


def history(user: Staff, kind: ObjectType, record: Any) -> list[tuple[str, FieldChange]]:
    labels = {event: event.capitalize() for event in EVENTS} | {
        each.name: each.label for each in kind.shown(user)
    }
    changes = FieldChange.objects.filter(model=record._meta.label, record_id=record.pk, field__in=labels)
    lines = [(labels[change.field], change) for change in changes.select_related("by")]
    _hide_closed_links(user, kind, [change for _, change in lines])
    if not any(change.field == "created" for _, change in lines):
        # A record that came with the company has its stamps, but no line for its creation.
        lines.append(
            (labels["created"], FieldChange(at=record.created_at, by=record.created_by or record.owner))
        )
    return lines


def _hide_closed_links(user: Staff, kind: ObjectType, changes: list[FieldChange]) -> None:
    for link in (each for each in kind.attributes.values() if each.kind == "link"):
        if lines := [change for change in changes if change.field == link.name]:
            keys = {key for change in lines for key in (change.old_link, change.new_link)}
            # A record in the bin keeps its name here for those who could open it.
            rows = access.permitted(
                user, "read", link.target._base_manager.filter(pk__in=[pk for pk in keys if pk])
            )
            readable = set(rows.values_list("pk", flat=True))
            for change in lines:
                change.old = change.old if change.old_link in readable else change.old and UNAVAILABLE
                change.new = change.new if change.new_link in readable else change.new and UNAVAILABLE
