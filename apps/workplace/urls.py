"""The shell's pages, and those of every declared object."""

from collections.abc import Callable, Iterator

from django.http import HttpResponse
from django.urls import URLPattern, path

from apps.workplace.models import Dashboard, Report
from apps.workplace.objects.declaration import OBJECTS, ObjectType
from apps.workplace.views import (
    bulk,
    dashboards,
    editing,
    grid,
    imports,
    lists,
    records,
    recycling,
    reports,
    saved_views,
    shell,
    tailoring,
)

Routes = dict[str, Callable[..., HttpResponse]]


def _routes(kind: ObjectType) -> Routes:
    reading: Routes = {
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
    }
    writes = not kind.read_only
    groups: list[tuple[object, Routes]] = [
        (not kind.part_of, reading),
        (writes, {"<int:pk>/edit/": editing.edit, "<int:pk>/delete/": recycling.delete}),
        (writes and not kind.own_form, {"new/": editing.new}),
        (
            writes and not kind.part_of,
            {"<int:pk>/row/": grid.row, "rows/": grid.save, "change/": bulk.change},
        ),
        (writes and kind.owned, {"delete/": bulk.delete, "restore/": recycling.restore}),
        (writes and kind.owned and not kind.own_form, {"import/": imports.start}),
        (writes and kind.path, {"<int:pk>/move/": editing.move}),
    ]
    return {route: view for applies, routes in groups if applies for route, view in routes.items()}


def _patterns(kind: ObjectType) -> Iterator[URLPattern]:
    for route, view in _routes(kind).items():
        name = kind.model._meta.label_lower if view is records.show else ""
        yield path(f"{kind.slug}/{route}", view, {"kind": kind}, name=name)
    if not kind.part_of:
        yield path(f"reports/build/{kind.slug}/", reports.build, {"kind": kind})
        for view in (reports.filters, reports.columns, reports.save, reports.export):
            yield path(f"reports/build/{kind.slug}/{view.__name__}/", view, {"kind": kind})


urlpatterns = [
    path("", shell.home),
    path("apps/<slug:key>/", shell.open_app),
    path("search/", shell.search),
    path("search/suggest/", shell.suggest),
    path("notifications/", shell.notifications),
    path("notifications/read/", shell.read_notifications),
    path("notifications/<int:pk>/", shell.read_notifications),
    path("bin/", recycling.index),
    path("imports/<int:pk>/", imports.proceed),
    path("imports/<int:pk>/result/", imports.result),
    path("reports/", reports.index, {"model": Report}),
    path("reports/new/", reports.new),
    path("reports/<int:pk>/", reports.show),
    path("reports/<int:pk>/delete/", reports.delete, {"model": Report}),
    path("dashboards/", reports.index, {"model": Dashboard}),
    path("dashboards/new/", dashboards.save),
    path("dashboards/<int:pk>/", dashboards.show),
    path("dashboards/<int:pk>/edit/", dashboards.save),
    path("dashboards/<int:pk>/add/", dashboards.add),
    path("dashboards/<int:pk>/charts/<int:chart>/", dashboards.arrange),
    path("dashboards/<int:pk>/delete/", reports.delete, {"model": Dashboard}),
    *(pattern for kind in OBJECTS.values() for pattern in _patterns(kind)),
]
