"""Routes for tasks and runs."""

import secrets
from typing import Any

from django.http import Http404
from drf_spectacular.utils import OpenApiParameter
from pydantic import ValidationError
from rest_framework.request import Request

from apps.registry import callers, instances, lifecycle, models
from apps.registry.api.plumbing import STAFF, many, route
from apps.registry.errors import BadInput
from apps.registry.library import misses
from apps.registry.training.partitions import Partitions
from deskgym.spec import Task, TaskSummary
from deskgym.spec.base import in_words
from deskgym.spec.control import NewEpisode, NewRun, Run
from seeds import catalogue

TaskList = many("TaskList", TaskSummary)
PATTERN = OpenApiParameter("pattern", str, many=True, description="Such as `crm.*`.")
INSTANCE = [OpenApiParameter("seed", int), OpenApiParameter("company", str), OpenApiParameter("skin", str)]


@route("GET", TaskList, query=[PATTERN, OpenApiParameter("lineage", str)], roles=STAFF)
def list_tasks(request: Request) -> Any:
    """The tasks that match any pattern, or all of them."""
    standing = Partitions(request.query_params.get("lineage"))
    return TaskList([*map(standing.summary, catalogue.matching(request.query_params.getlist("pattern")))])


@route("GET", Task, query=INSTANCE, roles=STAFF)
def show_task(request: Request, id: str) -> Task:
    """One seed's instance, with its checks and solutions. Never show it to an agent."""
    try:
        asked = NewEpisode.model_validate({**request.query_params.dict(), "task": id})
    except ValidationError as error:
        raise BadInput(in_words(error)) from None
    task = instances.load(instances.key_for(id, asked.seed, asked.company, asked.skin))
    near_misses = [*task.near_misses, *misses.of(task)]
    return task.model_copy(
        update={"partition": Partitions().of(catalogue.find(id)), "near_misses": near_misses}
    )


@route("POST", Run, NewRun, roles=STAFF)
def start_run(body: NewRun) -> Run:
    """Open a run, which groups the episodes that name it."""
    run = models.Run.objects.create(id=secrets.token_hex(8), **body.model_dump())
    return Run(id=run.id, **body.model_dump())


@route("GET", Run, roles=STAFF)
def show_run(request: Request, id: str) -> Run:
    """A run with its episodes."""
    run = models.Run.objects.filter(id=id).first()
    if run is None:
        raise Http404(f"There is no run {id!r}.")
    episodes = [*map(lifecycle.describe, callers.episodes().filter(run=run).order_by("started_at", "id"))]
    return Run(id=run.id, episodes=episodes, **{name: getattr(run, name) for name in NewRun.model_fields})
