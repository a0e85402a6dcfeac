"""Fixtures for testing your own agent. Every run of pytest loads this, so the SDK is imported on use."""

import os
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

import pytest

import deskgym

if TYPE_CHECKING:
    from deskgym.spec.verdict import Verdict


@pytest.fixture(scope="session")
def deskgym_gym() -> Iterator["deskgym.Gym"]:
    """One gym for all tests: on the server at DESKGYM_URL, or else on one of its own."""
    with deskgym.connect() if os.environ.get("DESKGYM_URL") else deskgym.launch() as gym:
        yield gym


@pytest.fixture
def deskgym_play(deskgym_gym: "deskgym.Gym", request: pytest.FixtureRequest) -> Callable[..., "Verdict"]:
    """`deskgym_play(agent, task, seed=0, timeout=600, **options)` plays an episode, and gives its verdict."""
    from deskgym import agents
    from deskgym.agents.base import Attempt
    from deskgym.agents.function import Function
    from deskgym.runs.runner import graded

    gym = deskgym_gym._gym

    async def played(
        agent: str | Callable[..., Any], task: str, seed: int, seconds: float, options: dict[str, Any]
    ) -> tuple["Verdict", str]:
        if isinstance(agent, str):
            shown = options.get("observe") in ("screenshot", "both", "marks")
            name, player = agent, agents.load(agent, screenshots=shown)
        else:
            name = getattr(agent, "__qualname__", type(agent).__qualname__)
            player = Function(agent, name)
        try:
            options.setdefault("observe", player.sight)
            player.require(options.get("mode", "browser"), options["observe"])
            if "run" not in options:
                options["run"] = await gym.run(
                    name[:200], purpose="scripted" if player.scripted else "policy"
                )
            async with gym.episode(task, seed, **options) as episode:
                attempt = Attempt(gym, episode, 0, seconds)
                verdict = await graded(player, attempt)
        finally:
            await player.close()
        lines = (str(verdict), attempt.note, f"Its steps: deskgym episode show {episode.id}")
        return verdict, "\n".join(filter(None, lines))

    def play(
        agent: str | Callable[..., Any], task: str, seed: int = 0, *, timeout: float = 600, **options: Any
    ) -> "Verdict":
        __tracebackhide__ = True
        if not timeout > 0:
            raise deskgym.BadInput("timeout takes a number of seconds above 0.")
        verdict, story = deskgym_gym._loop.run(played(agent, task, seed, timeout, options))
        request.node.add_report_section("call", "deskgym", story)
        if verdict.status == "errored":
            # Or else `assert not verdict.passed` would hold for a dead browser.
            raise deskgym.Outage(f"{task} seed {seed} errored, and has no score: {verdict.error}")
        return verdict

    return play
