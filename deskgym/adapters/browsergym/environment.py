"""BrowserGym's environment, with our browser, our origin lock, and outages that raise."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, Self
from unittest.mock import patch

from browsergym.core import _get_global_playwright
from browsergym.core.env import BrowserEnv
from playwright.sync_api import Error

import deskgym
from deskgym.adapters.browsergym.task import DeskTask
from deskgym.browser.chromium import first_line
from deskgym.browser.discovery import find_browser
from deskgym.errors import BrowserError, EpisodeEnded


class Server:
    """A gym that survives the copying, pickling and forking of an environment's spec."""

    def __init__(self, gym: "deskgym.Gym") -> None:
        self._url, self._token, self._by_process = gym.url, gym.token, {os.getpid(): gym}

    @property
    def gym(self) -> "deskgym.Gym":
        if os.getpid() not in self._by_process:
            self._by_process[os.getpid()] = deskgym.connect(self._url, self._token)
        return self._by_process[os.getpid()]

    def __deepcopy__(self, _: object) -> Self:
        return self

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_by_process": {}}


class DeskEnv(BrowserEnv):
    metadata: dict[str, Any] = {"render_modes": []}
    task: DeskTask | None
    pw_context_kwargs: dict[str, Any]
    browser: Any
    chat: Any
    context: Any

    def __init__(self, server: Server, family: str, **options: Any) -> None:
        # Our pages say when they have settled, so nothing is gained by sleeping.
        super().__init__(self._begin, **{"pre_observation_delay": 0} | options)
        self._server, self._family, self._context_options = server, family, self.pw_context_kwargs

    def _begin(self, seed: int | None, **options: Any) -> DeskTask:
        """BrowserGym calls this before it opens the context, which the episode has to configure."""
        task = DeskTask(self._server.gym, self._family, seed, options)
        self.pw_context_kwargs = task.context_options | self._context_options
        return task

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> Any:
        self.close()
        # The chat window has a browser of its own, and takes no options.
        chromium = _get_global_playwright().chromium
        path = self.pw_chromium_kwargs.get("executable_path") or (find_browser() if self.headless else None)
        with (
            patch.object(chromium, "launch", partial(chromium.launch, executable_path=path)),
            self._watched(),
        ):
            return super().reset(seed=seed, options=options)

    def pre_step(self) -> Any:
        if self.task is None or self.task.episode.done:
            raise EpisodeEnded("No episode is in play. Reset to begin another.")
        return super().pre_step()

    def post_step(self, info: dict[str, Any], validate: bool = True) -> Any:
        assert self.task
        with self._watched():
            self._active_page_check()
            self.last_action_error: str = self.task.settle(self.context) or self.last_action_error
            self.task.last_action = self.last_action
            return super().post_step(info, validate)

    def close(self) -> None:
        """BrowserGym's stops at the first thing that is already dead, and leaves the rest running."""
        task, browsers = self.task, (self.chat and self.chat.browser, self.browser)
        try:
            super().close()
        except Error:
            for browser in filter(None, browsers):
                browser.close()
            self.chat = self.context = self.browser = None
        finally:
            if task:
                task.teardown()

    @contextmanager
    def _watched(self) -> Iterator[None]:
        """An action's own failure never gets here: BrowserGym shows that to the agent."""
        try:
            yield
        except Error as error:
            reason = f"The browser failed: {first_line(error)}"
            if self.task:
                self.task.episode.abort(reason)
            raise BrowserError(reason) from error
