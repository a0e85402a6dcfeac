"""The merge dialog: which records, and then which values."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import render

from apps.crm import merging
from apps.workplace import access, fields
from apps.workplace.extensions import ListAction, RecordAction, RecordPanel, register
from apps.workplace.models import Record, Row, Staff
from apps.workplace.objects import duplicates
from apps.workplace.objects.attributes import plain
from apps.workplace.objects.cells import Reader
from apps.workplace.objects.declaration import OBJECTS, ObjectType, declared
from apps.workplace.objects.listing import Listing
from apps.workplace.requests import DeskRequest
from apps.workplace.responses import go, refusing, sent, show_form, toast
from apps.workplace.views.bulk import selected


def plug_in() -> None:
    register(
        ListAction("Merge", _from_list),
        RecordAction("Merge", "merge", _from_record),
        RecordPanel("crm/merging/panel.html", _panel, order=5),
    )


def _from_list(user: Staff, model: type[Row]) -> str | None:
    kind = OBJECTS[model]
    return f"{kind.url}merge/" if kind.alike and kind.offers(user, "delete") else None


def _from_record(user: Staff, record: Record) -> str | None:
    kind = declared(record)
    return f"{kind.url_of(record)}merge/" if kind.alike and kind.offers(user, "delete", record) else None


def _panel(request: Any, record: Record) -> dict[str, Any] | None:
    found = [] if declared(record).lock_on(record) else duplicates.matches(request.staff, record)
    own_kind = any(type(each.record) is type(record) for each in found)
    return {"matches": found, "url": own_kind and _from_record(request.staff, record)} if found else None


class MergeForm(fields.Form):
    """One radio group for the survivor, and one for each field in which the records differ."""

    def __init__(self, user: Staff, kind: ObjectType, records: list[Row], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.records, self.kind = records, kind
        self.differing = [
            each
            for each in merging.choosable(user, kind)
            if len({plain(getattr(record, each.name) or _queue(record, each.name)) for record in records}) > 1
        ]
        self.reader = Reader(user, kind, records, self.differing)
        by_key = {str(each.pk): each for each in records}
        for name, label in (("survivor", "Record to keep"), *((e.name, e.label) for e in self.differing)):
            self.fields[name] = forms.TypedChoiceField(
                label=label, choices=[(key, key) for key in by_key], coerce=by_key.__getitem__, required=False
            )
        self.fields["survivor"].required = True

    def rows(self) -> list[tuple[forms.BoundField, list[tuple[str, str]]]]:
        return [
            (
                self[each.name],
                [
                    (str(record.pk), self.reader.text(record, each) or _queue(record, each.name))
                    for record in self.records
                ],
            )
            for each in self.differing
        ]


def _queue(record: Row, name: str) -> str:
    return str(getattr(record, "queue", None) or "") if name == "owner" else ""


@refusing
def choose(request: DeskRequest, kind: ObjectType, pk: int) -> HttpResponse:
    user = request.staff
    record = access.fetch(user, kind.model, pk, "delete")
    found = duplicates.matches(user, record) if "suggested" in request.GET else []
    likely = [each.record for each in found if type(each.record) is kind.model]
    form = fields.Form(sent(request), initial={"others": likely[: merging.MAX_MERGED - 1]})
    others = access.visible(user, kind.model).exclude(pk=pk)
    form.fields["others"] = fields.ChipsField(
        others, f"{kind.url}lookup/", label="Merge with", help_text=f"One or two other {kind.plural}."
    )
    if form.is_valid():
        with form.catching():
            return _comparison(request, kind, [record, *form.cleaned_data["others"]])
    return show_form(request, "crm/merging/choose.html", {"form": form, "record": record})


@refusing
def compare(request: DeskRequest, kind: ObjectType) -> HttpResponse:
    user, given = request.staff, request.POST
    access.require(user, "delete", kind.model)
    if "drawn" not in given:
        return _comparison(request, kind, selected(request, Listing(user, kind, request.GET)))
    keys = fields.whole_numbers(given.getlist("ids"))[: merging.MAX_MERGED + 1]
    records = [access.fetch(user, kind.model, key) for key in keys]
    if given.get("step"):
        return _comparison(request, kind, records)
    merging.check(user, records)
    form = MergeForm(user, kind, records, data=given)
    if form.is_valid():
        with form.catching():
            take = {name: source for name, source in form.cleaned_data.items() if source}
            survivor = take.pop("survivor")
            kept = merging.merge(user, survivor, [each for each in records if each != survivor], take=take)
            return toast(go(request, kind.url_of(kept)), f"{len(records)} {kind.plural} were merged.")
    return show_form(request, "crm/merging/compare.html", {"form": form, "kind": kind})


def _comparison(request: DeskRequest, kind: ObjectType, records: list[Row]) -> HttpResponse:
    """Every value starts as the survivor's. Someone else's record can't be merged at all."""
    merging.check(request.staff, records)
    for each in records:
        if not access.may(request.staff, "delete", each):
            raise ValidationError(f"You can't merge {each}, because you can't change it. Ask its owner.")
    form = MergeForm(request.staff, kind, records)
    form.initial = dict.fromkeys(form.fields, request.POST.get("survivor") or str(records[0].pk))
    return render(request, "crm/merging/compare.html", {"form": form, "kind": kind})
