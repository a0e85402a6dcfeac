"""The filter builder and the column chooser. Each redraws itself, and ends by changing the list's URL."""

from typing import Any

from django import forms
from django.http import HttpResponse, QueryDict
from django.shortcuts import render
from django.utils.datastructures import MultiValueDict

from apps.workplace import fields
from apps.workplace.objects.declaration import ObjectType
from apps.workplace.objects.filters import MAX_CONDITIONS, Condition, operators, value_field
from apps.workplace.objects.listing import MATCHES, SCOPES, Listing
from apps.workplace.requests import DeskRequest
from apps.workplace.responses import go, show_form
from apps.workplace.skins import Skin, skin_of

PARTS = ("field", "operator", "value")


class FilterForm(fields.Form):
    scope = forms.ChoiceField(label="Show", choices=SCOPES.items(), required=False)
    match = forms.ChoiceField(choices=MATCHES.items(), required=False)

    def __init__(self, listing: Listing, skin: Skin, conditions: list[Condition], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.conditions = conditions
        labels = [(each.name, skin.words(each.label)) for each in listing.kind.shown(listing.user)]
        for number, each in enumerate(conditions, 1):
            inputs = (
                forms.ChoiceField(choices=sorted(labels, key=lambda pair: pair[1])),
                forms.ChoiceField(choices=operators(each.attribute).items()),
                value_field(listing.user, each.attribute, each.operator),
            )
            for part, field, value in zip(
                PARTS, inputs, (each.attribute.name, each.operator, each.value), strict=True
            ):
                if field:
                    field.label = f"{part.capitalize()} {number}"
                    field.widget.attrs["data-redraw"] = part != "value"
                    self.fields[f"{part}{number}"] = field
                    self.initial[f"{part}{number}"] = field.initial if value is None else value

    def rows(self) -> list[tuple[Condition, list[forms.BoundField]]]:
        return [
            (each, [self[f"{part}{number}"] for part in PARTS if f"{part}{number}" in self.fields])
            for number, each in enumerate(self.conditions, 1)
        ]

    def written(self) -> list[str]:
        return [
            str(Condition(each.attribute, each.operator, self.cleaned_data.get(f"value{number}")))
            for number, each in enumerate(self.conditions, 1)
        ]


def _drafted(listing: Listing, sent: QueryDict) -> list[Condition]:
    """The rows as they stand. A row keeps its operator and value for as long as they fit its field."""
    conditions = []
    for number, drawn_as in enumerate(sent.getlist("drawn_as")[:MAX_CONDITIONS], 1):
        attribute = (listing.kind.shown(listing.user, [sent.get(f"field{number}", "")]) or listing.columns)[0]
        name, _, was = drawn_as.partition(":")
        allowed, operator = operators(attribute), sent.get(f"operator{number}", "")
        if name != attribute.name or operator not in allowed or was not in allowed:
            conditions.append(Condition(attribute, next(iter(allowed))))
            continue
        old, new = (value_field(listing.user, attribute, each) for each in (was, operator))
        value = (
            new.widget.value_from_datadict(sent, MultiValueDict(), f"value{number}")
            if new and type(old) is type(new)
            else None
        )
        conditions.append(Condition(attribute, operator, value))
    return conditions


def filters(request: DeskRequest, kind: ObjectType, listed: type[Listing] = Listing) -> HttpResponse:
    listing, skin, sent = listed(request.staff, kind, request.GET), skin_of(request), request.POST
    conditions = _drafted(listing, sent) if sent else listing.conditions
    step = sent.get("step", "")
    if sent and not step:
        form = FilterForm(listing, skin, conditions, data=sent)
        if form.is_valid():
            scope, match = form.cleaned_data["scope"] or None, form.cleaned_data["match"] or None
            return go(request, listing.url(f=form.written() or "", scope=scope, match=match))
        return show_form(request, "lists/filters.html", {"kind": kind, "form": form})

    if step == "add" and len(conditions) < MAX_CONDITIONS:
        conditions.append(Condition(kind.title, next(iter(operators(kind.title)))))
    conditions = [each for number, each in enumerate(conditions, 1) if step != f"remove {number}"]
    initial = {"scope": sent.get("scope", listing.scope), "match": sent.get("match", listing.match)}
    form = FilterForm(listing, skin, conditions, initial=initial)
    if (focus := f"field{len(conditions)}" if step == "add" else step) in form.fields:
        form.fields[focus].widget.attrs["autofocus"] = True
    return render(request, "lists/filters.html", {"kind": kind, "form": form, "most": MAX_CONDITIONS})


def columns(request: DeskRequest, kind: ObjectType, listed: type[Listing] = Listing) -> HttpResponse:
    listing, sent = listed(request.staff, kind, request.GET), request.POST
    wanted = kind.shown(request.staff, sent.getlist("columns")) if sent else listing.columns
    names = [each.name for each in wanted if each is not kind.title]
    verb, _, name = sent.get("step", "").partition(" ")
    if sent and not verb:
        return go(request, listing.url(columns=",".join(names)))
    if verb == "add":
        names.append(name)
    elif name in names:
        place = names.index(name)
        names.remove(name)
        if verb != "remove":
            names.insert(max(place + (1 if verb == "down" else -1), 0), name)
    chosen = kind.shown(request.staff, names)
    rest = [each for each in kind.shown(request.staff) if each not in (kind.title, *chosen)]
    context = {"kind": kind, "chosen": chosen, "rest": sorted(rest, key=lambda each: each.label)}
    return render(request, "lists/columns.html", context)
