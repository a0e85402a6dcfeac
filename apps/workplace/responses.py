"""How a view answers: go somewhere, show a form again, leave a toast, offer options."""

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, dataclass
from functools import wraps
from typing import Any
from urllib.parse import quote

from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, JsonResponse, QueryDict
from django.shortcuts import render
from django.utils.text import Truncator

TOAST_COOKIE = "desk_toast"
MAX_COOKIE = 3900


@dataclass(frozen=True)
class Option:
    """A suggestion of a lookup or of chips. `detail` is the second line that tells namesakes apart."""

    value: str
    label: str
    detail: str = ""
    group: str = ""


def options(offered: Iterable[Option]) -> JsonResponse:
    return JsonResponse({"options": [asdict(option) for option in offered]})


def is_htmx(request: HttpRequest) -> bool:
    return "HX-Request" in request.headers


def go(request: HttpRequest, url: str) -> HttpResponse:
    """Load another page, whether a form, htmx or a script asked."""
    if is_htmx(request):
        return HttpResponse(status=204, headers={"HX-Redirect": url})
    return HttpResponseRedirect(url, status=303)


def refresh(request: HttpRequest) -> HttpResponse:
    """Load again the page that the request came from."""
    if is_htmx(request):
        return HttpResponse(status=204, headers={"HX-Refresh": "true"})
    came_from = request.headers.get("Referer", "")
    return go(request, came_from if came_from.startswith(request.build_absolute_uri("/")) else "/")


def sent(request: HttpRequest) -> QueryDict | None:
    """What to bind a form to. Unlike `request.POST or None`, it binds an empty POST too."""
    return request.POST if request.method == "POST" else None


def show_form(request: HttpRequest, template: str, context: Mapping[str, Any]) -> HttpResponse:
    """A form at first sight, or with status 422 once a POST has failed."""
    return render(request, template, context, status=422 if request.method == "POST" else 200)


def problem(
    request: HttpRequest, status: int, title: str, text: str, template: str = "problem.html"
) -> HttpResponse:
    """An error as a page, or as the plain text that the page's script shows in a toast."""
    if is_htmx(request):
        return HttpResponse(text, status=status, content_type="text/plain; charset=utf-8")
    icon = {403: "lock", 404: "search-x"}.get(status, "triangle-alert")
    return render(request, template, {"title": title, "text": text, "icon": icon}, status=status)


def refusing(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """For a view that has no form to mark: a service's `ValidationError` becomes a `problem`."""

    @wraps(view)
    def answer(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        try:
            return view(request, *args, **kwargs)
        except ValidationError as error:
            return problem(request, 400, "That can't be done", Truncator(" ".join(error.messages)).chars(400))

    return answer


def counted(count: int, singular: str, plural: str = "") -> str:
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"


def toast(
    response: HttpResponse,
    text: str,
    *,
    link: str = "",
    label: str = "View",
    undo: str = "",
    fields: Mapping[str, Any] | None = None,
    error: bool = False,
) -> HttpResponse:
    """Show `text` on whichever page follows. Undo POSTs `fields` to the URL `undo`, if they fit a cookie."""
    message = {"text": Truncator(text).chars(200), "link": link, "label": label, "error": error}
    undoable = {**message, "undo": {"url": undo, "fields": fields or {}}} if undo else message
    values = [quote(json.dumps(each, separators=(",", ":")), safe=":") for each in (undoable, message)]
    response.set_cookie(TOAST_COOKIE, values[len(values[0]) > MAX_COOKIE], samesite="Strict")
    return response
