import asyncio
from contextlib import suppress
from decimal import Decimal

import httpx
import psutil
import pytest

import deskgym

BACK = {"type": "back"}


@pytest.fixture
def api(server):
    headers = {"Authorization": f"Bearer {server.token}"}
    with httpx.Client(base_url=f"{server.control_url}/api/v1/", headers=headers, trust_env=False) as client:
        yield client


def solve(episode, solution):
    for action in solution:
        assert episode.step(action).observation.error is None


def test_a_solved_episode_passes_and_its_trace_holds_every_step(gym, task, solution):
    with gym.episode(task.id) as episode:
        first = episode.observe()
        solve(episode, solution)
        assert episode.progress().progress == 1
        last = episode.step({"type": "finish"})
    assert (last.done, last.reward, last.verdict.status) == (True, 1, "passed")
    assert episode.finish() == last.verdict
    trace = episode.trace()
    assert [step.number for step in trace.steps] == list(range(len(solution) + 2))
    assert (trace.steps[0].observation, trace.steps[-1].observation) == (first, None)
    assert first.screenshot.startswith(b"\xff\xd8")
    assert episode.id not in first.url
    with pytest.raises(deskgym.EpisodeEnded):
        episode.step(BACK)


def test_junk_counts_as_steps_until_the_limit_grades_the_episode(gym, task):
    nested = []
    for _ in range(500):
        nested = [nested]
    huge = {"type": "type", "text": "x" * 5_000_000}
    junk = [None, object(), {"type": "click", "x": float("nan")}, {"type": "\ud800"}, nested, huge]
    with gym.episode(task.id, step_limit=len(junk), observe="none") as episode:
        steps = [episode.step(action) for action in junk]
    assert all(step.observation.error for step in steps)
    assert [step.done for step in steps] == [False] * 5 + [True]
    assert (steps[-1].verdict.status, steps[-1].reward) == ("failed", 0)


@pytest.mark.parametrize(
    "answer", [Decimal("1.5"), float("inf"), "\ud800", "x" * 100_000, {1, 2}], ids=range(5)
)
def test_any_answer_is_graded(gym, task, answer):
    assert gym.episode(task.id).finish(answer).status == "failed"


def test_your_own_harness_can_record_a_large_screenshot_up_to_the_step_limit(gym, task):
    picture = bytes(range(256)) * 16_000
    with gym.episode(task.id, step_limit=2) as episode:
        assert [episode.record("tap", picture).done, episode.record({"swipe": 1}).done] == [False, True]
    assert episode.trace().steps[0].observation.screenshot == picture


def test_a_fork_starts_on_the_same_page_and_goes_its_own_way(gym, task, solution):
    with gym.episode(task.id, observe="tree") as episode, episode.fork() as before:
        solve(episode, solution)
        with episode.fork() as after:
            assert after.observe().url == episode.observe().url
            assert after.step({"type": "wait", "minutes": 5}).observation.error is None
            assert [each.finish().passed for each in (before, episode, after)] == [False, True, True]


def test_an_episode_left_unfinished_is_errored_and_not_a_zero(gym, task):
    with gym.episode(task.id) as episode:
        pass
    verdict = episode.trace().episode.verdict
    assert (verdict.status, verdict.reward) == ("errored", None)


def test_a_step_after_someone_else_ended_the_episode_gives_its_verdict(gym, task, api):
    with gym.episode(task.id, observe="none") as episode:
        api.post(f"episodes/{episode.id}/finish", json={}).raise_for_status()
        step = episode.step(BACK)
    assert (step.done, step.verdict.status) == (True, "failed")


def test_a_dead_browser_is_an_error_and_the_next_episode_gets_a_new_one(server, task, gone):
    others = set(psutil.Process().children())
    with deskgym.connect(server.control_url, server.token) as gym:
        for victims in (lambda driver: driver.children(recursive=True), lambda driver: [driver]):
            episode = gym.episode(task.id, observe="tree")
            assert episode.observe().tree
            (driver,) = (
                child for child in set(psutil.Process().children()) - others if "node" in child.exe()
            )
            family = driver.children(recursive=True)
            for victim in victims(driver):
                with suppress(psutil.NoSuchProcess):
                    victim.kill()
            gone(family)
            with pytest.raises(deskgym.BrowserError):
                episode.step({"type": "goto", "url": "/"})
            assert (episode.finish().status, episode.finish().reward) == ("errored", None)
        assert gym.episode(task.id).observe().tree


def test_a_lease_is_renewed_while_the_event_loop_is_blocked(server, task, api, eventually):
    async def train():
        async with deskgym.aio.connect(server.control_url, server.token) as gym:
            episode = await gym.episode(task.id, lease=4)
            abandoned = api.post("episodes", json={"task": task.id, "lease": 4}).json()["id"]
            eventually(lambda: api.get(f"episodes/{abandoned}").json()["ending"] == "expired")
            return await episode.finish()

    assert asyncio.run(train()).status == "failed"
