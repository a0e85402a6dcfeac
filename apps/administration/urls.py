from django.http import Http404, HttpResponse
from django.urls import path
from django.views.decorators.http import require_safe

from apps.administration.pages import PAGES, locked, show
from apps.workplace.requests import DeskRequest


@require_safe
def _home(request: DeskRequest) -> HttpResponse:
    return show(request, "administration/home.html", {})


def _missing(request: DeskRequest, rest: str) -> HttpResponse:
    raise Http404("Admin has no page at this address.")


urlpatterns = [
    path("", locked(_home)),
    *(path(f"{page.slug}/{route}", locked(view)) for page in PAGES for route, view in page.routes.items()),
    # Even a guessed address is refused, and so recorded.
    path("<path:rest>", locked(_missing)),
]
