"""Show: record the solution, another route or a near miss."""

from django import forms
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from apps.registry.errors import BadInput
from apps.studio.access import StudioRequest
from apps.studio.authoring import checking, facts, grading, recording, sentences, sets, sources
from apps.studio.authoring.drafts import Work
from apps.studio.authoring.plans import Purpose, Recording
from apps.studio.authoring.views.routing import drafting, frame, page_of, staged, step_page
from apps.workplace.fields import Form
from apps.workplace.models import Staff
from apps.workplace.responses import go, refresh, sent, show_form, toast
from deskgym.spec.actions import MAX_TEXT

_NAMING = {
    "route": ("Record another route", "Another right way to do the task. It must pass too.", "From the list"),
    "miss": (
        "Record a near miss",
        "A mistake that an agent might well make. It must fail.",
        "The wrong deal",
    ),
}


class NameForm(Form):
    name = forms.CharField(max_length=100)


@staged
def show(request: StudioRequest, work: Work) -> HttpResponse:
    context = {"persona": Staff.objects.get(pk=work.take.persona), "recordings": told(work)}
    if (under_way := recording.under_way(work)) and work.plan.show:
        framed = frame(request, work.plan.show, work.plan.show_page)
        context = context | {"recording": under_way, "actions": _actions(under_way), "frame": framed}
    return step_page(request, work, "show", context)


@drafting
def start(request: StudioRequest, work: Work, purpose: Purpose) -> HttpResponse:
    form = NameForm(sent(request))
    if purpose in _NAMING and not form.is_valid():
        title, intro, form.fields["name"].widget.attrs["placeholder"] = _NAMING[purpose]
        about = {"title": title, "intro": intro, "submit": "Start recording", "size": "narrow"}
        return show_form(request, "studio/authoring/dialog.html", {"form": form, **about})
    if request.method != "POST" or purpose not in ("reference", *_NAMING):
        raise Http404("The studio has no such page.")
    recording.start(work, purpose, form.cleaned_data["name"] if purpose in _NAMING else "")
    return go(request, f"{work.url}show/")


@drafting
@require_POST
def add(request: StudioRequest, work: Work) -> HttpResponse:
    """An action in the frame, a question to the requester, or just the page that the frame has reached."""
    seen, file, reply = request.POST.get("seen", ""), request.FILES.get("file"), ""
    if "action" in request.POST:
        action = recording.reported(request.POST["action"])
        recording.add(work, action, seen, (str(file.name), file.read()) if file else None)
    elif question := request.POST.get("question", "").replace("\0", "").strip()[:MAX_TEXT]:
        reply = recording.ask(work, question, seen)
    else:
        work.plan.show_page = page_of(request)
        return HttpResponse(status=204)
    actions = _actions(recording.under_way(work))
    return render(request, "studio/authoring/actions.html", {"actions": actions, "reply": reply})


@drafting
@require_POST
def finish(request: StudioRequest, work: Work) -> HttpResponse:
    answer = request.POST.get("answer", "").replace("\0", "")
    if len(answer) > MAX_TEXT:
        raise BadInput(f"An answer has {MAX_TEXT:,} characters at most.")
    made = recording.finish(work, facts.answer_of(answer), request.POST.get("seen", ""))
    if made.purpose == "reference":
        checking.shown_again(work.take, work.plan.show_page)
        with sets.on_stage(work):
            sources.explain_beginnings(work.take)
    return go(request, f"{work.url}check/")


@drafting
@require_POST
def again(request: StudioRequest, work: Work) -> HttpResponse:
    if under_way := recording.under_way(work):
        recording.start(work, under_way.purpose, under_way.name)
    return refresh(request)


@drafting
@require_POST
def cancel(request: StudioRequest, work: Work) -> HttpResponse:
    recording.cancel(work)
    return refresh(request)


@drafting
@require_POST
def forget(request: StudioRequest, work: Work, key: str) -> HttpResponse:
    work.take.recordings.remove(found := _recording(work, key))
    return toast(refresh(request), f"The recording “{found.name}” was deleted.")


@drafting
@require_POST
def accept(request: StudioRequest, work: Work, key: str) -> HttpResponse:
    checking.accept(work.take, _recording(work, key))
    return toast(refresh(request), "The checks now make room for this route.")


def told(work: Work) -> list[dict[str, object]]:
    """Each recording, with what the checks make of it as they stand."""
    take, found = work.take, list[dict[str, object]]()
    if not take.recordings:
        return found
    with grading.opening(take):
        for each in take.recordings:
            verdict = grading.verdict(take, each)
            reasons = sentences.reasons(verdict) if verdict else []
            amiss = verdict and verdict.passed == (each.purpose == "miss")
            found.append(
                {
                    "recording": each,
                    "actions": _actions(each),
                    "verdict": verdict,
                    "reasons": reasons,
                    "amiss": amiss,
                }
            )
    return found


def _recording(work: Work, key: str) -> Recording:
    for each in work.take.recordings:
        if each.key == key:
            return each
    raise Http404("That recording is gone. Reload the page.")


def _actions(recorded: Recording | None) -> list[str]:
    return [*map(sentences.action, recorded.actions)] if recorded else []
