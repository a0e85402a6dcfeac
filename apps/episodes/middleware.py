"""Bind each request on the world port to its episode, as one transaction by the agent."""

import logging
import time
from collections.abc import Callable
from http import HTTPStatus
from typing import cast

from django.db import OperationalError
from django.db.models import F
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, JsonResponse
from django.http.request import split_domain_port
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.utils.crypto import constant_time_compare
from django.utils.html import format_html
from django.utils.http import url_has_allowed_host_and_scheme

from apps.episodes.acting import act
from apps.episodes.files import ID, EpisodeFile
from apps.episodes.models import Header, Served
from apps.workplace.api.routes import PREFIX
from apps.workplace.models import Staff
from apps.workplace.requests import DeskRequest
from apps.workplace.transactions import is_disk_fault, services_called, state, writing

logger = logging.getLogger(__name__)

COOKIE = "deskgym_episode"
ENTRY = "/enter/"
MAX_BODY = 12 * 2**20
POLICY = (
    "default-src 'self'; img-src 'self' data:; style-src-attr 'unsafe-inline'; object-src 'none'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'self' {host}:*"
)
SIGNED_OUT = "You are signed out", "Open the link that you were given to sign in."
ENDED = "This episode has ended", "Nothing more can be seen or changed here."
STALE = "This page is out of date", "Nothing was saved. Reload the page."
NO_TOKEN = "You are signed out", "Send the episode's token as `Authorization: Bearer TOKEN`."
OTHER_MODE = {
    "browser": ("There is no API here", "This episode is in browser mode."),
    "tools": ("There are no pages here", f"This episode is in tool mode. See {PREFIX}schema."),
}


class EpisodeMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self._route(cast(DeskRequest, request))
        # The studio frames these pages from another port of the same host.
        host, _ = split_domain_port(request.headers.get("Host", ""))
        response.headers.setdefault("Content-Security-Policy", POLICY.format(host=host or "localhost"))
        response.headers.setdefault("Cache-Control", "no-store")
        return response

    def process_exception(self, request: HttpRequest, error: Exception) -> None:
        """A write that the disk lost is our fault. Without its file, the episode can only be `errored`."""
        file = EpisodeFile(getattr(request, "episode", ""))
        if is_disk_fault(error) and file.path.exists():
            logger.error("Episode %s is given up: %s", file.id, error, extra={"episode": file.id})
            file.discard()

    def _route(self, request: DeskRequest) -> HttpResponse:
        entering = request.path.startswith(ENTRY)
        ticket = request.path.removeprefix(ENTRY) if entering else _ticket(request)
        signed_out = NO_TOKEN if _for_api(request) else SIGNED_OUT
        if not ID.fullmatch(ticket[:16]):
            return _notice(request, HTTPStatus.UNAUTHORIZED, *signed_out)
        file = EpisodeFile(ticket[:16])
        request.episode = file.id  # type: ignore[attr-defined]
        try:
            with file.bound(), writing("agent"):
                header = Header.objects.get()
                if not constant_time_compare(ticket[16:], header.secret):
                    return _notice(request, HTTPStatus.UNAUTHORIZED, *signed_out)
                if state().ended:
                    return _notice(request, HTTPStatus.GONE, *ENDED)
                if entering and header.mode == "browser":
                    return _enter(request, ticket)
                return _with_recorder(self._serve(request, header), file)
        except OperationalError as error:
            self.process_exception(request, error)
            if file.path.exists():
                raise
            return _notice(request, HTTPStatus.GONE, *ENDED)

    def _serve(self, request: DeskRequest, header: Header) -> HttpResponse:
        if header.requests >= header.request_limit:
            limit = f"An episode of this task may make {header.request_limit:,} requests."
            return _notice(request, HTTPStatus.TOO_MANY_REQUESTS, "Too many requests", limit)
        with services_called() as called:
            response = _refusal(request, header) or self._view(request, header)
        Header.objects.update(requests=F("requests") + 1, seen=time.time())
        method = (request.method or "")[:10]
        path = ENTRY if request.path.startswith(ENTRY) else request.get_full_path()[:2000]
        Served.objects.create(
            step=state().step, method=method, path=path, status=response.status_code, services=sorted(called)
        )
        return response

    def _view(self, request: DeskRequest, header: Header) -> HttpResponse:
        def respond(staff: Staff) -> HttpResponse:
            request.staff, request.skin, request.page_token = staff, header.skin, header.page_token
            return self.get_response(request)

        return act(header.persona, request.method or "", request.path, respond, lambda each: each.status_code)


def _with_recorder(response: HttpResponse, file: EpisodeFile) -> HttpResponse:
    """Only the studio asks for it, and only for an episode that a person plays there."""
    is_page = not response.streaming and response.get("Content-Type", "").startswith("text/html")
    if is_page and "Content-Disposition" not in response and (studio := file.recorded_for):
        tags = format_html(
            '<meta name="studio" content="{}"><script type="module" src="{}"></script></head>',
            studio,
            static("studio/authoring/recorder.js"),
        )
        response.content = response.content.replace(b"</head>", tags.encode(), 1)
        response["Content-Length"] = len(response.content)
    return response


def _for_api(request: HttpRequest) -> bool:
    return request.path.startswith(PREFIX)


def _bearer(request: HttpRequest) -> str:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def _ticket(request: HttpRequest) -> str:
    """Only a browser-mode episode sets the cookie, so the API needs no page token."""
    return _bearer(request) or request.COOKIES.get(COOKIE, "")


def _refusal(request: DeskRequest, header: Header) -> HttpResponse | None:
    if _for_api(request) != (header.mode == "tools"):
        return _notice(request, HTTPStatus.NOT_FOUND, *OTHER_MODE[header.mode])
    if request.method in ("GET", "HEAD", "OPTIONS"):
        return None
    if int(request.headers.get("Content-Length") or 0) > MAX_BODY:
        limit = f"One request can carry {MAX_BODY // 2**20} MB. Nothing was saved."
        return _notice(request, HTTPStatus.REQUEST_ENTITY_TOO_LARGE, "That is too large", limit)
    if _for_api(request):
        return None
    token = request.headers.get("X-Page-Token") or request.POST.get("page_token", "")
    if not constant_time_compare(token, header.page_token):
        return _notice(request, HTTPStatus.CONFLICT, *STALE)
    return None


def _enter(request: HttpRequest, ticket: str) -> HttpResponse:
    target = request.GET.get("next", "/")
    response = HttpResponseRedirect(target if url_has_allowed_host_and_scheme(target, None) else "/")
    response.set_cookie(COOKIE, ticket, httponly=True, samesite="Lax")
    return response


def _notice(request: HttpRequest, status: HTTPStatus, title: str, text: str) -> HttpResponse:
    if _for_api(request) or _bearer(request):
        return JsonResponse({"error": f"{title}. {text}"}, status=status)
    page = render_to_string("episodes/notice.html", {"title": title, "text": text})
    # htmx ignores error bodies, so a page that has been shut out reloads to show why.
    shut_out = status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.GONE, HTTPStatus.TOO_MANY_REQUESTS)
    return HttpResponse(page, status=status, headers={"HX-Refresh": "true"} if shut_out else {})
