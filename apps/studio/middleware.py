"""Sessions, sign-in, CSRF and the security policy, for the studio's paths alone: the API pays for none."""

from collections.abc import Callable
from typing import Any, cast

from django.contrib.auth.middleware import AuthenticationMiddleware
from django.contrib.sessions.middleware import SessionMiddleware
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.middleware.common import CommonMiddleware
from django.middleware.csrf import CsrfViewMiddleware, get_token
from django.utils.text import Truncator

from apps.registry import callers
from apps.registry.api.plumbing import status_of
from apps.studio import framing
from apps.studio.access import StudioRequest, problem
from apps.workplace.responses import TOAST_COOKIE

PREFIX = "/studio/"
POLICY = (
    "default-src 'self'; img-src 'self' data: blob:; style-src-attr 'unsafe-inline'; object-src 'none'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'; frame-src 'self' {world}"
)


class StudioMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response
        self.csrf = CsrfViewMiddleware(self._respond)
        self.guarded = CommonMiddleware(SessionMiddleware(AuthenticationMiddleware(self.csrf)))

    def __call__(self, request: HttpRequest) -> Any:
        if not request.path.startswith(PREFIX):
            return self.get_response(request)
        response: Any = self.guarded(request)
        for cookie in response.cookies.values():
            cookie["secure"] = request.is_secure()
        return response

    def process_view(self, request: HttpRequest, *view: Any) -> HttpResponseBase | None:
        if not request.path.startswith(PREFIX):
            return None
        if request.method == "POST" and "HTTP_X_PAGE_TOKEN" not in request.META:
            request.META["HTTP_X_PAGE_TOKEN"] = request.POST.get("page_token", "")
        return self.csrf.process_view(request, *view)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        """What the API would refuse in JSON, the studio refuses as a page."""
        status = status_of(error) if request.path.startswith(PREFIX) else None
        if status is None:
            return None
        title = "That isn't here" if status == 404 else "That can't be done"
        return problem(request, status, title, Truncator(str(error) or title).chars(400))

    def _respond(self, plain: HttpRequest) -> HttpResponse:
        request = cast(StudioRequest, plain)
        request.page_token = get_token(request)
        with callers.seeing_as(getattr(request.user, "role", "")):
            response = self.get_response(request)
        policy = POLICY.format(world=framing.world_origin(request))
        response.headers.setdefault("Content-Security-Policy", policy)
        response.headers.setdefault("Cache-Control", "no-store")
        # Cookies ignore ports, so the framed workplace would show a toast that was left under its name.
        if toast := response.cookies.pop(TOAST_COOKIE, None):
            response.set_cookie("studio_toast", toast.value, path=PREFIX, samesite="Strict")
        return response
