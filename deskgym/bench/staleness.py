"""Looks for stale observations: those that the page had not finished with, while every core was busy."""

import asyncio
import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import cycle

from playwright.async_api import Page, Request

from deskgym.aio import Gym
from deskgym.bench import mix
from deskgym.bench.figures import Figure
from deskgym.spec.actions import Observation
from deskgym.spec.task import Task

# Longer than any debounce that the settled signal waits for.
QUIET_SECONDS = 0.6
_AT_ONCE = 8
_SPIN = "import os\nparent = os.getppid()\nwhile os.getppid() == parent: sum(range(10**5))"
# A caret blinks by the wall clock, which is no reaction to a step.
_NO_CARET = """(() => {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync("* { caret-color: transparent !important }");
  document.adoptedStyleSheets = [sheet];
})()"""


class Traffic:
    """A page's requests, as the browser reports them. It owes nothing to the settled signal."""

    def __init__(self, page: Page) -> None:
        self._open: set[Request] = set()
        self._begun = 0
        page.on("request", self._began)
        page.on("requestfinished", lambda request: self._open.discard(request))
        page.on("requestfailed", lambda request: self._open.discard(request))

    def _began(self, request: Request) -> None:
        if request.is_navigation_request():
            # The requests of a page that is left may never be reported as ended.
            self._open.clear()
        self._open.add(request)
        self._begun += 1

    async def quiet(self) -> None:
        while True:
            begun, busy = self._begun, bool(self._open)
            await asyncio.sleep(QUIET_SECONDS)
            if not busy and begun == self._begun:
                return


def differences(seen: Observation, later: Observation) -> list[str]:
    return [part for part in ("url", "tree", "screenshot") if getattr(seen, part) != getattr(later, part)]


async def stale(gym: Gym, tasks: Sequence[Task], steps: int) -> Figure:
    """After each step, wait for the network to fall quiet and look again. The two looks must be the same."""
    queue, times = cycle(tasks), list[float]()
    found: list[dict[str, object]] = []
    left = steps

    async def watch(task: Task) -> None:
        nonlocal left
        async with gym.episode(task.id, purpose="scripted", judge="none") as episode:
            page = (await episode._window())[0].page
            await page.add_init_script(_NO_CARET)
            await page.evaluate(_NO_CARET)
            traffic = Traffic(page)
            async for step in mix.play(episode, task, times):
                if not left:
                    return
                left -= 1
                await traffic.quiet()
                if parts := differences(step.observation, await episode.observe()):
                    found.append({"task": task.id, "step": episode.steps, "differs": parts})

    async def work() -> None:
        while left:
            await watch(next(queue))

    with _every_core_busy():
        await asyncio.gather(*(work() for _ in range(min(_AT_ONCE, 1 + steps // 10))))
    figure = {"ours": len(found), "baseline": steps, "unit": "steps", "ratio": len(found) / steps}
    return figure | {"details": {"stale": found}}


@contextmanager
def _every_core_busy() -> Iterator[None]:
    with ExitStack() as running:
        for _ in range(os.cpu_count() or 1):
            running.callback(running.enter_context(subprocess.Popen([sys.executable, "-c", _SPIN])).kill)
        yield
