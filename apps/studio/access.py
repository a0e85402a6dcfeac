"""Who may open which page. `StudioMiddleware` hides held-out tasks from all but admins."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.urls import reverse

from apps.studio.models import Member
from apps.workplace import responses
from apps.workplace.responses import go, is_htmx

View = TypeVar("View", bound=Callable[..., HttpResponseBase])


class StudioRequest(HttpRequest):
    user: Member
    page_token: str
    """Django's CSRF token, under the name by which the shared components and scripts send it."""


def requires(*roles: str) -> Callable[[View], View]:
    """Let in those with any of `roles`, and admins. With no role named, let in anyone who is signed in."""

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: StudioRequest, /, *args: Any, **kwargs: Any) -> HttpResponseBase:
            if not request.user.is_authenticated:
                returning = request.method == "GET" and not is_htmx(request)
                query = f"?{urlencode({'next': request.get_full_path()})}" if returning else ""
                return go(request, reverse("studio:sign-in") + query)
            if not request.user.has_role(*roles):
                text = f"This needs the {' or '.join(roles)} role. An admin can change yours."
                return problem(request, 403, "You don't have access", text)
            return view(request, *args, **kwargs)

        guarded.roles = roles  # type: ignore[attr-defined]
        return cast(View, guarded)

    return decorate


def problem(request: HttpRequest, status: int, title: str, text: str) -> HttpResponse:
    return responses.problem(request, status, title, text, "studio/problem.html")
