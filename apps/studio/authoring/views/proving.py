"""Prove: audit the draft, and publish it once the audit is clean."""

from django.http import HttpResponse
from django.views.decorators.http import require_POST

from apps.registry.errors import BadInput
from apps.studio.access import StudioRequest
from apps.studio.authoring import drafts, proving, publishing, remedies
from apps.studio.authoring.drafts import Work
from apps.studio.authoring.forms.scene import PublishForm
from apps.studio.authoring.views.routing import drafting, staged, step_page
from apps.workplace.responses import go, refresh, sent, toast


@staged
def prove(request: StudioRequest, work: Work) -> HttpResponse:
    form = PublishForm(sent(request), initial={"id": publishing.suggested_id(work.plan)})
    form.fields["id"].disabled = work.draft.edits is not None
    if form.is_valid():
        try:
            work.plan.id = form.cleaned_data["id"].lower()
            edition = publishing.publish(work, proving.proven(work))
        except BadInput as error:
            form.add_error("id", str(error))
        else:
            return toast(go(request, f"/studio/tasks/{edition.task}/"), f"{edition.task} is published.")
    proof, count = proving.current(work), len(work.plan.takes)
    holes = {(probe.seed % count, remedies.of(probe)): None for probe in (proof.holes if proof else [])}
    context = {
        "form": form,
        "lacking": [
            (text, f"{drafts.url_of(work.draft, n)}{step}/")
            for text, n, step in publishing.lacking(work.plan)
        ],
        "proof": proof,
        "outdated": proof is None and bool(work.draft.proof),
        "holes": [(number + 1, drafts.url_of(work.draft, number), remedy) for number, remedy in holes],
        "held": sorted({(not p.should_pass, p.probe) for p in (proof.results if proof else []) if p.ok}),
    }
    response = step_page(request, work, "prove", context)
    response.status_code = 422 if form.errors else 200
    return response


@drafting
@require_POST
def start(request: StudioRequest, work: Work) -> HttpResponse:
    proving.start(work)
    return refresh(request)


@drafting
def poll(request: StudioRequest, work: Work) -> HttpResponse:
    proof = proving.latest(work.draft)
    waiting = proof and proof.state == "running" and str(proof.played) == request.GET.get("played")
    return HttpResponse(status=204) if waiting else refresh(request)
