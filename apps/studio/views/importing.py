"""The Import tab. The browser sends the files for the preview and again for the import, so none is kept."""

from collections import Counter
from typing import Any

from django.apps import apps
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_GET, require_POST

from apps.importing import cases, companies, running
from apps.importing.errors import Refused
from apps.importing.models import ImportedCase, NamedCompany
from apps.registry.errors import BadInput
from apps.registry.library import clearing, freight
from apps.studio import navigation
from apps.studio.access import StudioRequest, requires
from apps.studio.views.importing_forms import ImportForm, TaskFileForm
from apps.workplace.responses import counted, refresh, sent, show_form, toast
from deskgym.spec.importing import MAX_MB, TOO_LARGE

URL = "/studio/import/"
CASES_A_PAGE = 25


@requires("author")
@require_GET
def page(request: StudioRequest) -> HttpResponse:
    limits = {"max_bytes": MAX_MB * 2**20, "too_large": TOO_LARGE}
    return render(request, "studio/importing/page.html", {"form": ImportForm(), **limits, **_lists(request)})


@requires("author")
@require_POST
def run(request: StudioRequest) -> HttpResponse:
    form = ImportForm(request.POST, request.FILES)
    if not form.is_valid():
        return _refused(request, form.problems())
    options = form.options(preview=request.POST.get("step") != "import")
    try:
        result = running.run(options)
    except Refused as error:
        return _refused(request, [str(error)])
    context = {"result": result, "company": options.company, "made": _in_words(result.created)}
    if options.preview:
        return render(request, "studio/importing/preview.html", context)
    return render(request, "studio/importing/result.html", context | _lists(request, options.company))


@requires("author")
@require_POST
def move_case(request: StudioRequest, id: str) -> HttpResponse:
    case, workflow = _case(id), request.POST.get("workflow", "")
    if workflow not in cases.workflows():
        raise BadInput("Choose a workflow from the list.")
    cases.move(id, workflow)
    return toast(refresh(request), f"“{case.title}” now waits under {workflow}.")


@requires("author")
@require_POST
def dismiss_case(request: StudioRequest, id: str) -> HttpResponse:
    case, undoing = _case(id), "undo" in request.POST
    cases.dismiss(id, dismissed=not undoing)
    if undoing:
        return refresh(request)
    return toast(refresh(request), f"“{case.title}” was dismissed.", undo=request.path, fields={"undo": "1"})


@requires("author")
@require_POST
def delete_company(request: StudioRequest, name: str) -> HttpResponse:
    clearing.delete_company(name)
    return toast(refresh(request), f"{name} was deleted.")


@requires("author")
def add_task(request: StudioRequest) -> HttpResponse:
    form = TaskFileForm(sent(request), request.FILES or None)
    if form.is_valid():
        try:
            added = freight.unpack(form.parcel(), by=str(request.user))
        except freight.REFUSALS as error:
            form.add_error(None, str(error))
        else:
            return toast(refresh(request), f"{added.task} was added.", link=f"/studio/tasks/{added.task}/")
    return show_form(request, "studio/importing/add_task.html", {"form": form})


def _case(id: str) -> ImportedCase:
    if case := cases.find(id):
        return case
    raise Http404("There is no such imported case.")


def _refused(request: StudioRequest, problems: list[str]) -> HttpResponse:
    return show_form(request, "studio/importing/refused.html", {"problems": problems})


def _in_words(counts: dict[str, int]) -> list[str]:
    kinds = [(count, apps.get_model(label)._meta) for label, count in counts.items()]
    return [counted(count, str(kind.verbose_name), str(kind.verbose_name_plural)) for count, kind in kinds]


def _lists(request: StudioRequest, company: str = "") -> dict[str, Any]:
    company, workflow = company or request.GET.get("company", ""), request.GET.get("workflow", "")
    waiting = cases.waiting(company := company if company in companies.names() else "")
    counts = Counter(waiting.values_list("workflow", flat=True))
    workflow = workflow if workflow in counts else ""
    shown = waiting.filter(workflow=workflow) if workflow else waiting
    return {
        "cases": Paginator(shown, CASES_A_PAGE).get_page(request.GET.get("page")),
        "waiting": counts.total(),
        "counts": sorted(counts.items()),
        "only_company": company,
        "only_workflow": workflow,
        "workflows": cases.workflows(),
        "companies": [(each, _in_words(each.counts)) for each in NamedCompany.objects.all()],
    }


navigation.add(navigation.Tab("Import", URL, "upload", 30, roles=("author",)))

urlpatterns = [
    path("", page, name="import"),
    path("run/", run, name="import-run"),
    path("task-file/", add_task, name="import-task"),
    path("cases/<str:id>/workflow/", move_case, name="import-move"),
    path("cases/<str:id>/dismiss/", dismiss_case, name="import-dismiss"),
    path("companies/<str:name>/delete/", delete_company, name="import-delete"),
]
