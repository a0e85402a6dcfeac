"""One episode as a BrowserGym task. The agent asks, waits and finishes by the chat."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NoReturn

from browsergym.core.task import AbstractBrowserTask
from playwright.sync_api import BrowserContext, Download, Error, Page

import deskgym
from deskgym.adapters.splits import FIRST_TRAINING_SEED
from deskgym.aio import Step
from deskgym.browser.origin import inside
from deskgym.browser.scripts import script
from deskgym.browser.session import PATIENCE_SECONDS
from deskgym.errors import BadInput, Outage, ServerError

_HOW_TO_END = """\
When you are done, send the user a message, which ends the task. If you were asked a question, send the \
value alone.
Two messages do not end it. "ASK: your question" asks the user, who replies at once. "WAIT: 60" lets that \
many minutes pass, so that other people can act."""
_REQUEST = re.compile(r"\s*(ask|wait):\s*(.*?)\s*", re.IGNORECASE | re.DOTALL)


class DeskTask(AbstractBrowserTask):
    def __init__(self, gym: "deskgym.Gym", family: str, seed: int | None, options: dict[str, Any]) -> None:
        if fixed := sorted(options.keys() & {"mode", "observe"}):
            raise BadInput(f"BrowserGym has its own browser and observations, so there is no {fixed[0]}.")
        super().__init__(seed)
        seed = self.random.randint(FIRST_TRAINING_SEED, 2**31) if seed is None else seed
        self.episode = gym.episode(family, int(seed), observe="none", **options)
        self.context_options = self.episode.context_options
        self.viewport, self.locale, self.timezone_id = (
            self.context_options.pop(name) for name in ("viewport", "locale", "timezone_id")
        )
        self.slow_mo, self.last_action = 0, ""
        self._folder = TemporaryDirectory(prefix="deskgym-")
        self._downloads: list[Download] = []
        self._last_inside = self.episode.url
        self._messages_read = 0

    def setup(self, page: Page) -> tuple[str, dict[str, Any]]:
        episode = self.episode
        self._watch(page)
        page.context.on("page", self._watch)
        # Any later page that fails is one that the agent may have broken.
        if (status := self._open(page, episode.url)) >= 500:
            self._give_up(f"The workplace's first page failed with status {status}.")
        self.settle(page.context)
        for name, contents in episode.files.items():
            self._path(name).write_bytes(contents)
        paths = ", ".join(str(self._path(name)) for name in episode.files)
        goal = [episode.prompt, *([f"Files that you can upload: {paths}"] if paths else []), _HOW_TO_END]
        return "\n\n".join(goal), {"episode": episode.id, "task": episode.task, "seed": episode.seed}

    def settle(self, context: BrowserContext) -> str | None:
        """Wait for every tab, and bring back any that has left: a proxy doesn't stop `file:`."""
        refusal = None
        for page in context.pages:
            url = _settled(page)
            if inside(url, page=self.episode.url):
                self._last_inside = url
            elif url != "about:blank":
                refusal = "Only the workplace's own pages can be opened."
                self._open(page, self._last_inside)
        return refusal

    def _watch(self, page: Page) -> None:
        page.on("download", lambda download: self._downloads.append(download))

    def _open(self, page: Page, url: str) -> int:
        try:
            response = page.goto(url, timeout=PATIENCE_SECONDS * 1000)
        except Error as error:
            if "net::ERR_CONNECTION" in error.message:
                self._give_up("The workplace does not answer.")
            raise
        _settled(page)
        return response.status if response else 0

    def _give_up(self, reason: str) -> NoReturn:
        self.episode.abort(reason)
        raise ServerError(reason)

    def validate(self, page: Page, chat_messages: list[Any]) -> tuple[float, bool, str, dict[str, Any]]:
        # The first assistant's message is BrowserGym's own greeting.
        said = [message for message in chat_messages if message["role"] in ("assistant", "infeasible")][1:]
        news, self._messages_read = said[self._messages_read :], len(said)
        played = [self._play(message, page) for message in news if not self.episode.done]
        if not news and not self.episode.done:
            step = self.episode.record(self.last_action, page.screenshot(type="jpeg"), url=page.url)
            played.append((step, self._save_downloads()))
        verdict = self.episode.verdict
        if verdict and verdict.status == "errored":
            # BrowserGym has no such status, and would average in a 0.
            raise Outage(f"The episode errored, and has no reward: {verdict.error}")
        reward = float(sum(step.reward or 0 for step, _ in played))
        info = {"verdict": verdict.model_dump(mode="json")} if verdict else {}
        return reward, verdict is not None, "\n".join(reply for _, reply in played if reply), info

    def _play(self, message: dict[str, Any], page: Page) -> tuple[Step, str]:
        """Do what a message asks, and give the user's reply."""
        action = _action(message["message"], infeasible=message["role"] == "infeasible")
        step = self.episode.step(action)
        if step.done or step.observation.error:
            return step, step.observation.error or ""
        if action["type"] == "wait":
            # Reloading would send a form again, if one led to this page.
            here = inside(page.url, page=self.episode.url) or self._last_inside
            self._open(page, here.partition("#")[0])
            return step, f"{action['minutes']} minutes have passed."
        said: Any = step.observation.result
        return step, said["reply"]

    def _save_downloads(self) -> str:
        """BrowserGym uploads by path, so the agent is told where a download is."""
        lines = []
        while self._downloads:
            download = self._downloads.pop(0)
            if download.failure() is None:
                download.save_as(path := self._path(download.suggested_filename))
                lines.append(f"Downloaded {path}")
        return "\n".join(lines)

    def _path(self, name: str) -> Path:
        return Path(self._folder.name, Path(name).name)

    def teardown(self) -> None:
        self._folder.cleanup()
        self.episode.close()


def _action(text: str, *, infeasible: bool) -> dict[str, Any]:
    request = None if infeasible else _REQUEST.fullmatch(text)
    if request is None:
        return {"type": "finish", "answer": text, "outcome": "could_not" if infeasible else None}
    if request[1].lower() == "ask":
        return {"type": "ask", "text": request[2]}
    return {"type": "wait", "minutes": re.sub(r"\s*minutes?$", "", request[2])}


def _settled(page: Page) -> str:
    """If the action has led to another page, the wait dies with the old one."""
    while not page.is_closed():
        try:
            page.evaluate(script("settle"))
            return page.url
        except Error as error:
            if "context was destroyed" not in error.message and not page.is_closed():
                raise
    return "about:blank"
