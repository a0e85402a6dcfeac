"""Plays episodes side by side, under a time limit, and tries again after an outage."""

import asyncio
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from deskgym.agents.base import Agent, Attempt
from deskgym.aio import Episode, Gym
from deskgym.browser.origin import require_world
from deskgym.browser.session import Sight
from deskgym.errors import DeskgymError, EpisodeEnded, Outage
from deskgym.runs.report import abridged
from deskgym.runs.results import Result, Results
from deskgym.runs.workers import side_by_side
from deskgym.spec.actions import Finish
from deskgym.spec.control import TraceStep
from deskgym.spec.task import Mode, TaskSummary
from deskgym.spec.verdict import Verdict

REPORT_SCREENSHOTS = 400


@dataclass(frozen=True)
class Job:
    task: TaskSummary
    seed: int
    agent: Agent
    rollout: int = 0
    label: str | None = None


@dataclass(frozen=True)
class Grading:
    reward: str | Mapping[str, float] = "sparse"
    judge: str | None = None
    policy: str = ""
    self_judging: bool = False


@dataclass(frozen=True)
class Settings:
    concurrency: int = 1
    seconds: float = 600
    retries: int = 0
    sight: Sight = "tree"
    keep_traces: bool = False
    mode: Mode = "browser"
    voice: str | None = None
    company: str | None = None
    grading: Grading = field(default_factory=Grading)


class Runner:
    def __init__(self, gym: Gym, results: Results, settings: Settings) -> None:
        self._gym, self._results, self._settings = gym, results, settings

    async def play(self, jobs: Sequence[Job], finished: Callable[[Result], None]) -> None:
        """Results are added as they come, so a cancelled run keeps them. They end in the jobs' order."""
        waiting = iter(enumerate(jobs))
        by_place: dict[int, Result] = {}
        screenshots = REPORT_SCREENSHOTS // max(len(jobs), 1)

        async def work() -> None:
            for place, job in waiting:
                for _ in range(1 + self._settings.retries):
                    result = await self._play(job, screenshots or int(place < REPORT_SCREENSHOTS))
                    if result.verdict.status != "errored":
                        break
                by_place[place] = result
                self._results.episodes.append(result)
                finished(result)

        try:
            await side_by_side(work, min(self._settings.concurrency, len(jobs)))
        finally:
            self._results.episodes[:] = [by_place[place] for place in sorted(by_place)]

    async def _play(self, job: Job, screenshots: int) -> Result:
        task, results = job.task, self._results
        try:
            episode = await self._gym.episode(
                task.id,
                job.seed,
                run=results.run,
                checkpoint=results.checkpoint,
                observe=self._settings.sight,
                mode=self._settings.mode,
                voice=self._settings.voice,
                company=self._settings.company,
                reward=self._settings.grading.reward,
                judge=self._settings.grading.judge,
                policy=self._settings.grading.policy,
                self_judging=self._settings.grading.self_judging,
            )
        except Outage as outage:
            verdict = Verdict(
                task=task.id, seed=job.seed, status="errored", passed=False, reward=None, error=str(outage)
            )
            return Result(None, task.version, job.rollout, verdict, label=job.label)
        began = time.monotonic()
        attempt = Attempt(self._gym, episode, job.rollout, self._settings.seconds)
        async with episode:
            verdict = await graded(job.agent, attempt)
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
            trace=await _trace(episode, screenshots) if self._settings.keep_traces else [],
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
    with suppress(TimeoutError):
        async with asyncio.timeout(attempt.seconds):
            return await agent.play(attempt)
    return None


async def _trace(episode: Episode, screenshots: int) -> list[TraceStep]:
    try:
        return abridged((await episode.trace()).steps, screenshots)
    except DeskgymError:
        return []
