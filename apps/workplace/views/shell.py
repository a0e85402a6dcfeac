"""Home, the app switcher, global search and notifications."""

from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.http import urlencode
from django.views.decorators.http import require_POST, require_safe

from apps.workplace import access, clock
from apps.workplace.extensions import Hit, HomePanel, SearchSource, registered
from apps.workplace.models import Notification
from apps.workplace.navigation import APP_COOKIE, apps_for, tabs_for
from apps.workplace.notifications import mark_read
from apps.workplace.panels import drawn
from apps.workplace.requests import DeskRequest
from apps.workplace.responses import Option, go, options, refresh
from apps.workplace.skins import skin_of

SUGGESTED = 5
PREVIEWED = 3
MAX_HITS = 50
MAX_NOTIFICATIONS = 20


@require_safe
def home(request: DeskRequest) -> HttpResponse:
    hour = timezone.localtime(clock.now()).hour
    panels = registered(HomePanel)
    context = {
        "greeting": f"Good {'morning' if hour < 12 else 'afternoon' if hour < 18 else 'evening'}",
        "main": drawn(request, [each for each in panels if not each.side]),
        "side": drawn(request, [each for each in panels if each.side]),
    }
    return render(request, "home.html", context)


@require_safe
def open_app(request: DeskRequest, key: str) -> HttpResponse:
    if key not in [app.key for app in apps_for(request.staff)]:
        raise Http404("You have no app by that name.")
    response = go(request, next((tab.url for tab in tabs_for(request.staff) if key in tab.apps), "/"))
    response.set_cookie(APP_COOKIE, key, httponly=True, samesite="Strict")
    return response


def query_of(request: DeskRequest) -> str:
    return request.GET.get("q", "").replace("\0", "").strip()[:200]


def _found(request: DeskRequest, limit: int) -> list[tuple[SearchSource, list[Hit]]]:
    text = query_of(request)
    found = [(each, list(each.find(request.staff, text, limit))) for each in registered(SearchSource) if text]
    return [(source, hits) for source, hits in found if hits]


@require_safe
def suggest(request: DeskRequest) -> HttpResponse:
    text, skin = query_of(request), skin_of(request)
    found = sorted(_found(request, SUGGESTED), key=lambda group: group[1][0].label.lower() != text.lower())
    hits = [
        Option(hit.url, hit.label, hit.detail, skin.words(each.label)) for each, hits in found for hit in hits
    ]
    return options([Option(f"/search/?{urlencode({'q': text})}", f"Show all results for “{text}”"), *hits])


@require_safe
def search(request: DeskRequest) -> HttpResponse:
    within = request.GET.get("in", "")
    groups = [
        {
            "source": source,
            "count": f"{MAX_HITS}+" if hits[MAX_HITS:] else len(hits),
            "hits": hits[: MAX_HITS if within else PREVIEWED] if within in ("", source.label) else [],
            "more": not within and len(hits) > PREVIEWED,
        }
        for source, hits in _found(request, MAX_HITS + 1)
    ]
    context = {"global_query": query_of(request), "groups": groups, "within": within}
    return render(request, "search.html", context)


@require_safe
def notifications(request: DeskRequest) -> HttpResponse:
    latest = list(access.visible(request.staff, Notification)[:MAX_NOTIFICATIONS])
    context = {"notifications": latest, "unread": any(not each.read for each in latest)}
    return render(request, "shell/notifications.html", context)


@require_POST
def read_notifications(request: DeskRequest, pk: int | None = None) -> HttpResponse:
    opened = None if pk is None else access.fetch(request.staff, Notification, pk)
    mark_read(request.staff, opened)
    return go(request, opened.url) if opened and opened.url else refresh(request)
