"""The benchmarks that play episodes, at a tiny size. No test here depends on how fast anything is."""

import pytest

import deskgym
from deskgym.bench import mix
from deskgym.bench.memory import footprint
from deskgym.bench.race import Race
from deskgym.bench.staleness import stale
from deskgym.browser.session import Session
from deskgym.loop import LoopThread


@pytest.fixture(scope="module")
def measure(server):
    loop = LoopThread()
    gym = loop.run(deskgym.aio.connect(server.control_url, server.token))
    yield lambda benchmark: loop.run(benchmark(gym))
    loop.close(last=gym.close())


def test_a_race_times_every_step_of_both_modes_and_counts_every_process(measure, task):
    async def raced(gym):
        race = Race(gym, [task])
        await race.run(None, [], lambda _: None)
        return race.tool_step(), race.core_hour()

    step, hour = measure(raced)
    counts = [len(mix.moves(task, mode)) for mode in ("tools", "browser")]
    assert [step["spread"][side]["n"] for side in ("ours", "baseline")] == counts
    assert step["ratio"] == step["baseline"] / step["ours"]
    costs = hour["details"]["browser"]
    assert {"server", "browser"} <= {
        part for part, used in costs["cpu_s_per_episode_by_part"].items() if used
    }
    assert hour["baseline"] == pytest.approx(3600 / costs["cpu_s_per_episode"])


def test_a_footprint_counts_the_browser_and_each_episodes_file(measure, task):
    found = measure(lambda gym: footprint(gym, [task], 2, "browser"))
    assert found["idle_mb"].keys() == {"client", "server", "playwright", "browser"}
    assert found["added_mb_per_episode"]["browser"] > 1
    assert found["mb_per_episode"] > sum(found["added_mb_per_episode"].values())
    assert found["disk_mb_per_episode"] > 1


def test_no_observation_is_stale_while_every_core_is_busy(measure, task):
    found = measure(lambda gym: stale(gym, [task], 6))
    assert (found["ours"], found["baseline"], found["details"]) == (0, 6, {"stale": []})


def test_a_page_that_changes_after_it_was_observed_is_reported(measure, task, monkeypatch):
    observe = Session.observe

    async def too_soon(session, *arguments):
        seen = await observe(session, *arguments)
        await session.page.evaluate("document.querySelector('dialog:modal, main').prepend('Late news')")
        return seen

    monkeypatch.setattr(Session, "observe", too_soon)
    (late,) = measure(lambda gym: stale(gym, [task], 1))["details"]["stale"]
    assert late == {"task": task.id, "step": 1, "differs": ["tree", "screenshot"]}
