"""Plays episodes in BrowserGym as it comes, not through our adapter. One line of JSON in, one out.

Only its `reset` and `step` are timed. Finding an element's id, and any wait that its step left out, are free.
"""

import json
import sys
from contextlib import closing
from functools import partial
from typing import Any
from unittest.mock import patch
from urllib.parse import urljoin

from browsergym.core import _get_global_playwright
from browsergym.core.env import BrowserEnv
from browsergym.core.task import AbstractBrowserTask
from playwright.sync_api import Error, Locator, Page

from deskgym.bench.figures import timed
from deskgym.browser.keys import chord
from deskgym.browser.scripts import script

_ELEMENT = "element => [element.closest('[bid]')?.getAttribute('bid'), element.localName]"


class Lost(Exception):
    """BrowserGym's page has no such element, so its episode has gone another way."""


class OpenUrl(AbstractBrowserTask):
    def __init__(self, seed: int, url: str, context: dict[str, Any], waits: bool) -> None:
        super().__init__(seed)
        self._url = url
        self.viewport, self.locale = context["viewport"], context["locale"]
        self.timezone_id = context["timezone_id"]
        if not waits:
            self.slow_mo = 0

    def setup(self, page: Page) -> tuple[str, dict[str, Any]]:
        page.goto(self._url, timeout=60_000)
        return "Play the reference.", {}

    def validate(self, page: Page, chat_messages: list[Any]) -> tuple[float, bool, str, dict[str, Any]]:
        return 0, False, "", {}


def play(url: str, context: dict[str, Any], actions: list[dict[str, Any]], waits: bool) -> dict[str, Any]:
    """The reset's time, and each action's: None where it failed, or took BrowserGym more than one step."""
    env = BrowserEnv(
        OpenUrl,
        task_kwargs={"url": url, "context": context, "waits": waits},
        pw_context_kwargs={name: context[name] for name in ("proxy", "reduced_motion", "service_workers")},
        **({} if waits else {"pre_observation_delay": 0}),
    )
    resets: list[float] = []
    steps: list[float | None] = [None] * len(actions)
    with closing(env):
        with timed(resets):
            env.reset(seed=0)
        for number, action in enumerate(actions):
            try:
                steps[number] = _do(env, action)
            except Lost:
                break
        _settle(env.page)
    return {"reset": resets[0], "steps": steps}


def _do(env: Any, action: dict[str, Any]) -> float | None:
    _settle(env.page)
    if action["type"] == "goto":
        return _step(env, f"goto({urljoin(env.page.url, action['url'])!r})")
    bid, tag = _aim(env, action)
    match action["type"]:
        case "click":
            verb = "dblclick" if action["count"] == 2 else "click"
            return _step(env, f"{verb}({bid!r}, button={action['button']!r})")
        case "fill":
            return _step(env, f"fill({bid!r}, {action['text']!r})")
        case "press":
            return _step(env, f"press({bid!r}, {chord(action['key'])!r})")
        case "select" if tag == "select":
            return _step(env, f"select_option({bid!r}, {action['option']!r})")
    _step(env, f"fill({bid!r}, {action['option']!r})" if tag == "input" else f"click({bid!r})")
    _settle(env.page)
    option = {"role": "option", "name": None, "containing": action["option"], "within": None, "nth": 0}
    _step(env, f"click({_aim(env, option)[0]!r})")
    return None


def _step(env: Any, code: str) -> float | None:
    times: list[float] = []
    try:
        with timed(times):
            env.step(code)
    except Error as error:
        # Without its waits, it may be reading a page just as that page is left.
        if "context was destroyed" not in error.message:
            raise
        return None
    return None if env.last_action_error else times[0]


def _aim(env: Any, target: dict[str, Any]) -> tuple[str, str]:
    page = env.page
    if target["role"]:
        matches = _by_role(_by_role(page, target["within"]) if target["within"] else page, target)
        aim = matches.evaluate_all(script("aim"), {"nth": target["nth"], "scroll": False})
        if "index" not in aim:
            raise Lost
        element = matches.nth(aim["index"])
    else:
        element = page.locator(":focus, body").last
    if not element.get_attribute("bid"):
        # Without its waits, BrowserGym may have looked before the page had changed.
        env._get_obs()
    bid, tag = element.evaluate(_ELEMENT)
    return bid, tag


def _by_role(scope: Page | Locator, wanted: dict[str, Any]) -> Locator:
    matches = scope.get_by_role(wanted["role"], name=wanted["name"], exact=True)
    return matches.filter(has_text=wanted["containing"]) if wanted["containing"] else matches


def _settle(page: Page) -> None:
    while True:
        try:
            page.evaluate(script("settle"))
            return
        except Error as error:
            if "context was destroyed" not in error.message:
                raise


def main(browser: str) -> None:
    chromium = _get_global_playwright().chromium
    # Its chat window has a browser of its own, and takes no options.
    with patch.object(chromium, "launch", partial(chromium.launch, executable_path=browser)):
        print("{}", flush=True)
        while line := sys.stdin.readline().strip():
            print(json.dumps(play(**json.loads(line))), flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
