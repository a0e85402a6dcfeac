"""Each file here runs in the environment of its extra, against the server at DESKGYM_URL."""

import os
import time
from functools import cache

import httpx
import pytest

import deskgym
from deskgym.spec.actions import Wait
from deskgym.territory import TASK, WEEK_MINUTES

os.environ |= {
    "PRIME_RUNS_MODE": "disabled",
    "GRADIO_ANALYTICS_ENABLED": "False",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "FASTMCP_CHECK_FOR_UPDATES": "off",
}


@pytest.fixture(scope="session")
def gym():
    with deskgym.connect() as connected:
        yield connected


@pytest.fixture(scope="session")
def route(gym):
    """The actions of a task's solution, or of its first near miss."""

    @cache
    def find(task, kind="solutions", mode="browser", seed=0):
        return next(each.actions for each in getattr(gym.task(task, seed), kind) if each.mode == mode)

    return find


@pytest.fixture(scope="session")
def bankruptcy(gym):
    """Actions that end the territory in its first week."""
    [miss] = (each for each in gym.task(TASK).near_misses if each.name == "spends all its cash")
    return [*(action for action in miss.actions if action.type == "call"), Wait(minutes=WEEK_MINUTES)]


@pytest.fixture(scope="session")
def by_sdk(gym):
    """The verdict that the SDK gives for some actions, as JSON."""

    def play(task, actions, seed=0, **options):
        with gym.episode(task, seed, observe="none", **options) as episode:
            for action in actions:
                episode.step(action)
            return episode.finish().model_dump(mode="json")

    return play


class Control:
    """What the server knows of an episode that an adapter holds."""

    def __init__(self, client):
        self._client = client

    def show(self, episode):
        return self._client.get(f"episodes/{episode}").raise_for_status().json()

    def abort(self, episode, reason):
        self._client.post(f"episodes/{episode}/abort", json={"reason": reason}).raise_for_status()

    def live(self):
        return self._client.get("load").raise_for_status().json()["live"]

    def ending(self, episode):
        deadline = time.monotonic() + 30
        while (ending := self.show(episode)["ending"]) is None and time.monotonic() < deadline:
            time.sleep(0.05)
        return ending


@pytest.fixture(scope="session")
def control(gym):
    headers = {"Authorization": f"Bearer {gym.token}"}
    with httpx.Client(base_url=f"{gym.url}/api/v1/", headers=headers, timeout=60, trust_env=False) as client:
        yield Control(client)
