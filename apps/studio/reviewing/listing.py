"""The list of episodes, and its filters."""

from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from apps.registry import callers
from apps.registry.models import Episode, Run
from apps.studio.access import StudioRequest, requires

PAGE = 50
MAX_OPTIONS = 200
LOOKUPS = {
    "task": "instance__task",
    "status": "status",
    "checkpoint": "checkpoint",
    "run": "run_id",
    "player": "options__purpose__in",
    "finding": "review__finding",
}
PLAYERS = {"agents": ["policy", "gate"], "people": ["human"], "scripts": ["scripted"]}
STATUSES = {"passed": "Passed", "failed": "Failed", "errored": "Errored", "live": "Live"}
FINDINGS = {"sound": "Fine", "hack": "Hack", "grader-mistake": "Grader's mistake"}


def shown() -> QuerySet[Episode]:
    """The newest first. An audit's own episodes are no one's rollouts."""
    return (
        callers.episodes()
        .exclude(options__purpose="audit")
        .select_related("instance", "run", "play__player", "review")
        .defer("instance__document", "verdict")
        .order_by("-started_at", "id")
    )


@requires()
@require_safe
def episodes(request: StudioRequest) -> HttpResponse:
    chosen = {name: value for name in LOOKUPS if (value := request.GET.get(name, "").replace("\0", ""))}
    where = {
        LOOKUPS[name]: PLAYERS.get(value, []) if name == "player" else value for name, value in chosen.items()
    }
    every = callers.episodes()
    tasks = every.values_list("instance__task", flat=True).order_by("instance__task").distinct()
    checkpoints = every.exclude(checkpoint="").values_list("checkpoint", flat=True).order_by("checkpoint")
    runs = Run.objects.filter(id__in=every.values("run")).order_by("-created_at")[:MAX_OPTIONS]
    offered = {
        "task": {task: task for task in tasks},
        "status": STATUSES,
        "checkpoint": {name: name for name in checkpoints.distinct()[:MAX_OPTIONS]},
        "run": {run.id: f"{run.id[:8]} · {run.checkpoint or run.agent}" for run in runs},
        "player": {name: name.capitalize() for name in PLAYERS},
        "finding": FINDINGS,
    }
    context = {
        "page": Paginator(shown().filter(**where), PAGE).get_page(request.GET.get("page")),
        "filters": [
            (name, _options(name, offered[name], chosen.get(name)), chosen.get(name, "")) for name in LOOKUPS
        ],
        "narrowed": bool(chosen),
    }
    return render(request, "studio/episodes/list.html", context)


def _options(name: str, offered: dict[str, str], chosen: str | None) -> list[tuple[str, str]]:
    """A value that came by a link is offered too, so that the filter shows what it does."""
    linked = {chosen: chosen[:60]} if chosen and chosen not in offered else {}
    return [("", f"Any {name}"), *(linked | offered).items()]
