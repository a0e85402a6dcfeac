"""Routes for runs that are planned: begin, watch, share out, cancel and resume."""

from typing import Any

from django.db.models import Exists, OuterRef, QuerySet
from django.http import Http404
from drf_spectacular.utils import OpenApiParameter
from rest_framework.request import Request

from apps.registry import endings, nodes, rollouts
from apps.registry.api.plumbing import STAFF, many, route
from apps.registry.errors import BadInput
from apps.registry.models import Rollout, Run
from apps.workplace.fields import whole_numbers
from deskgym.spec.runs import Claim, Ended, NewPlan, Release, Status
from seeds import catalogue

Statuses, Claims, Endings = many("Statuses", Status), many("Claims", Claim), many("Endings", Ended)
LISTED = 50


def _runs() -> QuerySet[Run]:
    """Staff see no run that has a held-out task."""
    held_out = Rollout.objects.filter(run=OuterRef("id"), task__in=sorted(catalogue.hidden() or ()))
    return Run.objects.filter(~Exists(held_out), settings__isnull=False)


def _find(id: str, *, steering: bool = False) -> Run:
    run = _runs().filter(id=id).first()
    if run is None:
        raise Http404(f"There is no run {id!r} that `deskgym run` began.")
    if steering:
        _require_admin_for(run.distributed)
    return run


def _require_admin_for(distributed: bool) -> None:
    if distributed and catalogue.hidden() is not None:
        raise BadInput("A distributed run takes an admin's token, since workers run its agent's code.")


@route("POST", Status, NewPlan, roles=STAFF)
def begin(body: NewPlan) -> Status:
    """Begin a run with all its rollouts."""
    _require_admin_for(body.distributed)
    for task in {each.task for each in body.rollouts}:
        catalogue.find(task)
    return rollouts.status(rollouts.plan(body))


@route("GET", Statuses, roles=STAFF)
def latest(request: Request) -> Any:
    """The newest planned runs."""
    return Statuses([*map(rollouts.status, _runs().order_by("-created_at", "id")[:LISTED])])


@route("GET", Status, roles=STAFF)
def show(request: Request, id: str) -> Status:
    """How far a run has come."""
    return rollouts.status(_find(id))


@route("GET", Endings, query=[OpenApiParameter("start", int)], roles=STAFF)
def ended(request: Request, id: str) -> Any:
    """The next thousand rollouts that have ended, from the place `start`."""
    start = whole_numbers([request.query_params.get("start", "0")])
    if not start:
        raise BadInput("`start` takes a whole number.")
    return Endings(rollouts.ended(_find(id), start[0]))


@route("POST", Claims, roles=STAFF)
def claim(request: Request, id: str) -> Any:
    """Take a rollout to play, if one waits. A node with no room takes none, so it uses up no tries."""
    run = _find(id, steering=True)
    nodes.require_room()
    return Claims([*filter(None, [rollouts.claim(run)])])


@route("POST", Claims, Release, roles=STAFF)
def release(body: Release, id: str, place: int) -> Any:
    """Report on a claim. One whose episode never began waits again, if it has a try left."""
    rollouts.release(_find(id, steering=True), place, body)
    return Claims([])


@route("POST", Status, roles=STAFF)
def cancel(request: Request, id: str) -> Status:
    """Start no more episodes, and end the live ones as errored. What has been graded stays."""
    run = _find(id, steering=True)
    _set_cancelled(run, True)
    _abort_live(run, "Its run was cancelled.")
    return rollouts.status(run)


@route("POST", Status, roles=STAFF)
def resume(request: Request, id: str) -> Status:
    """Have each rollout that has not been graded wait again."""
    run = _find(id, steering=True)
    if not run.distributed:
        _abort_live(run, "Its run was resumed by another command.")
    rollouts.reopen(run)
    _set_cancelled(run, False)
    return rollouts.status(run)


def _set_cancelled(run: Run, cancelled: bool) -> None:
    run.cancelled = cancelled
    run.save(update_fields=["cancelled"])


def _abort_live(run: Run, reason: str) -> None:
    for episode in run.episodes.filter(status="live"):
        endings.abort(episode, reason)
