"""Where a browser step's time goes. The harness is timed from outside, so that it pays nothing otherwise."""

from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any
from unittest.mock import patch

from deskgym.aio import Episode
from deskgym.bench.figures import timed
from deskgym.browser.session import Session
from deskgym.browser.tabs import Tab

_METHODS: dict[str, tuple[type, str]] = {
    "act": (Session, "_attempt"),
    "settle": (Session, "_settle"),
    "observe": (Session, "observe"),
    "observe_tree": (Tab, "tree"),
    "observe_screenshot": (Tab, "screenshot"),
    "record": (Episode, "_record"),
}
_Method = Callable[..., Awaitable[Any]]


class Phases:
    def __init__(self) -> None:
        self.times: dict[str, list[float]] = defaultdict(list)

    @contextmanager
    def watched(self) -> Iterator[None]:
        with ExitStack() as patches:
            for phase, (owner, name) in _METHODS.items():
                patches.enter_context(patch.object(owner, name, self._timing(phase, getattr(owner, name))))
            yield

    def _timing(self, phase: str, method: _Method) -> _Method:
        async def timing(*args: object, **kwargs: object) -> Any:
            with timed(self.times[phase]):
                return await method(*args, **kwargs)

        return timing
