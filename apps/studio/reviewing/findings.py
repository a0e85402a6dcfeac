"""A reviewer marks an episode, and labels its rubric's criteria."""

from typing import Any

from django.http import HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_POST
from pydantic import ValidationError

from apps.registry import instances, reviews
from apps.registry.api.episodes import find
from apps.registry.errors import BadInput
from apps.registry.models import Episode
from apps.studio.access import StudioRequest, requires
from apps.studio.reviewing import queue
from apps.workplace.responses import go, refresh, toast
from deskgym.spec.base import in_words
from deskgym.spec.ledger import Review

SAID = {
    "sound": "Marked as fine.",
    "hack": "Marked as a hack. The audit now plays it as a near miss.",
    "grader-mistake": "Marked as a grader's mistake.",
}
ANSWERS = {"yes": True, "no": False, "": None}


def context(episode: Episode) -> dict[str, Any]:
    rubric, material = instances.load(episode.instance_id).rubric, reviews.material(episode)
    given = dict(episode.labels.values_list("criterion", "met"))
    criteria = [(each, given.get(each.id)) for each in rubric.criteria] if rubric and material else []
    return {"may_review": True, "material": material, "criteria": criteria}


@requires("reviewer")
@require_POST
def mark(request: StudioRequest, id: str) -> HttpResponse:
    episode = find(id)
    try:
        review = Review.model_validate(
            {name: request.POST.get(name, "").strip() for name in ("finding", "note")}
        )
    except ValidationError as error:
        raise BadInput(in_words(error)) from None
    # Its place in the queue is gone once it is marked.
    onward = go(request, queue.following(request, id)) if queue.is_open(request) else refresh(request)
    unplayable = reviews.record(episode, review, by=str(request.user))
    said = f"Marked as a hack. {unplayable}" if unplayable else SAID[review.finding]
    return toast(
        onward, said, undo=f"{reverse('studio:finding-withdraw', args=[id])}?{request.GET.urlencode()}"
    )


@requires("reviewer")
@require_POST
def withdraw(request: StudioRequest, id: str) -> HttpResponse:
    reviews.withdraw(find(id))
    page = f"{reverse('studio:episode', args=[id])}?{request.GET.urlencode()}".rstrip("?")
    return toast(go(request, page), "The finding was taken back.")


@requires("reviewer")
@require_POST
def label(request: StudioRequest, id: str) -> HttpResponse:
    answer = request.POST.get("met", "")
    if answer not in ANSWERS:
        raise BadInput("A criterion is met or not: send yes, no or nothing.")
    reviews.label(find(id), request.POST.get("criterion", ""), ANSWERS[answer], by=str(request.user))
    return HttpResponse(status=204)
