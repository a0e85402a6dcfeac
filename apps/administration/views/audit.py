"""The audit log's page."""

from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.views.decorators.http import require_safe

from apps.administration import audit
from apps.administration.pages import Page, show
from apps.administration.views.tables import PAGE_SIZE
from apps.workplace.fields import DateField, Form
from apps.workplace.models import Export, Staff
from apps.workplace.requests import DeskRequest
from apps.workplace.skins import Skin, skin_of

LOGS = {"changes": "Changes", "exports": "Exports", "refused": "Refused attempts"}


def _names(skin: Skin) -> dict[str, str]:
    named = {label: skin.words(kind.singular.capitalize()) for label, kind in audit.kinds().items()}
    return {**named, audit.PICKLISTS: "Picklist value"}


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
    for name in audit.LACKS[log]:
        del form.fields[name]
    rows = audit.entries(log, **form.cleaned_data) if form.is_valid() else Export.objects.none()
    page = Paginator(rows, PAGE_SIZE).get_page(request.GET.get("page"))
    lines: list[Any] = list(page)
    if log == "changes":
        lines = [
            (each, names.get(each.change.model, each.change.model))
            for each in audit.explained(request.staff, lines)
        ]
    elif log == "exports":
        lines = [(each, names.get(each.model, each.model), _columns(each)) for each in lines]
    context = {"logs": LOGS, "log": log, "form": form, "page": page, "lines": lines}
    return show(request, "administration/audit.html", context)


def _columns(export: Export) -> str:
    attributes = kind.attributes if (kind := audit.kinds().get(export.model)) else {}
    return ", ".join(attributes[name].label if name in attributes else name for name in export.columns)


PAGE = Page(
    slug="audit",
    title="Audit log",
    icon="scroll-text",
    group="Data",
    about="Who changed what, what was exported, and what was refused. The newest is first.",
    routes={"": _index},
)
