"""Each task of the mix is played by every side in turn, so that a slow minute slows them all."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from statistics import fmean

from deskgym.aio import Gym
from deskgym.bench import mix, processes
from deskgym.bench.figures import Figure, spread, timed, times_faster
from deskgym.bench.phases import Phases
from deskgym.bench.rival import Rival
from deskgym.errors import BrowserError, ServerError
from deskgym.spec.task import Mode, Task

MODES: tuple[Mode, ...] = ("browser", "tools")
# A closed context's processes end a little later, and their time is the episode's.
_AFTERMATH_SECONDS = 0.2


@dataclass
class Side:
    resets: list[float] = field(default_factory=list)
    steps: list[float | None] = field(default_factory=list)
    passed: int = 0
    phases: Phases = field(default_factory=Phases)
    cpu: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    """Seconds for each stage of an episode, and each part of deskgym."""

    @property
    def timed_steps(self) -> list[float]:
        return [each for each in self.steps if each is not None]


class Race:
    def __init__(self, gym: Gym, tasks: Sequence[Task]) -> None:
        self._gym, self._tasks = gym, tasks
        self._sides: dict[str, Side] = defaultdict(Side)

    async def run(self, rival: Rival | None, waits: Sequence[bool], say: Callable[[str], None]) -> None:
        for task in self._tasks:
            say(f"Playing {task.id}.")
            for mode in MODES:
                # The first play compiles templates, which would count against whichever side came first.
                await self._ours(task, mode, Side())
                await self._ours(task, mode, self._sides[mode])
            for wait in waits:
                assert rival
                await self._theirs(rival, task, wait)

    async def _ours(self, task: Task, mode: Mode, side: Side) -> None:
        steps: list[float] = []
        readings = [processes.cpu_seconds()]
        with timed(side.resets):
            episode = await self._gym.episode(task.id, mode=mode, purpose="scripted", judge="none")
            await episode.observe()
        readings.append(processes.cpu_seconds())
        with side.phases.watched():
            async for _ in mix.play(episode, task, steps):
                pass
        readings.append(processes.cpu_seconds())
        if not await mix.passes(episode, task):
            raise ServerError(f"The reference of {task.id} did not pass in {mode} mode.")
        await asyncio.sleep(_AFTERMATH_SECONDS)
        readings.append(processes.cpu_seconds())
        for stage, before, after in zip(("start", "steps", "end"), readings, readings[1:], strict=False):
            side.cpu[stage].update(processes.since(before, after))
        side.steps += steps

    async def _theirs(self, rival: Rival, task: Task, waits: bool) -> None:
        side, starting = self._sides["defaults" if waits else "no_waits"], list[float]()
        with timed(starting):
            episode = await self._gym.episode(task.id, purpose="scripted", judge="none")
        actions = [action.model_dump() for action in mix.moves(task, "browser")]
        times = await rival.ask(
            url=episode.url, context=episode.context_options, actions=actions, waits=waits
        )
        side.resets.append(starting[0] + times["reset"])
        side.steps += times["steps"]
        side.passed += await mix.passes(episode, task)

    def browser_reset(self) -> Figure:
        hurried = spread(self._sides["no_waits"].resets)
        ours, theirs = self._sides["browser"].resets, self._sides["defaults"].resets
        return times_faster(ours, theirs, baseline_without_waits=hurried)

    def step(self) -> Figure:
        figure, times = self._against("defaults"), self._sides["browser"].phases.times
        figure["details"]["mean_ms"] = {"step": fmean(self._sides["browser"].timed_steps)} | {
            phase: fmean(samples) for phase, samples in times.items()
        }
        return figure

    def step_no_waits(self) -> Figure:
        return self._against("no_waits")

    def _against(self, name: str) -> Figure:
        both = zip(self._sides["browser"].steps, self._sides[name].steps, strict=True)
        pairs = [(ours, theirs) for ours, theirs in both if ours and theirs]
        if not pairs:
            raise BrowserError("BrowserGym could do none of the actions.")
        return times_faster(
            [ours for ours, _ in pairs],
            [theirs for _, theirs in pairs],
            tasks=[task.id for task in self._tasks],
            baseline_passed=self._sides[name].passed,
            steps_left_out=len(self._sides[name].steps) - len(pairs),
        )

    def tool_step(self) -> Figure:
        tools = self._sides["tools"]
        means = {"step": fmean(tools.timed_steps), "record": fmean(tools.phases.times["record"])}
        return times_faster(tools.timed_steps, self._sides["browser"].timed_steps, mean_ms=means)

    def core_hour(self) -> Figure:
        costs = {mode: self._costs(self._sides[mode]) for mode in MODES}
        ours, baseline = (3600 / costs[mode]["cpu_s_per_episode"] for mode in ("tools", "browser"))
        unit = "episodes"
        return {"ours": ours, "baseline": baseline, "unit": unit, "ratio": ours / baseline, "details": costs}

    def _costs(self, side: Side) -> Figure:
        episodes, stages = len(side.resets), {stage: parts.total() for stage, parts in side.cpu.items()}
        by_part = sum(side.cpu.values(), Counter[str]())
        return {
            "steps_per_episode": len(side.steps) / episodes,
            "cpu_s_per_episode": sum(stages.values()) / episodes,
            "cpu_s_to_start": stages["start"] / episodes,
            "cpu_s_per_step": stages["steps"] / len(side.steps),
            "cpu_s_to_end": stages["end"] / episodes,
            "cpu_s_per_episode_by_part": {part: seconds / episodes for part, seconds in by_part.items()},
        }
