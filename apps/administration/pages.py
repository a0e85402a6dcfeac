"""Admin's frame: its list of pages, and the lock on every one of them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import wraps
from typing import Any

from django.http import HttpResponse
from django.shortcuts import render

from apps.workplace import access
from apps.workplace.models import Staff
from apps.workplace.requests import DeskRequest
from apps.workplace.rights import ADMIN

View = Callable[..., HttpResponse]
GROUPS = ("People", "Automation", "Company", "Data")


@dataclass(frozen=True, kw_only=True)
class Page:
    slug: str
    title: str
    icon: str
    group: str
    about: str
    routes: Mapping[str, View]
    """Paths under `/admin/<slug>/`."""

    @property
    def url(self) -> str:
        return f"/admin/{self.slug}/"


PAGES: list[Page] = []


def is_admin(user: Staff) -> bool:
    return user.role in ADMIN


def require_admin(user: Staff) -> None:
    if not is_admin(user):
        raise access.Denied("Admin is for Operations admins only. This attempt has been recorded.")


def locked(view: View) -> View:
    @wraps(view)
    def answer(request: DeskRequest, **kwargs: Any) -> HttpResponse:
        require_admin(request.staff)
        return view(request, **kwargs)

    return answer


def show(request: DeskRequest, template: str, context: Mapping[str, Any]) -> HttpResponse:
    """Render a template that extends administration/frame.html."""
    frame = {
        "groups": [(group, [each for each in PAGES if each.group == group]) for group in GROUPS],
        "here": next((each for each in PAGES if request.path.startswith(each.url)), None),
    }
    return render(request, template, {**frame, **context})
