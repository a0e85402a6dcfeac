"""Sign in by password or by a one-time link, and sign out."""

import hashlib
from typing import Any

from django import forms
from django.contrib import auth
from django.core.cache import cache
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from apps.studio import credentials
from apps.studio.access import StudioRequest, problem, requires
from apps.studio.models import Member
from apps.workplace.fields import Form
from apps.workplace.responses import go, sent, show_form

TRIES, PAUSE_MINUTES = 10, 5
BY_LINK = "came_by_link"


class SignInForm(Form):
    username = forms.CharField(
        max_length=150, widget=forms.TextInput({"autocomplete": "username", "autofocus": True})
    )
    password = forms.CharField(
        max_length=200, strip=False, widget=forms.PasswordInput({"autocomplete": "current-password"})
    )


def sign_in(request: StudioRequest) -> HttpResponse:
    if request.user.is_authenticated and request.method == "GET":
        return go(request, _home())
    form = SignInForm(sent(request))
    if form.is_valid():
        name, password = form.cleaned_data["username"].lower(), form.cleaned_data["password"]
        tries = f"sign-in-{hashlib.sha256(name.encode()).hexdigest()}"
        cache.add(tries, 0, PAUSE_MINUTES * 60)
        if cache.incr(tries) > TRIES:
            form.add_error(None, f"Too many tries. Wait {PAUSE_MINUTES} minutes, or ask an admin for a link.")
        elif member := auth.authenticate(request, username=name, password=password):
            cache.delete(tries)
            _let_in(request, member, by_link=False)
            wanted = request.GET.get("next", "")
            return go(request, wanted if url_has_allowed_host_and_scheme(wanted, None) else _home())
        else:
            form.add_error(None, "That username and password don't match.")
    return show_form(request, "studio/access/sign_in.html", {"form": form})


def by_link(request: StudioRequest, secret: str) -> HttpResponse:
    """Only a POST spends the link, so a chat program that previews it can't. The page sends that itself."""
    if request.method == "POST" and (member := credentials.use_link(secret)):
        _let_in(request, member, by_link=True)
        return go(request, _home())
    link = credentials.link_for(secret)
    if link is None and request.user.is_authenticated:
        return go(request, _home())
    return render(request, "studio/access/link.html", {"link": link}, status=200 if link else 410)


@requires()
@require_POST
def sign_out(request: StudioRequest) -> HttpResponse:
    auth.logout(request)
    return go(request, reverse("studio:sign-in"))


def stale_page(request: HttpRequest, **kwargs: Any) -> HttpResponse:
    return problem(request, 403, "This page is out of date", "Nothing was saved. Reload the page.")


def _let_in(request: StudioRequest, member: Member, *, by_link: bool) -> None:
    request.session.clear_expired()
    auth.login(request, member)
    request.session[BY_LINK] = by_link


def _home() -> str:
    return reverse("studio:home")
