"""Bring back an ended episode as it stood at one of its steps. Its journal is played, not its actions."""

from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from apps.episodes import recording
from apps.episodes.files import EpisodeFile, set_scene
from apps.registry import instances, judging, lifecycle, traces
from apps.registry.errors import BadInput
from apps.registry.models import Episode
from apps.registry.traces import Stored
from apps.workplace.models import State
from deskgym.spec import Task, Trace
from deskgym.spec.actions import ACTION_SCHEMA
from deskgym.spec.control import NewEpisode, TraceStep
from seeds.catalogue import salt_of

DRAWS_PER_ENTRY = 1000
"""The journal does not say how many ids refused writes drew, so each stream goes on from far past them."""


def is_finish(step: TraceStep) -> bool:
    return isinstance(step.action, dict) and step.action.get("type") == "finish"


def until(trace: Trace, last: int) -> Stored:
    """The record up to and with that step, and never the finish. What followed the last action counts too."""
    return Stored(
        steps=[step for step in trace.steps if step.number <= last and not is_finish(step)],
        requests=[request for request in trace.requests if request.step <= last],
        journal=[entry for entry in trace.journal if entry.step <= last and entry.model != "episodes.Report"],
    )


def restore(task: Task, kept: Stored, step_limit: int) -> tuple[EpisodeFile, str]:
    """A file that a browser can go on in, and its ticket."""
    work = kept.journal[len(task.setup) :]
    moments = [task.start, *(entry.at for entry in work), *(step.at for step in kept.steps if step.at)]
    file = EpisodeFile.copy_of(task.company.digest)
    with lifecycle.deleted_on_failure(file):
        with file.bound():
            set_scene(start=max(moments), salt=salt_of(task.id, task.seed), setup=[*task.setup, *work])
            State.objects.update(draws={f"{e.actor}:{e.model}": DRAWS_PER_ENTRY * len(work) for e in work})
            recording.restore(kept.steps, kept.requests)
        limit = lifecycle.REQUESTS_PER_STEP * step_limit
        return file, file.admit(persona=task.persona, skin=task.skin, mode="browser", request_limit=limit)


def resume(source: Episode, last: int, options: NewEpisode) -> tuple[Episode, Stored]:
    """A new episode of the same instance, in the browser, and what it has kept of `source`."""
    if source.status == "live":
        raise BadInput(f"Episode {source.id} is still being played.")
    task, trace = instances.load(source.instance_id), traces.trace(source)
    if not trace.journal:
        raise BadInput(f"The trace of episode {source.id} is not in this data folder.")
    kept, options = until(trace, last), judging.settled(options, None)
    step_limit = len(kept.steps) + (options.step_limit or task.step_limit)
    file, ticket = restore(task, kept, step_limit)
    with lifecycle.deleted_on_failure(file):
        episode = Episode.objects.create(
            id=file.id,
            forked_from=source,
            checkpoint=options.checkpoint,
            judge=judging.identity(options.judge),
            action_schema=ACTION_SCHEMA,
            options=options.model_dump(mode="json"),
            origin=settings.WORLD_URL,
            ticket=ticket,
            step_limit=step_limit,
            expires_at=timezone.now() + timedelta(seconds=options.lease),
            **{name: getattr(source, name) for name in ("instance_id", "partition", "zone")},
        )
    return episode, kept
