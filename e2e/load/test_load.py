"""Too heavy for CI: `make load`. It prints its figures."""

import asyncio
import shutil
import time
from collections import Counter
from contextlib import suppress

import httpx
import psutil

import deskgym
from deskgym.runs.workers import side_by_side
from deskgym.spec.references import Replay

TASKS = ["crm.new-mobile", "crm.close-won-deal", "crm.open-pipeline", "inbox.confirm-training"]


async def solve(episode, task):
    replay = Replay()
    for action in next(each for each in task.solutions if each.mode == episode.mode).actions:
        replay.note(action, (await episode.step(replay.resolve(action))).observation)


async def instances(gym):
    return [await gym.task(id, seed) for id in TASKS for seed in range(4)]


def usage(home):
    """Of this process, the server and the browser together."""
    ours, found = psutil.Process(), Counter()
    for each in [ours, *ours.children(recursive=True)]:
        with suppress(psutil.Error):
            # Not PSS, which rises and falls with whatever else on the machine maps the same libraries.
            memory = each.memory_info()
            found.update(processes=1, files=each.num_fds(), memory_mb=(memory.rss - memory.shared) // 2**20)
    for folder in ("episodes", "scratch"):
        found["disk_mb"] += sum(path.stat().st_size for path in (home / folder).rglob("*")) // 2**20
    return dict(found)


def test_512_episodes_are_live_at_once_and_just_the_solving_half_pass(home):
    assert shutil.disk_usage(home).free > 10 * 2**30, "512 copies of a company need some 6 GB."

    async def play():
        async with deskgym.aio.launch(home=home) as gym:
            tasks = await instances(gym)
            chosen, began = [tasks[n // 2 % len(tasks)] for n in range(512)], time.monotonic()
            episodes = await asyncio.gather(*(gym.episode(t.id, t.seed, mode="tools") for t in chosen))
            load = httpx.get(f"{gym.url}/api/v1/load", headers={"Authorization": f"Bearer {gym.token}"})
            print(f"\n{load.json()['live']} live after {time.monotonic() - began:.0f} s: {usage(home)}")
            assert load.json()["live"] == 512
            await asyncio.gather(*(solve(*pair) for pair in [*zip(episodes, chosen, strict=True)][::2]))
            verdicts = await asyncio.gather(*(episode.finish() for episode in episodes))
            print(f"All graded after {time.monotonic() - began:.0f} s: {usage(home)}")
            return [verdict.status for verdict in verdicts]

    assert asyncio.run(play()) == ["passed", "failed"] * 256


def test_over_2000_episodes_memory_processes_files_and_disk_level_off(home):
    outcomes, samples = Counter(), []

    async def play():
        async with deskgym.aio.launch(home=home) as gym:
            tasks, headers = await instances(gym), {"Authorization": f"Bearer {gym.token}"}

            async def work():
                for n in numbers:
                    task, mode = tasks[n // 20 % len(tasks)], "browser" if n % 20 in (0, 7) else "tools"
                    if n % 10 == 3:
                        # Its client vanishes: nobody renews or ends it.
                        body = {"task": task.id, "seed": task.seed, "lease": 2}
                        await asyncio.to_thread(
                            httpx.post, f"{gym.url}/api/v1/episodes", json=body, headers=headers, timeout=60
                        )
                        outcomes["vanished"] += 1
                        continue
                    async with gym.episode(task.id, task.seed, mode=mode, observe="tree") as episode:
                        await (episode.observe() if n % 10 == 7 else solve(episode, task))
                    outcomes[episode.verdict.status] += 1

            for batch in range(8):
                numbers = iter(range(batch * 250, batch * 250 + 250))
                await side_by_side(work, 4)
                await asyncio.sleep(5)
                samples.append(usage(home))
                print(f"\n{batch * 250 + 250:>5} episodes: {samples[-1]}", end="", flush=True)

    asyncio.run(play())
    assert outcomes == {"passed": 1600, "errored": 200, "vanished": 200}
    early, last = {name: max(each[name] for each in samples[:4]) for name in samples[0]}, samples[-1]
    assert last["memory_mb"] < early["memory_mb"] * 1.1
    assert last["files"] < early["files"] * 1.1
    assert (last["processes"] <= early["processes"], last["disk_mb"]) == (True, 0)
    assert not [*(home / "episodes").iterdir()]
