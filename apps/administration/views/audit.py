"""The audit log: changes, exports and refused attempts."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.db.models import Q, QuerySet
from django.http import HttpResponse
from django.views.decorators.http import require_safe

from apps.administration.pages import Page, show
from apps.administration.views.tables import PAGE_SIZE
from apps.workplace import access
from apps.workplace.fields import DateField, Form
from apps.workplace.models import Attempt, Export, FieldChange, PicklistValue, Row, Staff
from apps.workplace.objects.catalog import words_in
from apps.workplace.objects.cells import prepared
from apps.workplace.objects.declaration import OBJECTS, SETTINGS, ObjectType
from apps.workplace.requests import DeskRequest
from apps.workplace.skins import Skin, skin_of

LOGS = {"changes": "Changes", "exports": "Exports", "refused": "Refused attempts"}
PICKLISTS = PicklistValue._meta.label


def _kinds() -> dict[str, ObjectType]:
    kinds = sorted([*OBJECTS.values(), *SETTINGS.values()], key=lambda kind: kind.singular)
    return {kind.model._meta.label: kind for kind in kinds if not kind.part_of}


def _names(skin: Skin) -> dict[str, str]:
    named = {label: skin.words(kind.singular.capitalize()) for label, kind in _kinds().items()}
    return {**named, PICKLISTS: "Picklist value"}


class FilterForm(Form):
    user = forms.ModelChoiceField(Staff.objects.all(), required=False, empty_label="Anyone")
    object = forms.ChoiceField()
    record = forms.CharField(required=False, max_length=200)
    first = DateField(label="From", required=False)
    last = DateField(label="To", required=False)


@require_safe
def _index(request: DeskRequest) -> HttpResponse:
    log = request.GET["log"] if request.GET.get("log") in LOGS else "changes"
    form, names = FilterForm(request.GET), _names(skin_of(request))
    form.fields["object"] = forms.ChoiceField(choices=[("", "Any"), *names.items()], required=False)
    for name in {"exports": ["record"], "refused": ["object", "record"]}.get(log, []):
        del form.fields[name]
    rows = _filtered(log, form.cleaned_data) if form.is_valid() else Export.objects.none()
    page = Paginator(rows, PAGE_SIZE).get_page(request.GET.get("page"))
    lines: list[Any] = list(page)
    if log == "changes":
        lines = _changes(request.staff, lines, names)
    elif log == "exports":
        lines = [(each, names.get(each.model, each.model), _columns(each)) for each in lines]
    context = {"logs": LOGS, "log": log, "form": form, "page": page, "lines": lines}
    return show(request, "administration/audit.html", context)


def _filtered(log: str, given: dict[str, Any]) -> QuerySet[Any]:
    model, who = {
        "changes": (FieldChange, "by"),
        "exports": (Export, "staff"),
        "refused": (Attempt, "staff"),
    }[log]
    tests = {who: "user", "model": "object", "at__date__gte": "first", "at__date__lte": "last"}
    rows: QuerySet[Any] = model._default_manager.select_related(who)  # type: ignore[attr-defined]
    rows = rows.filter(**{test: given[name] for test, name in tests.items() if given.get(name)})
    if text := given.get("record"):
        named = Q(field="deleted", old__icontains=text)
        for label, kind in _kinds().items():
            if given["object"] in ("", label):
                found = prepared(kind, kind.model._base_manager.all(), []).filter(words_in(kind, text))
                named |= Q(model=label, record_id__in=found.values("pk"))
        rows = rows.filter(named)
    return rows


def _changes(user: Staff, changes: Sequence[FieldChange], names: dict[str, str]) -> list[Any]:
    """Each with its object, its record's name and address, and its field."""
    kinds = _kinds()
    records: dict[int, Row] = {}
    for label in {each.model for each in changes} & kinds.keys():
        records |= kinds[label].model._base_manager.in_bulk([each.record_id for each in changes])
    lines = []
    for change in changes:
        kind, record = kinds.get(change.model), records.get(change.record_id)
        attribute = kind.attributes.get(change.field) if kind else None
        if kind and not access.may_see_field(user, kind.model, change.field):
            change.old = change.new = "Hidden"
        has_page = kind and record and kind.model in OBJECTS and not getattr(record, "deleted_at", None)
        lines.append(
            {
                "change": change,
                "object": names.get(change.model, change.model),
                "record": record or ("" if change.model == PICKLISTS else "(deleted)"),
                "url": kind.url_of(record) if kind and record and has_page else "",
                "field": attribute.label if attribute else change.field.replace("_", " ").capitalize(),
            }
        )
    return lines


def _columns(export: Export) -> str:
    attributes = kind.attributes if (kind := _kinds().get(export.model)) else {}
    return ", ".join(attributes[name].label if name in attributes else name for name in export.columns)


PAGE = Page(
    slug="audit",
    title="Audit log",
    icon="scroll-text",
    group="Data",
    about="Who changed what, what was exported, and what was refused. The newest is first.",
    routes={"": _index},
)
