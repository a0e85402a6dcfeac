"""An object's list, as a table or as a kanban, and its lookup."""

from collections import defaultdict
from typing import Any

from django.core.paginator import Paginator
from django.db.models import Count, F, Sum, Value, Window
from django.db.models.functions import RowNumber
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from apps.workplace import access, fields, formats
from apps.workplace.extensions import ListAction, registered
from apps.workplace.models import SavedView
from apps.workplace.objects.catalog import find
from apps.workplace.objects.cells import Reader, prepared
from apps.workplace.objects.declaration import ObjectType, Path
from apps.workplace.objects.listing import SCOPES, Listing
from apps.workplace.requests import DeskRequest
from apps.workplace.responses import Option, options
from apps.workplace.skins import skin_of
from apps.workplace.views.shell import query_of

PAGE_SIZE = 15
CARDS_IN_A_COLUMN = 5
LOOKED_UP = 8


@require_safe
def index(request: DeskRequest, kind: ObjectType) -> HttpResponse:
    user, skin = request.staff, skin_of(request)
    listing = Listing(user, kind, request.GET)
    saved = fields.whole_numbers([listing.view.key])
    board = kind.path if request.GET.get("as") == "kanban" else None
    context = {
        "kind": kind,
        "listing": listing,
        "query": listing.query(),
        "plural": skin.words(kind.plural),
        "views": [
            (each, each.name if each.key.isdigit() else skin.words(each.name)) for each in listing.views
        ],
        "own_view": bool(saved and access.among(user, "edit", SavedView, saved)),
        "chips": chips(request, listing),
        "kept": [
            (name, value)
            for name, values in request.GET.lists()
            if name not in ("q", "page")
            for value in values
        ],
        "may": {verb: kind.offers(user, verb) for verb in access.WRITES},
        "reported": listing.query(
            f=[*map(str, listing.conditions)], match=listing.match, scope=listing.scope
        ),
        "importable": kind.importable(user),
        "layouts": {"table": listing.url(**{"as": None}), "kanban": listing.url(**{"as": "kanban"})},
        **(_board(listing, board) if board else _table(request, listing)),
    }
    context["title"] = dict(context["views"])[listing.view]
    return render(request, "lists/board.html" if board else "lists/table.html", context)


def chips(request: DeskRequest, listing: Listing) -> list[tuple[str, str]]:
    """Each active filter, with the address of the list without it."""
    found = [] if listing.scope == "all" else [(SCOPES[listing.scope], listing.url(scope="all"))]
    for each in listing.conditions:
        rest = [str(other) for other in listing.conditions if other is not each]
        found.append(
            (f"{skin_of(request).words(each.attribute.label)} {each.predicate}", listing.url(f=rest or ""))
        )
    if listing.step:
        found.append((f"Column: {listing.step.attribute.write(listing.step.value)}", listing.url(step=None)))
    return found + [(f"Search: {listing.text}", listing.url(q=None))] * bool(listing.text)


def _editable(listing: Listing, records: list[Any]) -> set[int]:
    kind = listing.kind
    if kind.read_only:
        return set()
    return access.among(
        listing.user, "edit", kind.model, [each.pk for each in records if not kind.lock_on(each)]
    )


def _table(request: DeskRequest, listing: Listing) -> dict[str, Any]:
    page = Paginator(listing.matches(), PAGE_SIZE).get_page(request.GET.get("page"))
    records = list(page)
    reader, editable = (
        Reader(listing.user, listing.kind, records, listing.columns),
        _editable(listing, records),
    )
    directions = {
        listing.sort.removeprefix("-"): "descending" if listing.sort.startswith("-") else "ascending"
    }
    return {
        "page": page,
        "count": page.paginator.count,
        "actions": [
            (each.label, url)
            for each in registered(ListAction)
            if (url := each.url(listing.user, listing.kind.model))
        ],
        "heads": [
            (each, directions.get(each.name), listing.url(sort="-" * (listing.sort == each.name) + each.name))
            for each in listing.columns
        ],
        "rows": [(record, reader.row(record), record.pk in editable) for record in records],
    }


def _board(listing: Listing, path: Path) -> dict[str, Any]:
    user, kind, matches = listing.user, listing.kind, listing.matches()
    shown = kind.shown(user, path.card)
    summed = kind.shown(user, [path.total])
    groups = (
        matches.order_by()
        .values(step=F(path.field), unit=F("currency") if "currency" in kind.attributes else Value("USD"))
        .annotate(count=Count("id"), total=Sum(path.total) if summed else Value(0))
        .order_by("-unit")
    )
    place = Window(RowNumber(), partition_by=path.field, order_by=matches.query.order_by)  # type: ignore[arg-type]
    records = list(prepared(kind, matches, shown).annotate(place=place).filter(place__lte=CARDS_IN_A_COLUMN))
    reader, editable = Reader(user, kind, records, shown), _editable(listing, records)
    cards = defaultdict(list)
    for record in records:
        cards[getattr(record, path.field)].append((record, reader.line(record, "\n"), record.pk in editable))

    columns = []
    for value, label in kind.attributes[path.field].choices.items():
        own = [group for group in groups if group["step"] == value]
        totals = [formats.money(group["total"], group["unit"]) for group in own if group["total"]]
        columns.append(
            {
                "value": value,
                "label": label,
                "count": sum(group["count"] for group in own),
                "total": " + ".join(totals),
                "cards": cards[value],
                "url": listing.url(step=value, **{"as": None}),
            }
        )
    return {"columns": columns, "count": sum(group["count"] for group in groups)}


@require_safe
def lookup(request: DeskRequest, kind: ObjectType) -> HttpResponse:
    access.require(request.staff, "read", kind.model)
    rows = kind.model._default_manager.all()
    rows = rows if "every" in request.GET else rows.filter(kind.offered)
    found = find(request.staff, kind, rows, query_of(request), LOOKED_UP)
    return options(Option(str(record.pk), str(record), line) for record, line in found)
