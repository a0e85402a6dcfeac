"""The review queue, and the way from one of its episodes to the next."""

from typing import Any
from urllib.parse import urlencode

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe
from pydantic import ValidationError

from apps.registry import callers
from apps.registry.errors import BadInput
from apps.registry.models import Episode, Labelling
from apps.registry.training import scores, watch
from apps.studio.access import StudioRequest, requires
from apps.studio.browsing.rates import AGENTS
from apps.studio.reviewing import listing
from apps.workplace.responses import go
from deskgym.spec.base import in_words
from deskgym.spec.ledger import Queueing, Selection, Suspect

LENGTH = 50
RECENT = 8


@requires("reviewer")
@require_safe
def page(request: StudioRequest) -> HttpResponse:
    named = scores.selected(Selection()).filter(AGENTS).exclude(checkpoint="").order_by("checkpoint")
    checkpoints = named.values_list("checkpoint", flat=True).distinct()
    context = {
        "checkpoints": [("", "Any checkpoint"), *((name, name) for name in checkpoints)],
        "checkpoint": request.GET.get("checkpoint", ""),
        "reviewed": listing.shown().exclude(review=None).order_by("-review__at")[:RECENT],
        "labels": Labelling.objects.filter(episode__in=callers.episodes()).count(),
    }
    return render(request, "studio/review/queue.html", context | _rows(request, reading=False))


@requires("reviewer")
@require_POST
def read(request: StudioRequest) -> HttpResponse:
    """The queue again, once more traces have been looked into. What they show is stored."""
    return render(request, "studio/review/rows.html", _rows(request, reading=True))


@requires("reviewer")
@require_POST
def skip(request: StudioRequest) -> HttpResponse:
    return go(request, following(request, request.POST.get("after", "")))


def following(request: StudioRequest, id: str) -> str:
    """The page of the episode after that one, round to the first, or the queue's if there is no other."""
    ids = [suspect.episode for suspect in _suspects(request, reading=False)]
    rest = [*ids[ids.index(id) + 1 :], *ids[: ids.index(id)]] if id in ids else ids
    page = reverse("studio:episode", args=[rest[0]]) if rest else reverse("studio:queue")
    return f"{page}?{_query(request)}"


def is_open(request: StudioRequest) -> bool:
    return "queue" in request.GET


def context(request: StudioRequest, episode: Episode) -> dict[str, Any]:
    """For the viewer, while someone works through the queue."""
    if not is_open(request):
        return {}
    suspects = _suspects(request, reading=False)
    place = next((n for n, each in enumerate(suspects, 1) if each.episode == episode.id), 0)
    reasons = suspects[place - 1].reasons if place else []
    return {"queue": _query(request), "place": place, "length": len(suspects), "reasons": reasons}


def _rows(request: StudioRequest, *, reading: bool) -> dict[str, Any]:
    return {"suspects": _suspects(request, reading=reading), "queue": _query(request), "was_read": reading}


def _suspects(request: StudioRequest, *, reading: bool) -> list[Suspect]:
    try:
        asked = Queueing(checkpoint=request.GET.get("checkpoint") or None, limit=LENGTH)
    except ValidationError as error:
        raise BadInput(in_words(error)) from None
    return watch.queue(asked, reading=reading)


def _query(request: StudioRequest) -> str:
    checkpoint = request.GET.get("checkpoint")
    return urlencode({"queue": 1} | ({"checkpoint": checkpoint} if checkpoint else {}))
