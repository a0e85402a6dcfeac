"""The CPU time and memory of this process and of all that it has started, by part."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress

import psutil

MB = 10**6


def cpu_seconds() -> dict[str, float]:
    """A process that has ended is counted with its parent."""
    return _summed(lambda process: sum(process.cpu_times()[:4]))


def megabytes() -> dict[str, float]:
    """PSS, in which a shared page is divided among its users. Only Linux reports it."""
    return _summed(lambda process: process.memory_full_info().pss / MB)


def since(before: dict[str, float], after: dict[str, float]) -> dict[str, float]:
    return {part: amount - before.get(part, 0) for part, amount in after.items()}


def _summed(measure: Callable[[psutil.Process], float]) -> dict[str, float]:
    totals: dict[str, float] = defaultdict(float)
    for part, process in _parts():
        with suppress(psutil.NoSuchProcess):
            totals[part] += measure(process)
    return dict(totals)


def _parts() -> Iterator[tuple[str, psutil.Process]]:
    """Any other child, such as BrowserGym, is no part of deskgym."""
    yield "client", psutil.Process()
    for child in psutil.Process().children():
        with suppress(psutil.NoSuchProcess):
            command, below = child.cmdline(), child.children(recursive=True)
            if "apps.server" in command:
                yield from (("server", each) for each in (child, *below))
            elif "run-driver" in command:
                yield "playwright", child
                yield from (("browser", each) for each in below)
