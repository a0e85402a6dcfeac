"""Exporting every record of an object."""

from django.core.exceptions import ValidationError
from django.http import HttpResponse

from apps.administration.pages import Page, show
from apps.workplace import access
from apps.workplace.objects.cells import prepared
from apps.workplace.objects.declaration import OBJECTS
from apps.workplace.requests import DeskRequest
from apps.workplace.responses import refusing
from apps.workplace.views.bulk import download


@refusing
def _export(request: DeskRequest) -> HttpResponse:
    user = request.staff
    readable = [
        kind for kind in OBJECTS.values() if not kind.part_of and access.may(user, "read", kind.model)
    ]
    kinds = {kind.slug: kind for kind in sorted(readable, key=lambda kind: kind.plural)}
    if request.method != "POST":
        lines = [
            (kind, access.visible(user, kind.model).count(), len(kind.shown(user))) for kind in kinds.values()
        ]
        return show(request, "administration/export.html", {"lines": lines})
    if (kind := kinds.get(request.POST.get("object", ""))) is None:
        raise ValidationError("Choose an object to export.")
    columns = kind.shown(user)
    return download(request, kind, list(prepared(kind, access.visible(user, kind.model), columns)), columns)


PAGE = Page(
    slug="export",
    title="Bulk export",
    icon="download",
    group="Data",
    about="Every record and field of an object, as a CSV file. Each export is recorded in the audit log.",
    routes={"": _export},
)
