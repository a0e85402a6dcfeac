"""List, begin, copy and delete drafts and their variants."""

from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from apps.importing import cases, companies
from apps.registry.errors import BadInput
from apps.studio.access import StudioRequest, requires
from apps.studio.authoring import drafts, publishing
from apps.studio.authoring.drafts import Work
from apps.studio.authoring.forms.scene import BeginForm
from apps.studio.authoring.plans import Plan
from apps.studio.authoring.views.routing import drafting
from apps.workplace.fields import whole_numbers
from apps.workplace.responses import go, sent, show_form, toast

HOME = "/studio/author/"


@requires("author")
def index(request: StudioRequest) -> HttpResponse:
    listed = []
    for draft in drafts.open_to(request.user)[:200]:
        plan = Plan.model_validate_json(draft.document)
        to_do, number, step = next(iter(publishing.lacking(plan)), ("Prove and publish it.", 0, "prove"))
        step = step if plan.takes[0].prompts else "stage"
        listed.append((draft, plan, to_do, f"{drafts.url_of(draft, number)}{step}/"))
    return render(
        request, "studio/authoring/index.html", {"drafts": listed, "waiting": cases.waiting().count()}
    )


@requires("author")
def new(request: StudioRequest) -> HttpResponse:
    case = cases.find(request.GET["case"]) if "case" in request.GET else None
    if "case" in request.GET and case is None:
        raise Http404("There is no such imported case.")
    offered = {name: f"{name} (generated)" for name in companies.bases()}
    offered |= {name: f"{name} (imported)" for name in companies.names()}
    form = BeginForm(sent(request), {case.company_id: offered[case.company_id]} if case else offered)
    if not form.is_valid():
        return show_form(request, "studio/authoring/new.html", {"form": form, "case": case})
    plan = Plan(takes=[], workflow=case.workflow, stage_page=case.page) if case else Plan(takes=[])
    draft = drafts.begin(
        request.user,
        companies.find(form.cleaned_data["company"]),
        plan,
        skin=form.cleaned_data["skin"],
        persona=case.persona if case else None,
        origin=str(case.pk) if case else "",
    )
    return go(request, f"{drafts.url_of(draft)}stage/")


@requires("author")
@require_POST
def duplicate(request: StudioRequest, task: str) -> HttpResponse:
    seeds = whole_numbers([request.GET.get("seed") or "0"])
    if not seeds:
        raise BadInput("A seed is a whole number.")
    return go(request, f"{drafts.url_of(drafts.duplicate(request.user, task, seeds[0]))}ask/")


@requires("author")
@require_POST
def edit(request: StudioRequest, task: str) -> HttpResponse:
    return go(request, f"{drafts.url_of(drafts.edit(request.user, task))}check/")


@drafting
@require_POST
def copy(request: StudioRequest, work: Work) -> HttpResponse:
    return toast(go(request, f"{drafts.url_of(drafts.copy(request.user, work))}ask/"), "This is the copy.")


@drafting
@require_POST
def delete(request: StudioRequest, work: Work) -> HttpResponse:
    drafts.delete(work)
    return toast(go(request, HOME), "The draft was deleted.")


@drafting
@require_POST
def add_variant(request: StudioRequest, work: Work) -> HttpResponse:
    url = drafts.url_of(work.draft, drafts.add_variant(work))
    return toast(
        go(request, f"{url}stage/"), "Change a value in the scene or the prompt, and show the task again."
    )


@drafting
@require_POST
def remove_variant(request: StudioRequest, work: Work) -> HttpResponse:
    drafts.remove_variant(work)
    return toast(go(request, f"{drafts.url_of(work.draft)}stage/"), "The variant was removed.")
