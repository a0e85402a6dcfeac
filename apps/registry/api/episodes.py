"""Routes for one episode, from start to trace."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.http import Http404
from rest_framework.request import Request

from apps.registry import callers, endings, lifecycle, traces
from apps.registry.api.plumbing import STAFF, route
from apps.registry.errors import HasEnded
from apps.registry.models import Episode
from apps.simulation import voicing
from deskgym.spec import EpisodeInfo, Progress, Trace, Verdict
from deskgym.spec.actions import Ask
from deskgym.spec.control import Aborting, Clock, Finishing, NewEpisode, NewStep, Reply, StepReceipt, Waiting


def find(id: str) -> Episode:
    episode = callers.episodes().filter(id=id).first()
    if episode is None:
        raise Http404(f"There is no episode {id!r}.")
    return episode


@route("POST", EpisodeInfo, NewEpisode, roles=STAFF)
def start_episode(body: NewEpisode) -> EpisodeInfo:
    """Copy the company, set the task's scene, and give the URL that signs a browser in."""
    return lifecycle.describe(lifecycle.start(body))


@route("GET", EpisodeInfo, roles=STAFF)
def show_episode(request: Request, id: str) -> EpisodeInfo:
    """An episode, with its verdict once it has ended."""
    return lifecycle.describe(find(id))


@route("POST", StepReceipt, NewStep, roles=STAFF)
def record_step(body: NewStep, id: str) -> StepReceipt:
    """Store an action and what followed. At a limit, the episode is graded on the state reached."""
    episode = find(id)
    steps, limit = lifecycle.record(episode, body)
    verdict = endings.finish(episode, ending=limit) if limit else None
    return StepReceipt(steps=steps, reward=lifecycle.pay(episode, verdict), verdict=verdict)


@route("POST", Clock, Waiting, roles=STAFF)
def wait(body: Waiting, id: str) -> Clock:
    """Move the simulated clock."""
    with _voiced(find(id)) as episode:
        return Clock(now=lifecycle.wait(episode, body.minutes))


@route("POST", Reply, Ask, roles=STAFF)
def ask(body: Ask, id: str) -> Reply:
    """Put a question to the requester. It is journalled, and takes no simulated time."""
    with _voiced(find(id)) as episode:
        return Reply(reply=lifecycle.ask(episode, body.text))


@contextmanager
def _voiced(episode: Episode) -> Iterator[Episode]:
    """If the model that voices people fails meanwhile, the episode ends as errored."""
    yield episode
    with lifecycle.living(episode):
        reason = voicing.outage()
    if reason:
        endings.abort(episode, reason)
        raise HasEnded(reason)


@route("GET", Progress, roles=STAFF)
def progress(request: Request, id: str) -> Progress:
    """How the checks stand now. For the trainer, never for the agent."""
    return lifecycle.progress(find(id))


@route("POST", EpisodeInfo, roles=STAFF)
def fork(request: Request, id: str) -> EpisodeInfo:
    """A new episode with this one's saved state and steps."""
    return lifecycle.describe(lifecycle.fork(find(id)))


@route("POST", EpisodeInfo, roles=STAFF)
def renew(request: Request, id: str) -> EpisodeInfo:
    """Renew the lease, as any other call or page request does."""
    episode = find(id)
    with lifecycle.living(episode):
        return lifecycle.describe(episode)


@route("POST", Verdict, Finishing, roles=STAFF)
def finish(body: Finishing, id: str) -> Verdict:
    """End and grade the episode. Called again, it gives the same verdict."""
    return endings.finish(
        find(id), answer=body.answer, outcome=body.outcome, ending=body.ending, usage=body.usage
    )


@route("POST", Verdict, Aborting, roles=STAFF)
def abort(body: Aborting, id: str) -> Verdict:
    """End the episode as errored, with no reward: for faults that are not the agent's."""
    return endings.abort(find(id), body.reason)


@route("GET", Trace, roles=STAFF)
def trace(request: Request, id: str) -> Trace:
    """Actions, observations, requests, journal and verdict."""
    return traces.trace(find(id))
