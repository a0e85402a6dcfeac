"""The import dialog (file, columns, preview), and the page of its result."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe

from apps.workplace import access, fields
from apps.workplace.imports import cells, services, sheets
from apps.workplace.imports.services import Outcome, Plan
from apps.workplace.models import Upload
from apps.workplace.objects.declaration import ObjectType, labelled
from apps.workplace.requests import DeskRequest
from apps.workplace.responses import go, sent, show_form
from apps.workplace.skins import skin_of
from apps.workplace.views.bulk import attachment
from apps.workplace.views.lists import PAGE_SIZE

FROM_THE_FILE = ("", "As the file shows")


class FileForm(fields.Form):
    file = forms.FileField(
        label="CSV file",
        help_text=f"Up to {sheets.MAX_ROWS} rows and {sheets.MAX_BYTES // 2**20} MB, with a header row.",
    )
    encoding = forms.ChoiceField(choices=sheets.ENCODINGS.items())


class PlanForm(fields.Form):
    mode = forms.ChoiceField(label="What to do", choices=services.MODES.items())
    key = forms.ChoiceField(label="Find existing records by", required=False)
    date_order = forms.ChoiceField(choices=[FROM_THE_FILE, *cells.DATE_ORDERS.items()], required=False)
    decimal_mark = forms.ChoiceField(choices=[FROM_THE_FILE, *cells.DECIMAL_MARKS.items()], required=False)
    allow_duplicates = forms.BooleanField(label="Also save rows that look like duplicates", required=False)

    def __init__(self, request: DeskRequest, kind: ObjectType, sheet: sheets.Sheet, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        user, words, self.sheet = request.staff, skin_of(request).words, sheet

        def options(attributes: dict[str, Any]) -> list[tuple[str, str]]:
            return sorted(
                ((name, words(each.label)) for name, each in attributes.items()), key=lambda p: p[1]
            )

        key: Any = self.fields["key"]
        key.choices = [("", "None"), *options(services.keys(user, kind))]
        choices = [("", "Don't import"), *options(services.targets(user, kind))]
        for place, name in enumerate(services.guess(user, kind, sheet)):
            label = f"Field for {sheet.headings[place][:60] or f'column {place + 1}'}"
            self.fields[f"column{place}"] = forms.ChoiceField(label=label, choices=choices, required=False)
            self.initial[f"column{place}"] = name

    def columns(self) -> list[tuple[str, str, forms.BoundField]]:
        return [
            (heading, ", ".join(text for _, text in self.sheet.column(place)[:2]), self[f"column{place}"])
            for place, heading in enumerate(self.sheet.headings)
        ]

    def plan(self) -> Plan:
        chosen = dict(self.cleaned_data)
        return Plan([chosen.pop(f"column{place}") for place in range(len(self.sheet.headings))], **chosen)


def start(request: DeskRequest, kind: ObjectType) -> HttpResponse:
    services.targets(request.staff, kind)
    form = FileForm(sent(request), request.FILES or None)
    if form.is_valid():
        file, encoding = form.cleaned_data["file"], form.cleaned_data["encoding"]
        try:
            content = file.read(sheets.MAX_BYTES + 1)
            kept = services.upload(request.staff, kind, name=file.name, content=content, encoding=encoding)
        except ValidationError as error:
            form.add_error("file", error)
        else:
            form_of_plan = PlanForm(request, kind, services.sheet_of(request.staff, kind, kept))
            return render(request, "imports/columns.html", {"kind": kind, "file": kept, "form": form_of_plan})
    return show_form(request, "imports/file.html", {"kind": kind, "form": form})


def _fetch(request: DeskRequest, pk: int) -> tuple[ObjectType, Upload, sheets.Sheet]:
    file = access.fetch(request.staff, Upload, pk)
    kind = labelled(file.model)
    return kind, file, services.sheet_of(request.staff, kind, file)


@require_POST
def proceed(request: DeskRequest, pk: int) -> HttpResponse:
    (kind, file, sheet), step = _fetch(request, pk), request.POST.get("step")
    form = PlanForm(request, kind, sheet, data=request.POST)
    context = {"kind": kind, "file": file, "form": form}
    if form.is_valid() and step != "back":
        with form.catching():
            plan = form.plan()
            if step == "import":
                services.finish(request.staff, kind, file, plan)
                return go(request, f"/imports/{pk}/result/")
            outcomes = services.run(request.staff, kind, sheet, plan, trying=services.PREVIEWED)
            return render(request, "imports/preview.html", context | _table(sheet, outcomes))
    return (render if step == "back" else show_form)(request, "imports/columns.html", context)


def _table(sheet: sheets.Sheet, outcomes: list[Outcome]) -> dict[str, Any]:
    rows = dict(sheet.rows)
    return {"lines": [(each, " · ".join(filter(None, rows[each.row]))) for each in outcomes]}


@require_safe
def result(request: DeskRequest, pk: int) -> HttpResponse:
    kind, file, sheet = _fetch(request, pk)
    if file.result is None:
        raise Http404("This file has not been imported.")
    outcomes = sorted((Outcome(**each) for each in file.result), key=lambda each: each.outcome != "rejected")
    if "download" in request.GET:
        return attachment(f"{kind.slug}-rejected", services.rejected_rows(sheet, outcomes))
    page = Paginator(outcomes, PAGE_SIZE).get_page(request.GET.get("page"))
    context = {"kind": kind, "file": file, "page": page, "counts": services.counts(outcomes)}
    return render(request, "imports/result.html", context | _table(sheet, list(page)))
