"""A page that lists one kind of setting, with dialogs that add, edit and delete its rows."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.views.decorators.http import require_POST, require_safe

from apps.administration.pages import Page, View, show
from apps.workplace import access
from apps.workplace.models import Row
from apps.workplace.objects.cells import Reader
from apps.workplace.objects.declaration import SETTINGS, ObjectType
from apps.workplace.objects.forms import RecordForm
from apps.workplace.objects.services import create_record, delete_record, update_record
from apps.workplace.requests import DeskRequest
from apps.workplace.responses import refresh, refusing, sent, show_form, toast
from apps.workplace.skins import skin_of

PAGE_SIZE = 15


@dataclass(frozen=True)
class Table:
    kind: ObjectType
    extra: Mapping[str, Callable[[Any], str]] = field(default_factory=dict)
    """More columns, by heading. Each may follow the row's links and `prefetch`."""
    prefetch: Sequence[str] = ()
    buttons: Mapping[str, tuple[str, View]] = field(default_factory=dict)
    """More dialogs for a row: by label, the path under the row and its view."""

    def page(self, *, group: str, about: str, title: str = "") -> Page:
        SETTINGS[self.kind.model] = self.kind
        routes: dict[str, View] = {
            "": require_safe(partial(_index, table=self)),
            "new/": partial(edit, kind=self.kind),
            "<int:pk>/": partial(edit, kind=self.kind),
            "<int:pk>/delete/": require_POST(partial(_delete, kind=self.kind)),
        }
        routes |= {f"<int:pk>/{route}": view for route, view in self.buttons.values()}
        title = title or self.kind.plural.capitalize()
        return Page(
            slug=self.kind.slug, title=title, icon=self.kind.icon, group=group, about=about, routes=routes
        )


def _index(request: DeskRequest, table: Table) -> HttpResponse:
    user, kind = request.staff, table.kind
    links = [each.name for each in kind.attributes.values() if each.kind == "link"]
    rows = access.visible(user, kind.model).select_related(*links).prefetch_related(*table.prefetch)
    page = Paginator(rows, PAGE_SIZE).get_page(request.GET.get("page"))
    columns = kind.shown(user, kind.columns)
    reader = Reader(user, kind, list(page), columns)
    lines = [(row, reader.cells(row), [write(row) for write in table.extra.values()]) for row in page]
    return show(
        request,
        "administration/table.html",
        {"table": table, "columns": columns, "page": page, "lines": lines},
    )


def edit(
    request: DeskRequest,
    kind: ObjectType,
    pk: int | None = None,
    *,
    create: Callable[..., Row] | None = None,
    update: Callable[..., Row] = update_record,
    initial: Mapping[str, Any] | None = None,
) -> HttpResponse:
    user = request.staff
    row = None if pk is None else access.fetch(user, kind.model, pk, "edit")
    form = RecordForm(user, skin_of(request), kind, row, data=sent(request), initial=initial)
    if form.is_valid():
        with form.catching():
            if row:
                saved = update(user, row, seen=form.cleaned_data["seen"], **form.changes())
            elif create:
                saved = create(user, **form.changes())
            else:
                saved = create_record(user, kind.model, **form.changes())
            return toast(refresh(request), f"{kind.singular.capitalize()} “{saved}” was saved.")
    title = f"Edit {row}" if row else f"New {kind.singular}"
    return show_form(request, "records/form.html", {"form": form, "title": title, "action": request.path})


@refusing
def _delete(request: DeskRequest, kind: ObjectType, pk: int) -> HttpResponse:
    row = access.fetch(request.staff, kind.model, pk, "delete")
    delete_record(request.staff, row)
    return toast(refresh(request), f"{kind.singular.capitalize()} “{row}” was deleted.")
