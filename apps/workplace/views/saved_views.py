"""Saving, pinning and deleting a list's views."""

from django import forms
from django.http import Http404, HttpResponse
from django.views.decorators.http import require_POST

from apps.workplace import access, fields
from apps.workplace.models import SavedView
from apps.workplace.objects.declaration import ObjectType
from apps.workplace.objects.listing import Listing
from apps.workplace.objects.saved_views import delete_view, pin_view, save_view
from apps.workplace.requests import DeskRequest
from apps.workplace.responses import go, refresh, refusing, sent, show_form, toast


class ViewForm(fields.Form):
    name = forms.CharField(label="View name", max_length=80)
    audience = forms.ChoiceField(label="Who can see it", choices=SavedView.Audience, widget=forms.RadioSelect)


def _fetch(request: DeskRequest, kind: ObjectType, pk: int) -> SavedView:
    view = access.fetch(request.staff, SavedView, pk, "edit")
    if view.model != kind.model._meta.label:
        raise Http404("This list has no such view.")
    return view


def save(request: DeskRequest, kind: ObjectType, pk: int | None = None) -> HttpResponse:
    listing = Listing(request.staff, kind, request.GET)
    view = None if pk is None else _fetch(request, kind, pk)
    initial = {"name": view.name, "audience": view.audience} if view else {"audience": SavedView.Audience.ME}
    form = ViewForm(sent(request), initial=initial)
    if form.is_valid():
        with form.catching():
            view = save_view(request.staff, kind, view, **form.cleaned_data, **listing.saved_as())
            return toast(go(request, f"{kind.url}?view={view.pk}"), f"View “{view}” was saved.")
    return show_form(request, "lists/save_view.html", {"form": form, "view": view})


@require_POST
def delete(request: DeskRequest, kind: ObjectType, pk: int) -> HttpResponse:
    view = _fetch(request, kind, pk)
    delete_view(request.staff, view)
    return toast(go(request, kind.url), f"View “{view}” was deleted.")


@require_POST
@refusing
def pin(request: DeskRequest, kind: ObjectType) -> HttpResponse:
    view = request.GET.get("view", "")
    pin_view(request.staff, kind, view=view)
    return toast(refresh(request), "This list now opens at this view." if view else "The view was unpinned.")
