"""The list of users, and its dialogs."""

from dataclasses import replace
from functools import partial

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.views.decorators.http import require_POST, require_safe

from apps.administration import users
from apps.administration.pages import Page, show
from apps.administration.views import tables
from apps.crm.objects.customers import ZONES
from apps.workplace import access, fulltext
from apps.workplace.fields import Form, LookupField
from apps.workplace.models import Organization, Staff
from apps.workplace.objects.declaration import Section, declared
from apps.workplace.requests import DeskRequest
from apps.workplace.responses import counted, refresh, sent, show_form, toast
from apps.workplace.rights import Role
from apps.workplace.skins import skin_of
from apps.workplace.views.shell import query_of

AS_EDITED = replace(
    declared(Staff),
    sections=(
        Section("About", ("name", "email", "role", "manager", "title", "department"), fixed=True),
        Section("Reaching them", ("phone", "zone", "day_starts", "day_ends"), fixed=True),
    ),
    columns=("name",),
    choices={"zone": {zone: zone for zone in ZONES}},
)


class SuccessorForm(Form):
    successor = LookupField(Staff.objects.filter(active=True), "/people/lookup/", label="Reassign to")


@require_safe
def _index(request: DeskRequest) -> HttpResponse:
    text, role = query_of(request), request.GET.get("role", "")
    staff = access.visible(request.staff, Staff).select_related("manager")
    staff = staff.filter(fulltext.matching(Staff, text)) if text else staff
    staff = staff.filter(role=role) if role in Role.values else staff
    page = Paginator(staff, tables.PAGE_SIZE).get_page(request.GET.get("page"))
    context = {"page": page, "text": text, "role": role, "roles": [("", "All roles"), *Role.choices]}
    return show(request, "administration/users.html", context)


def _new(request: DeskRequest) -> HttpResponse:
    return tables.edit(
        request, AS_EDITED, create=users.add_user, initial={"zone": Organization.objects.get().zone}
    )


def _deactivate(request: DeskRequest, pk: int) -> HttpResponse:
    staff = access.fetch(request.staff, Staff, pk, "edit")
    words = skin_of(request).words
    held = [words(counted(rows.count(), kind.singular, kind.plural)) for kind, rows in users.holdings(staff)]
    form = (SuccessorForm if held else Form)(sent(request))
    if form.is_valid():
        with form.catching():
            users.deactivate(request.staff, staff, **form.cleaned_data)
            return toast(refresh(request), f"{staff} was deactivated.")
    context = {
        "form": form,
        "staff": staff,
        "held": held,
        "reports": staff.reports.filter(active=True).count(),
    }
    return show_form(request, "administration/deactivate.html", context)


@require_POST
def _reactivate(request: DeskRequest, pk: int) -> HttpResponse:
    staff = users.reactivate(request.staff, access.fetch(request.staff, Staff, pk))
    return toast(refresh(request), f"{staff} was reactivated.")


PAGE = Page(
    slug="users",
    title="Users",
    icon="users",
    group="People",
    about="Everyone who can sign in, with their role and manager.",
    routes={
        "": _index,
        "new/": _new,
        "<int:pk>/": partial(tables.edit, kind=AS_EDITED, update=users.update_user),
        "<int:pk>/deactivate/": _deactivate,
        "<int:pk>/reactivate/": _reactivate,
    },
)
