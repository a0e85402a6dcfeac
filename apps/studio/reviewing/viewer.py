"""The trace viewer."""

from typing import Any

from django.db.models import QuerySet
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from apps.registry import instances
from apps.registry.api.episodes import find
from apps.registry.models import Episode
from apps.studio.access import StudioRequest, requires
from apps.studio.reviewing import findings, frames, listing, queue
from apps.studio.reviewing.frames import Frame
from deskgym.spec import Verdict
from deskgym.spec.actions import Target

SIBLINGS = 12


@requires()
@require_safe
def page(request: StudioRequest, id: str) -> HttpResponse:
    episode = find(id)
    task = instances.load(episode.instance_id)
    context: dict[str, Any] = {"episode": episode, "task": task}
    if episode.status == "live":
        return render(request, "studio/episodes/live.html", context)
    film = frames.of(episode)
    context |= {
        "verdict": Verdict.model_validate(episode.verdict),
        "frames": film,
        "eventful": [frame for frame in film if frame.effects],
        "pictured": any(frame.before and frame.before.screenshot for frame in film),
        "has_trees": any(frame.before and frame.before.tree for frame in film),
        "by_tools": episode.options["mode"] == "tools",
        "viewport": episode.options["viewport"],
        "siblings": _siblings(episode),
    }
    if request.user.has_role("reviewer"):
        context |= findings.context(episode) | queue.context(request, episode)
    return render(request, "studio/episodes/viewer.html", context)


@requires()
@require_safe
def screenshot(request: StudioRequest, id: str, number: int) -> HttpResponse:
    before = _frame(id, number).before
    if not (before and before.screenshot):
        raise Http404("That step has no screenshot.")
    kind = "png" if before.screenshot.startswith(b"\x89PNG") else "jpeg"
    return HttpResponse(before.screenshot, content_type=f"image/{kind}")


@requires()
@require_safe
def tree(request: StudioRequest, id: str, number: int) -> HttpResponse:
    frame = _frame(id, number)
    lines = frame.before.tree.split("\n") if frame.before and frame.before.tree else []
    sign = _sign(frame.action) if isinstance(frame.action, Target) else None
    hits = [n for n, line in enumerate(lines) if sign and sign in line]
    # Of several with one name, the tree's text does not say which was meant.
    shown = [(line, hits == [n]) for n, line in enumerate(lines)]
    return render(request, "studio/episodes/tree.html", {"lines": shown})


def _frame(id: str, number: int) -> Frame:
    episode = find(id)
    film = frames.of(episode) if episode.status != "live" else []
    frame = next((each for each in film if each.number == number), None)
    if frame is None:
        raise Http404(f"Episode {id} has no step {number}.")
    return frame


def _sign(target: Target) -> str | None:
    if target.ref:
        return f"[ref={target.ref}]"
    return f'{target.role} "{target.name}"' if target.name else None


def _siblings(episode: Episode) -> QuerySet[Episode]:
    """Other rollouts of its task and seed, the newest first."""
    same = listing.shown().filter(instance__task=episode.instance.task, instance__seed=episode.instance.seed)
    return same.exclude(id=episode.id).exclude(status="live")[:SIBLINGS]
