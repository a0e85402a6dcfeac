"""Plays episodes side by side, under a time limit, and tries again after an outage."""

import asyncio
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from deskgym.agents.base import Agent, Attempt
from deskgym.aio import Episode, Gym
from deskgym.browser.origin import require_world
from deskgym.errors import DeskgymError, EpisodeEnded, Outage
from deskgym.runs.report import abridged
from deskgym.runs.results import Result, Results
from deskgym.runs.workers import side_by_side
from deskgym.spec.actions import Finish
from deskgym.spec.control import NewEpisode, TraceStep
from deskgym.spec.runs import Settings
from deskgym.spec.verdict import Verdict

REPORT_SCREENSHOTS = 400


@dataclass(frozen=True)
class Job:
    task: str
    version: str
    seed: int
    rollout: int = 0
    label: str | None = None
    place: int | None = None
    """In a planned run."""
    agent: Agent | None = None
    """In place of the run's."""


@dataclass
class Runner:
    """Plays a whole run in this process."""

    gym: Gym
    results: Results
    agent: Agent
    settings: Settings
    concurrency: int = 1
    keep_traces: bool = False

    async def play(self, jobs: Sequence[Job], finished: Callable[[Result], None]) -> None:
        """Results are added as they come, so a cancelled run keeps them. They end in the jobs' order."""
        waiting = iter(enumerate(jobs))
        by_place: dict[int, Result] = {}

        async def work() -> None:
            for place, job in waiting:
                screenshots = screenshots_for(place, len(jobs)) if self.keep_traces else None
                for _ in range(1 + self.settings.retries):
                    agent = job.agent or self.agent
                    result = await play(self.gym, self.results.run, job, agent, self.settings, screenshots)
                    if result.verdict.status != "errored":
                        break
                by_place[place] = result
                self.results.episodes.append(result)
                finished(result)

        try:
            await side_by_side(work, min(self.concurrency, len(jobs)))
        finally:
            self.results.episodes[:] = [by_place[place] for place in sorted(by_place)]


def screenshots_for(place: int, count: int) -> int:
    return REPORT_SCREENSHOTS // count or int(place < REPORT_SCREENSHOTS)


async def play(
    gym: Gym,
    run: str,
    job: Job,
    agent: Agent,
    settings: Settings,
    screenshots: int | None = None,
    **more: Any,
) -> Result:
    """One try. With `screenshots`, the result has its trace."""
    options = (
        settings.model_dump(include=NewEpisode.model_fields.keys() & Settings.model_fields.keys()) | more
    )
    try:
        episode = await gym.episode(
            job.task, job.seed, run=run, rollout=job.place, observe=settings.sight, **options
        )
    except Outage as outage:
        return unplayed(job, outage)
    began = time.monotonic()
    attempt = Attempt(gym, episode, job.rollout, settings.seconds)
    async with episode:
        verdict = await graded(agent, attempt)
    return Result(
        episode.id,
        episode.version,
        job.rollout,
        verdict,
        instance=episode.instance,
        prompt=episode.prompt,
        steps=episode.steps,
        seconds=time.monotonic() - began,
        usage=attempt.usage,
        note=attempt.note,
        label=job.label,
        trace=[] if screenshots is None else await _trace(episode, screenshots),
    )


def unplayed(job: Job, cause: Exception) -> Result:
    return Result(
        None, job.version, job.rollout, Verdict.errored(job.task, job.seed, str(cause)), label=job.label
    )


async def graded(agent: Agent, attempt: Attempt) -> Verdict:
    episode = attempt.episode
    try:
        finish = await _within_time(agent, attempt)
        if not agent.uses_our_browser:
            # Another browser would have met a dead workplace without our knowing.
            await require_world(episode.url)
        if finish is None:
            attempt.note = f"The time limit of {attempt.seconds:g} seconds was reached."
            return await episode.finish(usage=attempt.usage, ending="time_limit")
        await episode.record(finish)
    except EpisodeEnded:
        return await episode.finish(usage=attempt.usage)
    except DeskgymError as error:
        return await episode.abort(str(error))
    return await episode.finish(finish.answer, finish.outcome, usage=attempt.usage)


async def _within_time(agent: Agent, attempt: Attempt) -> Finish | None:
    if agent.uses_our_browser:
        await attempt.episode.observe()
    limit = asyncio.timeout(attempt.seconds)
    watcher = asyncio.create_task(_cut_short_once_errored(attempt.episode, limit))
    try:
        async with limit:
            return await agent.play(attempt)
    except TimeoutError:
        if watcher.done():
            raise EpisodeEnded(f"The episode {attempt.episode.id} has ended.") from None
        return None
    finally:
        watcher.cancel()


async def _cut_short_once_errored(episode: Episode, limit: asyncio.Timeout) -> None:
    """A busy agent can't know that its run was cancelled, and would keep its place until its time is up.

    One whose episode was graded is left alone, since it may be saving its own records.
    """
    await episode._until_errored()
    if not limit.expired():
        limit.reschedule(0)


async def _trace(episode: Episode, screenshots: int) -> list[TraceStep]:
    try:
        return abridged((await episode.trace()).steps, screenshots)
    except DeskgymError:
        return []
