"""The real tasks that the benchmarks play, and how one is played."""

from collections.abc import AsyncIterator, Iterator, Sequence
from typing import TypeVar

from deskgym.aio import Episode, Gym, Step
from deskgym.bench.figures import timed
from deskgym.errors import ServerError
from deskgym.spec.actions import Action, Finish
from deskgym.spec.references import Replay
from deskgym.spec.task import Mode, Task

T = TypeVar("T")

_IN_BROWSERGYM_TOO = {"click", "fill", "select", "press", "goto", "finish"}
_LONGEST = 20


def shares(items: Sequence[T], count: int) -> Iterator[Sequence[T]]:
    """Equal runs of the items, in order. The catalogue is sorted, so each run is another kind of work."""
    count = min(count, len(items))
    for number in range(count):
        yield items[number * len(items) // count : (number + 1) * len(items) // count]


async def mix(gym: Gym, count: int) -> list[Task]:
    """From each share of the catalogue, the first task that both modes and BrowserGym can play."""
    chosen = []
    for share in shares([each for each in await gym.tasks() if each.partition != "held-out"], count):
        for summary in share:
            task = await gym.task(summary.id)
            clicks = reference(task, "browser")
            plain = all(action.type in _IN_BROWSERGYM_TOO for action in clicks)
            if plain and 1 < len(clicks) <= _LONGEST and reference(task, "tools"):
                chosen.append(task)
                break
    return chosen


def reference(task: Task, mode: Mode) -> list[Action]:
    return next((each.actions for each in task.solutions if each.mode == mode), [])


def moves(task: Task, mode: Mode) -> list[Action]:
    return [action for action in reference(task, mode) if not isinstance(action, Finish)]


def ending(task: Task, mode: Mode) -> Finish:
    return next((action for action in reference(task, mode) if isinstance(action, Finish)), Finish())


async def play(episode: Episode, task: Task, times: list[float]) -> AsyncIterator[Step]:
    """Play the reference up to its end, and time each step."""
    replay = Replay()
    for action in moves(task, episode.mode):
        resolved = replay.resolve(action)
        with timed(times):
            step = await episode.step(resolved)
        if step.observation.error:
            raise ServerError(f"The reference of {task.id} failed: {step.observation.error}")
        replay.note(action, step.observation)
        yield step


async def passes(episode: Episode, task: Task) -> bool:
    last = ending(task, episode.mode)
    return (await episode.finish(last.answer, last.outcome)).passed
