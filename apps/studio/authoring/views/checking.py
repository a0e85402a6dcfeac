"""Check: read the proposed checks, and tighten, loosen or add to them."""

from typing import cast, get_args

from django.http import Http404, HttpResponse
from django.views.decorators.http import require_POST

from apps.studio.access import StudioRequest
from apps.studio.authoring import checking, grading, sentences, sources
from apps.studio.authoring.drafts import Work
from apps.studio.authoring.forms import refining
from apps.studio.authoring.forms.checks import FORMS
from apps.studio.authoring.plans import Standing, key_of
from apps.studio.authoring.views import showing
from apps.studio.authoring.views.routing import dialog, drafting, staged, step_page
from apps.workplace.responses import refresh, sent, toast
from deskgym.spec.checks import AnyOf
from deskgym.spec.task import CompanyRule

RULES: dict[CompanyRule, str] = {
    "opt-outs": "No mail to a contact who has opted out",
    "internal-notes": "No internal note is sent outside",
    "other-customers": "No customer is told of another",
}
_NOW_OPTIONAL = "It is optional now. If your solution does it, show the task again without it."


@staged
def check(request: StudioRequest, work: Work) -> HttpResponse:
    take = work.take
    context = {
        "items": [
            (sentences.check(i.check), i.standing, bool(grading.as_allowed(i.check))) for i in take.items
        ],
        "allowances": [(key_of(rule), sentences.allowance(rule)) for rule in take.allowed],
        "unexplained": sources.unexplained(take),
        "computed": [
            (key_of(c), sentences.fact(c.value), [*map(sentences.fact, c.sources)]) for c in take.computed
        ],
        "fault": grading.fault(take),
        "kinds": {kind: form.title for kind, form in FORMS.items()},
        "rules": RULES,
        "recordings": showing.told(work),
    }
    return step_page(request, work, "check", context)


@drafting
@require_POST
def propose(request: StudioRequest, work: Work) -> HttpResponse:
    checking.propose(work.take, work.plan.show_page)
    return toast(refresh(request), "The checks were proposed again. The earlier ones are kept as dropped.")


@staged
def add(request: StudioRequest, work: Work, kind: str) -> HttpResponse:
    if kind not in FORMS:
        raise Http404("There is no such kind of check.")
    form, take = FORMS[kind](sent(request), work), work.take

    def save() -> None:
        made = form.check()
        if isinstance(made, AnyOf):
            checking.join(take, made.name, made.options)
        else:
            checking.add(take, [made])

    return dialog(request, form, checking.carefully(take), save, title=form.title, submit="Add")


@staged
def edit(request: StudioRequest, work: Work, key: str) -> HttpResponse:
    old = checking.find(work.take, key)
    form = FORMS[old.kind](sent(request), work, old)
    guard = checking.carefully(work.take)
    return dialog(
        request, form, guard, lambda: checking.replace(work.take, old, form.check()), title=form.title
    )


@staged
def condition(request: StudioRequest, work: Work, key: str) -> HttpResponse:
    old, lookup = checking.find(work.take, key), request.GET.get("lookup", "")
    part, path = request.GET.get("part", ""), request.GET.get("path", "")
    form = refining.ConditionForm(sent(request), work, old, part, lookup, path)
    guard, title = checking.carefully(work.take), f"Change: {form.about}" if lookup else "Add a condition"
    return dialog(request, form, guard, lambda: checking.replace(work.take, old, form.check()), title=title)


@staged
@require_POST
def move_part(request: StudioRequest, work: Work, key: str) -> HttpResponse:
    old, to = checking.find(work.take, key), request.GET.get("to", "")
    with checking.carefully(work.take):
        checking.replace(work.take, old, refining.with_part_moved(old, request.GET.get("part", ""), to))
    return toast(refresh(request), _NOW_OPTIONAL) if to == "spare_parts" else refresh(request)


@staged
@require_POST
def set_standing(request: StudioRequest, work: Work, key: str, standing: str) -> HttpResponse:
    if standing not in get_args(Standing):
        raise Http404("A check is required, allowed or dropped.")
    with checking.carefully(work.take):
        checking.set_standing(work.take, checking.find(work.take, key), cast(Standing, standing))
    return toast(refresh(request), _NOW_OPTIONAL) if standing == "allowed" else refresh(request)


@staged
@require_POST
def split(request: StudioRequest, work: Work, key: str) -> HttpResponse:
    if isinstance(found := checking.find(work.take, key), AnyOf):
        with checking.carefully(work.take):
            checking.split(work.take, found)
    return refresh(request)


@staged
def allow(request: StudioRequest, work: Work) -> HttpResponse:
    form, take = refining.AllowanceForm(sent(request), work), work.take
    return dialog(
        request,
        form,
        checking.carefully(take),
        lambda: take.allowed.append(form.allowance()),
        title="Allow a change",
        intro="The task neither needs this nor minds it. Any other change fails the task.",
    )


@staged
def explain(request: StudioRequest, work: Work) -> HttpResponse:
    value, form = request.GET.get("value", "")[:200], refining.SourceForm(sent(request))
    return dialog(
        request,
        form,
        checking.carefully(work.take),
        lambda: sources.explain(work.take, value, form.computed(value)),
        title=f"Where does “{value}” come from?",
        intro="An agent can only work it out from what it is shown.",
    )


@drafting
@require_POST
def withdraw(request: StudioRequest, work: Work, key: str) -> HttpResponse:
    """An allowance, or what a value was worked out from."""
    take = work.take
    take.allowed = [each for each in take.allowed if key_of(each) != key]
    take.computed = [each for each in take.computed if key_of(each) != key]
    return refresh(request)


@drafting
@require_POST
def waive(request: StudioRequest, work: Work) -> HttpResponse:
    work.take.waives = [rule for rule in RULES if rule not in request.POST.getlist("kept")]
    return refresh(request)
