"""Drives any page with the agent's actions, from blocking code, with no episode behind it."""

from collections.abc import Mapping
from typing import Any, Self

from deskgym.browser.chromium import Chromium
from deskgym.browser.session import Session, Sight
from deskgym.loop import LoopThread
from deskgym.spec.actions import Observation, parse_action
from deskgym.spec.control import Mark, Viewport


class Window:
    """A fresh browser context, locked to the origin that it was opened at."""

    def __init__(self, loop: LoopThread, session: Session, sight: Sight) -> None:
        self._loop, self._session, self._sight = loop, session, sight

    @property
    def marks(self) -> list[Mark]:
        """Where the last action that was played landed."""
        return self._session.marks

    def act(self, action: object) -> Observation:
        """A malformed or impossible action comes back as the observation's `error`."""
        try:
            parsed = parse_action(action)
        except ValueError as malformed:
            error: str | None = str(malformed)
        else:
            error = self._loop.run(self._session.act(parsed))
        return self._loop.run(self._session.observe(self._sight, error))

    def play(self, *actions: object) -> Observation:
        """Do each action, and look only after the last. The first that fails raises an `AssertionError`."""
        for number, action in enumerate(actions, 1):
            if error := self._loop.run(self._session.act(parse_action(action))):
                raise AssertionError(f"Action {number} failed at {self._session.url}: {error}\n{action!r}")
        return self.observe()

    def observe(self, sight: Sight | None = None) -> Observation:
        return self._loop.run(self._session.observe(sight or self._sight))

    def evaluate(self, expression: str, argument: object = None) -> Any:
        return self._loop.run(self._session.page.evaluate(expression, argument))

    def close(self) -> None:
        if not self._loop.closed:
            self._loop.run(self._session.close())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class Driver:
    """One Chromium, on a thread of its own."""

    def __init__(self) -> None:
        self._loop = LoopThread()
        self._chromium = Chromium()

    def open(
        self,
        url: str,
        zone: str = "UTC",
        viewport: Viewport | None = None,
        *,
        files: Mapping[str, bytes] | None = None,
        observe: Sight = "tree",
    ) -> Window:
        size = viewport or Viewport()
        opening = Session.open(self._chromium, url, zone=zone, viewport=size, files=files or {})
        return Window(self._loop, self._loop.run(opening), observe)

    def close(self) -> None:
        self._loop.close(last=self._chromium.close())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
