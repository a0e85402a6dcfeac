"""The open picklists and their values."""

from django import forms
from django.http import Http404, HttpResponse
from django.views.decorators.http import require_POST, require_safe

from apps.administration import picklists
from apps.administration.pages import Page, show
from apps.workplace.fields import Form
from apps.workplace.picklists import PicklistField, open_picklists
from apps.workplace.requests import DeskRequest
from apps.workplace.responses import refresh, refusing, sent, show_form, toast


class ValueForm(Form):
    label = forms.CharField()


def _fields(picklist: str) -> list[PicklistField]:
    if picklist not in (known := open_picklists()):
        raise Http404("There is no such picklist.")
    return known[picklist]


@require_safe
def _index(request: DeskRequest, picklist: str = "") -> HttpResponse:
    picklist = picklist or next(iter(open_picklists()))
    field = _fields(picklist)[0]
    offered, built_in = field.offered(), field.built_in()
    context = {
        "picklist": picklist,
        "picklists": [(key, picklists.title_of(key)) for key in open_picklists()],
        "used_by": [each.model._meta.verbose_name_plural for each in _fields(picklist)],
        "values": [
            (value, label, value in offered, value not in built_in) for value, label in field.flatchoices
        ],
    }
    return show(request, "administration/picklists.html", context)


def _edit(request: DeskRequest, picklist: str) -> HttpResponse:
    labels, value = dict(_fields(picklist)[0].flatchoices), request.GET.get("value")
    form = ValueForm(sent(request), initial={"label": labels.get(value or "")})
    if form.is_valid():
        with form.catching():
            if value is None:
                picklists.add_value(request.staff, picklist=picklist, **form.cleaned_data)
            else:
                picklists.change_value(request.staff, picklist=picklist, value=value, **form.cleaned_data)
            return toast(refresh(request), f"“{form.cleaned_data['label']}” was saved.")
    title = "New value" if value is None else f"Rename {labels.get(value, '')}"
    return show_form(request, "crm/dialog.html", {"form": form, "title": title, "submit": "Save"})


@require_POST
@refusing
def _retire(request: DeskRequest, picklist: str) -> HttpResponse:
    retired = "undo" not in request.GET
    picklists.change_value(
        request.staff, picklist=picklist, value=request.GET.get("value", ""), retired=retired
    )
    return toast(refresh(request), f"The value was {'retired' if retired else 'restored'}.")


@require_POST
@refusing
def _delete(request: DeskRequest, picklist: str) -> HttpResponse:
    picklists.delete_value(request.staff, picklist=picklist, value=request.GET.get("value", ""))
    return toast(refresh(request), "The value was deleted.")


PAGE = Page(
    slug="picklists",
    title="Picklists",
    icon="list",
    group="Company",
    about="A retired value stays on the records that have it, but can't be picked again.",
    routes={
        "": _index,
        "<slug:picklist>/": _index,
        "<slug:picklist>/value/": _edit,
        "<slug:picklist>/retire/": _retire,
        "<slug:picklist>/delete/": _delete,
    },
)
