"""The rubric of a draft."""

from contextlib import nullcontext

from django.core.exceptions import ValidationError
from django.http import Http404, HttpResponse
from django.views.decorators.http import require_POST

from apps.studio.access import StudioRequest
from apps.studio.authoring.drafts import Work
from apps.studio.authoring.forms.refining import GONE, CriterionForm, StandardCriteriaForm
from apps.studio.authoring.plans import Take
from apps.studio.authoring.views.routing import dialog, drafting
from apps.workplace.responses import refresh, sent
from deskgym.spec.rubric import MAX_CRITERIA, Criterion
from graders.judging.rubrics import shared_criteria


@drafting
def standard(request: StudioRequest, work: Work) -> HttpResponse:
    form = StandardCriteriaForm(sent(request), [each.id for each in work.take.criteria])
    return dialog(
        request,
        form,
        nullcontext(),
        lambda: _put(work.take, *(shared_criteria()[id] for id in form.cleaned_data["ids"])),
        title="Standard criteria",
        intro="Other tasks share these, and so share their calibration.",
        submit="Add",
    )


@drafting
def write(request: StudioRequest, work: Work, id: str = "") -> HttpResponse:
    known = {each.id: each for each in work.take.criteria}
    if id and id not in known:
        raise Http404(GONE)
    form = CriterionForm(sent(request), initial=dict(known[id]) if id else {})
    taken = [*known, *shared_criteria()]
    return dialog(
        request,
        form,
        nullcontext(),
        lambda: _put(work.take, form.criterion(known.get(id), taken)),
        title="Criterion",
    )


@drafting
@require_POST
def remove(request: StudioRequest, work: Work, id: str) -> HttpResponse:
    work.take.criteria = [each for each in work.take.criteria if each.id != id]
    return refresh(request)


def _put(take: Take, *criteria: Criterion) -> None:
    joined = {each.id: each for each in [*take.criteria, *criteria]}
    if len(joined) > MAX_CRITERIA:
        raise ValidationError(f"A rubric has {MAX_CRITERIA} criteria at most.")
    take.criteria = [*joined.values()]
