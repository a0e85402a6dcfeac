"""Runs the benchmarks that were asked for. Those that play the same episodes share them."""

import asyncio
import json
import subprocess
import sys
from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass
from pathlib import Path

from deskgym import paths
from deskgym.aio import launch
from deskgym.bench.figures import Figure
from deskgym.bench.memory import memory
from deskgym.bench.mix import mix
from deskgym.bench.race import Race
from deskgym.bench.rival import find_python, rival
from deskgym.bench.staleness import stale
from deskgym.client.embedded import server_environment
from deskgym.errors import BadInput, ServerError
from deskgym.spec.base import unknown

IN_THE_SERVER = ("reset", "reset_floor", "grade_growth", "page_growth")
RACES: dict[str, tuple[bool, ...]] = {
    "browser_reset": (True, False),
    "step": (True,),
    "step_no_waits": (False,),
    "tool_step": (),
    "core_hour": (),
}
"""For each, how BrowserGym plays: with its waits, without them, or not at all."""
USUAL = (*IN_THE_SERVER, *RACES, "memory")
NAMES = (*USUAL, "stale")


@dataclass(frozen=True)
class Size:
    tasks: int
    episodes: int
    steps: int
    growth: int


def run(
    names: Sequence[str], size: Size, browsergym: Path | None, say: Callable[[str], None]
) -> dict[str, Figure]:
    names = list(dict.fromkeys(names or USUAL))
    for name in names:
        if name not in NAMES:
            raise BadInput(unknown("benchmark", name, NAMES))
    if "memory" in names and sys.platform != "linux":
        raise BadInput("Only Linux reports PSS, so name the benchmarks other than memory.")
    python = find_python(browsergym) if any(map(RACES.get, names)) else None
    inside, outside = ([n for n in names if (n in IN_THE_SERVER) is side] for side in (True, False))
    measured = asyncio.run(_played(outside, size, python, say)) if outside else {}
    measured |= _in_the_server(inside, size) if inside else {}
    return {name: measured[name] for name in names}


async def _played(
    names: Sequence[str], size: Size, python: Path | None, say: Callable[[str], None]
) -> dict[str, Figure]:
    measured: dict[str, Figure] = {}
    async with AsyncExitStack() as running:
        other = await running.enter_async_context(rival(python)) if python else None
        gym = await running.enter_async_context(launch())
        tasks = await mix(gym, size.tasks)
        if races := [name for name in names if name in RACES]:
            race = Race(gym, tasks)
            await race.run(other, sorted({waits for name in races for waits in RACES[name]}), say)
            measured |= {name: getattr(race, name)() for name in races}
        if "stale" in names:
            say(f"Looking twice after each of {size.steps:,} steps, with every core busy.")
            measured["stale"] = await stale(gym, tasks, size.steps)
    if "memory" in names:
        say(f"Opening {size.episodes} episodes in each mode.")
        measured["memory"] = await memory(tasks, size.episodes)
    return measured


def _in_the_server(names: Sequence[str], size: Size) -> dict[str, Figure]:
    command = [sys.executable, "-P", "-m", "django", "bench", "--settings", "apps.server.settings.control"]
    finished = subprocess.run(
        [*command, *names, f"--tasks={size.tasks}", f"--growth={size.growth}"],
        cwd=paths.SERVER_ROOT,
        env=server_environment(paths.home()),
        stdout=subprocess.PIPE,
    )
    if finished.returncode:
        raise ServerError("The benchmark failed. The cause is above.")
    return dict(json.loads(finished.stdout))
