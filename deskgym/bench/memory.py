"""Memory and disk for each live episode, with a server and a browser of its own."""

import asyncio
from collections.abc import Sequence
from contextlib import AsyncExitStack, suppress

from deskgym import paths
from deskgym.aio import Episode, Gym, launch
from deskgym.bench import mix, processes
from deskgym.bench.figures import Figure
from deskgym.spec.task import Mode, Task

MOBILEGYM_MB = 400
"""What MobileGym reports for an instance. It is the one baseline that is not measured here."""

_STEPS = 3
_AT_ONCE = 2
# Longer than the server takes to close the files of ended episodes.
_REST_SECONDS = 1.5


async def memory(tasks: Sequence[Task], count: int) -> Figure:
    """The whole of server, browser and client, divided by the episodes. The target is in MB, not a ratio."""
    details = {}
    for mode in ("browser", "tools"):
        async with launch() as gym:
            details[mode] = await footprint(gym, tasks, count, mode)
    each = details["browser"]["mb_per_episode"]
    return {"ours": each, "baseline": MOBILEGYM_MB, "unit": "MB", "ratio": each, "details": details}


async def footprint(gym: Gym, tasks: Sequence[Task], count: int, mode: Mode) -> Figure:
    await (await _begun(gym, tasks[0], mode)).close()
    await asyncio.sleep(_REST_SECONDS)
    idle, turns = processes.megabytes(), asyncio.Semaphore(_AT_ONCE)
    async with AsyncExitStack() as live:

        async def add(task: Task) -> Episode:
            async with turns:
                return await live.enter_async_context(await _begun(gym, task, mode))

        episodes = await asyncio.gather(*(add(tasks[number % len(tasks)]) for number in range(count)))
        busy, disk = processes.megabytes(), sum(map(_bytes_on_disk, episodes))
    return {
        "episodes": count,
        "mb_per_episode": sum(busy.values()) / count,
        "idle_mb": idle,
        "added_mb_per_episode": {part: mb / count for part, mb in processes.since(idle, busy).items()},
        "disk_mb_per_episode": disk / processes.MB / count,
    }


async def _begun(gym: Gym, task: Task, mode: Mode) -> Episode:
    """An episode that is a few steps into its reference."""
    episode = await gym.episode(task.id, mode=mode, purpose="scripted", judge="none")
    async for _ in mix.play(episode, task, []):
        if episode.steps == _STEPS:
            break
    return episode


def _bytes_on_disk(episode: Episode) -> int:
    total = 0
    for path in (paths.home() / "episodes").glob(f"{episode.id}.*"):
        with suppress(FileNotFoundError):
            total += path.stat().st_size
    return total
