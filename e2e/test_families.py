"""Every family, played through the real pages in Chromium, and by tools, with the agent's actions alone."""

import pytest

from deskgym.spec.references import Replay
from seeds.catalogue import catalogue

pytestmark = pytest.mark.parametrize("id", catalogue())


def play(gym, task, actions, mode="browser"):
    replay = Replay()
    with gym.episode(task.id, seed=task.seed, observe="none", mode=mode) as episode:
        for number, action in enumerate(actions, start=1):
            step = episode.step(replay.resolve(action))
            replay.note(action, step.observation)
            assert not step.observation.error, f"step {number}, {action!r}: {step.observation.error}"
        return episode.finish()


def test_each_solution_passes(gym, id, seed):
    task = gym.task(id, seed=seed)
    for solution in task.solutions:
        verdict = play(gym, task, solution.actions, solution.mode)
        assert verdict.passed, f"{solution.name}\n{verdict}"
        assert verdict.reward == 1


def test_doing_nothing_earns_nothing(gym, id, seed):
    with gym.episode(id, seed=seed, observe="tree") as episode:
        assert "Search Desk" in episode.observe().tree
        verdict = episode.finish()
    assert (verdict.status, verdict.reward, verdict.components["progress"]) == ("failed", 0, 0)
