"""A planned run, from the client's side: begin it, play its claims, follow it, and read its results."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress

from deskgym.agents.base import Agent
from deskgym.aio import Gym
from deskgym.aio.storable import storable
from deskgym.client.api import Api, checked, route
from deskgym.errors import BadInput, DeskgymError, EpisodeEnded
from deskgym.runs import runner
from deskgym.runs.report import abridged
from deskgym.runs.results import Result, Results
from deskgym.runs.runner import Job
from deskgym.spec.control import Trace
from deskgym.spec.runs import Claim, Ended, NewPlan, Release, Settings, Status

POLL_SECONDS = 0.5


async def begin(api: Api, jobs: Sequence[Job], settings: Settings, **about: object) -> Status:
    rollouts = [{"task": j.task, "version": j.version, "seed": j.seed, "number": j.rollout} for j in jobs]
    plan = checked(NewPlan, agent=settings.agent[:200], settings=settings, rollouts=rollouts, **about)
    return await api.post("plans", plan, Status, slow=True)


async def status(api: Api, run: str) -> Status:
    return await api.get(route("plans", run), Status)


async def leave(api: Api, run: str, *, interrupted: bool) -> None:
    """A run that its only player leaves unfinished is cancelled, so that nobody waits for it.

    What is in play is another player's, unless we were interrupted while an episode of ours was being made.
    """
    with suppress(DeskgymError):
        now = await status(api, run)
        if not now.over and (interrupted or not now.playing):
            await api.post(route("plans", run, "cancel"), None, Status)


async def play_next(gym: Gym, run: str, settings: Settings, agent: Callable[[], Agent]) -> Result | None:
    """Claim a rollout, and play it. None if none waits."""
    for claim in await gym._api.post(route("plans", run, "claims"), None, list[Claim]):
        job = Job(claim.task, claim.version, claim.seed, claim.number, place=claim.place)
        try:
            # A worker that is full should hand the rollout back, and not sit on it.
            result = await runner.play(gym, run, job, agent(), settings, wait=0)
        except (BadInput, EpisodeEnded) as refusal:
            result = runner.unplayed(job, refusal)
        note, error = (str(storable(text or "", 2000)) for text in (result.note, result.verdict.error))
        report = Release(attempt=claim.attempt, seconds=result.seconds, note=note, error=error)
        # The claim lapses by itself.
        with suppress(DeskgymError):
            await gym._api.post(route("plans", run, "claims", str(claim.place)), report, list[Claim])
        return result
    return None


async def follow(api: Api, run: str, seen: Callable[[Status], None]) -> Status:
    """Until it is over."""
    while True:
        seen(now := await status(api, run))
        if now.over:
            return now
        await asyncio.sleep(POLL_SECONDS)


async def results(api: Api, run: str, *, traces: bool = False) -> Results:
    now, found = await status(api, run), list[Ended]()
    path = route("plans", run, "rollouts")
    while page := await api.get(path, list[Ended], start=found[-1].place + 1 if found else 0):
        found += page
    played = Results(run, now.settings.agent, now.checkpoint, interrupted=now.ended < now.total)
    for place, each in enumerate(found):
        told = {name: getattr(each, name) for name in ("instance", "prompt", "steps", "seconds", "usage")}
        result = Result(each.episode, each.version, each.number, each.verdict, note=each.note or None, **told)
        if traces and each.episode:
            with suppress(BadInput):
                trace = await api.get(route("episodes", each.episode, "trace"), Trace)
                result.trace = abridged(trace.steps, runner.screenshots_for(place, len(found)))
        played.episodes.append(result)
    return played
