"""The shell's pages, and those of every declared object."""

from collections.abc import Callable, Iterator

from django.http import HttpResponse
from django.urls import URLPattern, path

from apps.workplace.objects.declaration import OBJECTS, ObjectType
from apps.workplace.views import bulk, editing, grid, lists, records, recycling, saved_views, shell, tailoring


def _routes(kind: ObjectType) -> Iterator[tuple[str, Callable[..., HttpResponse]]]:
    if not kind.part_of:
        yield from {
            "": lists.index,
            "lookup/": lists.lookup,
            "filters/": tailoring.filters,
            "columns/": tailoring.columns,
            "export/": bulk.export,
            "views/new/": saved_views.save,
            "views/pin/": saved_views.pin,
            "views/<int:pk>/": saved_views.save,
            "views/<int:pk>/delete/": saved_views.delete,
            "<int:pk>/": records.show,
        }.items()
    if kind.read_only:
        return
    yield from {"<int:pk>/edit/": editing.edit, "<int:pk>/delete/": recycling.delete}.items()
    if not kind.own_form:
        yield "new/", editing.new
    if not kind.part_of:
        yield from {"<int:pk>/row/": grid.row, "rows/": grid.save, "change/": bulk.change}.items()
    if kind.owned:
        yield from {"delete/": bulk.delete, "restore/": recycling.restore}.items()
    if kind.path:
        yield "<int:pk>/move/", editing.move


def _patterns(kind: ObjectType) -> Iterator[URLPattern]:
    for route, view in _routes(kind):
        name = kind.model._meta.label_lower if view is records.show else ""
        yield path(f"{kind.slug}/{route}", view, {"kind": kind}, name=name)


urlpatterns = [
    path("", shell.home),
    path("apps/<slug:key>/", shell.open_app),
    path("search/", shell.search),
    path("search/suggest/", shell.suggest),
    path("notifications/", shell.notifications),
    path("notifications/read/", shell.read_notifications),
    path("notifications/<int:pk>/", shell.read_notifications),
    path("bin/", recycling.index),
    *(pattern for kind in OBJECTS.values() for pattern in _patterns(kind)),
]
