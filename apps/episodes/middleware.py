"""Bind each request on the world port to its episode, as one transaction by the agent."""

import time
from collections.abc import Callable
from http import HTTPStatus
from typing import cast

from django.db import OperationalError, transaction
from django.db.models import F
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.utils.http import url_has_allowed_host_and_scheme

from apps.episodes.files import ID, EpisodeFile
from apps.episodes.models import Header, Served
from apps.workplace.models import Attempt, Staff
from apps.workplace.requests import DeskRequest
from apps.workplace.transactions import WORLD, state, writing

COOKIE = "deskgym_episode"
ENTRY = "/enter/"
MAX_BODY = 12 * 2**20
POLICY = (
    "default-src 'self'; img-src 'self' data:; style-src-attr 'unsafe-inline'; object-src 'none'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'self'"
)
SIGNED_OUT = "You are signed out", "Open the link that you were given to sign in."
ENDED = "This episode has ended", "Nothing more can be seen or changed here."


class EpisodeMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self._route(cast(DeskRequest, request))
        response.headers.setdefault("Content-Security-Policy", POLICY)
        response.headers.setdefault("Cache-Control", "no-store")
        return response

    def _route(self, request: DeskRequest) -> HttpResponse:
        entering = request.path.startswith(ENTRY)
        ticket = request.path.removeprefix(ENTRY) if entering else request.COOKIES.get(COOKIE, "")
        if not ID.fullmatch(ticket[:16]):
            return _notice(HTTPStatus.UNAUTHORIZED, *SIGNED_OUT)
        file = EpisodeFile(ticket[:16])
        try:
            with file.bound(), writing("agent"):
                header = Header.objects.get()
                if not constant_time_compare(ticket[16:], header.secret):
                    return _notice(HTTPStatus.UNAUTHORIZED, *SIGNED_OUT)
                if state().ended:
                    return _notice(HTTPStatus.GONE, *ENDED)
                return _enter(request, ticket) if entering else self._serve(request, header)
        except OperationalError:
            if file.path.exists():
                raise
            return _notice(HTTPStatus.GONE, *ENDED)

    def _serve(self, request: DeskRequest, header: Header) -> HttpResponse:
        if header.requests >= header.request_limit:
            limit = f"An episode of this task may make {header.request_limit:,} requests."
            return _notice(HTTPStatus.TOO_MANY_REQUESTS, "Too many requests", limit)
        response = _refusal(request, header) or self._view(request, header)
        Header.objects.update(requests=F("requests") + 1, seen=time.time())
        method = (request.method or "")[:10]
        if response.status_code == HTTPStatus.FORBIDDEN:
            Attempt.objects.create(staff_id=header.persona, method=method, path=request.path[:300])
        path = request.get_full_path()[:2000]
        Served.objects.create(step=state().step, method=method, path=path, status=response.status_code)
        return response

    def _view(self, request: DeskRequest, header: Header) -> HttpResponse:
        request.staff = Staff.objects.get(pk=header.persona)
        request.skin, request.page_token = header.skin, header.page_token
        with timezone.override(request.staff.tzinfo), transaction.atomic(using=WORLD):
            response = self.get_response(request)
            if response.status_code >= HTTPStatus.BAD_REQUEST:
                transaction.set_rollback(True, using=WORLD)
        return response


def _refusal(request: DeskRequest, header: Header) -> HttpResponse | None:
    if request.method in ("GET", "HEAD", "OPTIONS"):
        return None
    if int(request.headers.get("Content-Length") or 0) > MAX_BODY:
        limit = f"One request can carry {MAX_BODY // 2**20} MB. Nothing was saved."
        return _notice(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, "That is too large", limit)
    token = request.headers.get("X-Page-Token") or request.POST.get("page_token", "")
    if not constant_time_compare(token, header.page_token):
        return _notice(HTTPStatus.CONFLICT, "This page is out of date", "Nothing was saved. Reload the page.")
    return None


def _enter(request: HttpRequest, ticket: str) -> HttpResponse:
    target = request.GET.get("next", "/")
    response = HttpResponseRedirect(target if url_has_allowed_host_and_scheme(target, None) else "/")
    response.set_cookie(COOKIE, ticket, httponly=True, samesite="Lax")
    return response


def _notice(status: HTTPStatus, title: str, text: str) -> HttpResponse:
    page = render_to_string("episodes/notice.html", {"title": title, "text": text})
    # htmx ignores error bodies, so a page that has been shut out reloads to show why.
    shut_out = status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.GONE, HTTPStatus.TOO_MANY_REQUESTS)
    return HttpResponse(page, status=status, headers={"HX-Refresh": "true"} if shut_out else {})
