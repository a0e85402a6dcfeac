"""A member's own name, password and API tokens."""

from typing import Any

from django import forms
from django.contrib.auth import password_validation, update_session_auth_hash
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path, reverse
from django.views.decorators.http import require_POST

from apps.studio import credentials
from apps.studio.access import StudioRequest, requires
from apps.studio.models import Member
from apps.studio.views.signing_in import BY_LINK
from apps.workplace.fields import Form
from apps.workplace.responses import go, sent, show_form, toast


def _password(label: str, kind: str, help_text: str = "") -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": f"{kind}-password"})
    return forms.CharField(label=label, max_length=200, strip=False, widget=widget, help_text=help_text)


class PasswordForm(Form):
    current = _password("Current password", "current")
    new = _password("New password", "new", "At least 8 characters, and not a common one.")
    again = _password("New password again", "new")

    def __init__(self, request: StudioRequest) -> None:
        super().__init__(sent(request))
        self.member = request.user
        # A link is how someone who has forgotten their password comes back.
        if request.session.get(BY_LINK) or not self.member.has_usable_password():
            del self.fields["current"]

    def clean_current(self) -> None:
        if not self.member.check_password(self.cleaned_data["current"]):
            raise forms.ValidationError("That isn't your password.")

    def clean_new(self) -> str:
        password_validation.validate_password(self.cleaned_data["new"], self.member)
        return str(self.cleaned_data["new"])

    def clean_again(self) -> None:
        if self.cleaned_data["again"] != self.data.get("new"):
            raise forms.ValidationError("The two passwords differ.")


class NameForm(Form):
    name = forms.CharField(label="Full name", max_length=150, required=False)


class TokenForm(Form):
    name = forms.CharField(max_length=100, help_text="Where you will use it, such as “Nightly evaluation”.")


@requires()
def account(request: StudioRequest) -> HttpResponse:
    return render(request, "studio/access/account.html", _tokens(request.user))


@requires()
def rename(request: StudioRequest) -> HttpResponse:
    form = NameForm(sent(request), initial={"name": request.user.name})
    if form.is_valid():
        Member.objects.filter(pk=request.user.pk).update(name=form.cleaned_data["name"])
        return _done(request, "Saved.")
    return _ask(request, form, "Change your name", "Save")


@requires()
def set_password(request: StudioRequest) -> HttpResponse:
    form = PasswordForm(request)
    if form.is_valid():
        request.user.set_password(form.cleaned_data["new"])
        request.user.save(update_fields=["password"])
        update_session_auth_hash(request, request.user)
        request.session.pop(BY_LINK, None)
        return _done(request, "Your password is set. Any other browser is signed out.")
    return _ask(request, form, "Set a password", "Set password")


@requires()
def new_token(request: StudioRequest) -> HttpResponse:
    form = TokenForm(sent(request))
    if form.is_valid():
        secret = credentials.new_token(request.user, form.cleaned_data["name"])
        return render(request, "studio/access/token_dialog.html", {"secret": secret, **_tokens(request.user)})
    return _ask(request, form, "New API token", "Make token")


@requires()
@require_POST
def revoke_token(request: StudioRequest, id: int) -> HttpResponse:
    token = get_object_or_404(request.user.tokens, pk=id)
    credentials.revoke(request.user.tokens.filter(pk=id))
    return _done(request, f"{token.name} was revoked.")


def _tokens(member: Member) -> dict[str, Any]:
    return {"tokens": member.tokens.filter(revoked_at=None).order_by("-id")}


def _ask(request: StudioRequest, form: Form, title: str, submit: str) -> HttpResponse:
    context = {"form": form, "title": title, "submit": submit}
    return show_form(request, "studio/access/form_dialog.html", context)


def _done(request: StudioRequest, text: str) -> HttpResponse:
    return toast(go(request, reverse("studio:account")), text)


urlpatterns = [
    path("", account, name="account"),
    path("name/", rename, name="account-name"),
    path("password/", set_password, name="account-password"),
    path("tokens/new/", new_token, name="token-add"),
    path("tokens/<int:id>/revoke/", revoke_token, name="token-revoke"),
]
