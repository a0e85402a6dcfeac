"""An admin's list of members."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path, reverse
from django.views.decorators.http import require_POST

from apps.studio import credentials, membership, navigation
from apps.studio.access import StudioRequest, problem, requires
from apps.studio.models import Member
from apps.workplace.fields import Form
from apps.workplace.responses import go, sent, show_form, toast

ROLES = {
    "author": "Makes tasks and imports cases.",
    "reviewer": "Works through the review queue and labels rubrics.",
    "admin": "Does both, manages members, and sees held-out tasks.",
}


class MemberForm(Form):
    name = forms.CharField(label="Full name", max_length=150, required=False)
    role = forms.ChoiceField(choices=[(role, role.title()) for role in ROLES], initial="author")


class NewMemberForm(MemberForm):
    username = forms.RegexField(
        r"^[A-Za-z0-9._@+-]+\Z",
        max_length=150,
        strip=True,
        error_messages={"invalid": "Use letters, digits and . _ @ + - only."},
    )
    field_order = ["username"]


@requires("admin")
def members(request: StudioRequest) -> HttpResponse:
    return render(request, "studio/access/members.html", _listing())


@requires("admin")
def add(request: StudioRequest) -> HttpResponse:
    form = NewMemberForm(sent(request))
    if form.is_valid():
        with form.catching():
            return _show_new_link(request, membership.add(**form.cleaned_data))
    return show_form(request, "studio/access/member_dialog.html", {"form": form, "roles": ROLES})


@requires("admin")
def edit(request: StudioRequest, id: int) -> HttpResponse:
    member = get_object_or_404(Member, pk=id)
    form = MemberForm(sent(request), initial={"name": member.name, "role": member.role})
    if form.is_valid():
        with form.catching():
            membership.change(member, **form.cleaned_data)
            stepped_down = member == request.user and form.cleaned_data["role"] != "admin"
            return toast(go(request, reverse("studio:home" if stepped_down else "studio:members")), "Saved.")
    context = {"form": form, "roles": ROLES, "member": member}
    return show_form(request, "studio/access/member_dialog.html", context)


@requires("admin")
def new_link(request: StudioRequest, id: int) -> HttpResponse:
    member = get_object_or_404(Member, pk=id)
    if request.method != "POST":
        return render(request, "studio/access/link_dialog.html", {"member": member})
    membership.reactivate(member)
    return _show_new_link(request, member)


@requires("admin")
@require_POST
def deactivate(request: StudioRequest, id: int) -> HttpResponse:
    member = get_object_or_404(Member, pk=id)
    try:
        membership.deactivate(member)
    except ValidationError as error:
        return problem(request, 400, "That can't be done", error.messages[0])
    return toast(go(request, reverse("studio:members")), f"{member} was deactivated.")


def _show_new_link(request: StudioRequest, member: Member) -> HttpResponse:
    link = request.build_absolute_uri(credentials.new_link(member))
    context = {"member": member, "link": link, "days": credentials.LINK_DAYS, **_listing()}
    return render(request, "studio/access/link_dialog.html", context)


def _listing() -> dict[str, Any]:
    counted = Member.objects.annotate(live_tokens=Count("tokens", filter=Q(tokens__revoked_at=None)))
    return {"members": counted.order_by("-is_active", "username")}


navigation.add(navigation.Tab("Members", "/studio/members/", "users", 90, roles=("admin",)))
urlpatterns = [
    path("", members, name="members"),
    path("new/", add, name="member-add"),
    path("<int:id>/", edit, name="member-edit"),
    path("<int:id>/link/", new_link, name="member-link"),
    path("<int:id>/deactivate/", deactivate, name="member-deactivate"),
]
