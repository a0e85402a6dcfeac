"""The race against BrowserGym, in the environment that `make adapters` builds for it."""

import asyncio

import deskgym
from deskgym.bench import mix
from deskgym.bench.race import Race
from deskgym.bench.rival import find_python, rival


def test_browsergym_plays_the_same_actions_and_passes_the_same_task(server):
    async def raced():
        async with (
            deskgym.aio.connect(server.control_url, server.token) as gym,
            rival(find_python(None)) as other,
        ):
            task = await gym.task("reporting.overdue-deals")
            race = Race(gym, [task])
            await race.run(other, [False, True], print)
            return len(mix.moves(task, "browser")), race

    actions, race = asyncio.run(raced())
    for figure in (race.step(), race.step_no_waits()):
        assert figure["details"]["baseline_passed"] == 1
        assert figure["spread"]["baseline"]["n"] + figure["details"]["steps_left_out"] == actions
    for figure in (race.browser_reset(), race.step(), race.step_no_waits()):
        assert figure["ratio"] == figure["baseline"] / figure["ours"]
    phases = race.step()["details"]["mean_ms"]
    assert 0 < sum(phases[name] for name in ("act", "settle", "observe", "record")) <= phases["step"]
