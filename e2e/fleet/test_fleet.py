"""Whatever breaks in mid-run, no rollout is lost, graded twice, or failed for our fault."""

import json
import resource
from contextlib import contextmanager
from pathlib import Path

import pytest
import redis
from django.conf import settings

import deskgym
from e2e.fleet.fleet import TASK, TOKEN, Fleet, result_of, until
from seeds import catalogue, pool


@pytest.fixture(scope="module")
def actions():
    """The task's solution in each mode, without the finish."""
    task = catalogue.instantiate(
        catalogue.find(TASK), 0, pool.company(pool.name_for(0)), catalogue.skin_for(0)
    )
    return {
        each.mode: [action.model_dump(mode="json") for action in each.actions if action.type != "finish"]
        for each in reversed(task.solutions)
    }


@pytest.fixture(scope="module")
def fleet(tmp_path_factory, actions):
    fleet = Fleet(tmp_path_factory.mktemp("fleet"), settings.HOME)
    try:
        fleet.start()
        yield fleet
    finally:
        fleet.stop()


def assert_each_passed_once(fleet, running, *, errors):
    result = result_of(running)
    assert (result["code"], result["attempted"], result["passed"]) == (0, 6, 6), result
    assert len({episode["id"] for episode in result["episodes"]}) == 6
    ended = fleet.episodes(result["run"])
    assert (ended["passed"], ended["failed"], ended["live"]) == (6, 0, 0)
    assert ended["errored"] >= errors
    return result


def test_two_workers_that_share_no_disk_finish_a_run_whatever_is_delivered_twice(fleet, actions):
    running = fleet.hold_a_run(actions, "tools")
    broker = redis.Redis(port=fleet.redis_port)
    broker.lpush("rollouts", *until(lambda: broker.lrange("rollouts", 0, -1)) * 5)
    fleet.open_gate()
    result = assert_each_passed_once(fleet, running, errors=0)
    assert fleet.episodes(result["run"]) == {"passed": 6}

    def logged(name):
        return {json.loads(line).get("episode") for line in fleet.log(name).split("\n")[:-1]} - {None}

    until(lambda: logged("a") | logged("b") == {episode["id"] for episode in result["episodes"]})
    assert min(len(logged("a")), len(logged("b"))) >= 2
    # The server has played nothing and built no company, so these come from the shared storage.
    first = result["episodes"][0]["id"]
    assert fleet.http.get(f"episodes/{first}/trace").json()["journal"]
    assert fleet.http.post(f"episodes/{first}/audit", timeout=120).json()["results"]


def test_a_worker_is_killed(fleet, actions):
    running = fleet.hold_a_run(actions, "tools")
    orphans = fleet.below("a", "")
    fleet.kill("a")
    fleet.open_gate()
    assert_each_passed_once(fleet, running, errors=2)
    until(lambda: not any(each.is_running() and each.status() != "zombie" for each in orphans))
    fleet.start_worker("a")


def test_the_browser_is_killed(fleet, actions):
    running = fleet.hold_a_run(actions, "browser")
    for process in fleet.below("a", "--remote-debugging-pipe"):
        process.kill()
    fleet.open_gate()
    assert_each_passed_once(fleet, running, errors=2)


def test_the_world_server_is_killed(fleet, actions):
    running = fleet.hold_a_run(actions, "browser")
    for process in fleet.below("b", "apps.server.port world"):
        process.kill()
    fleet.open_gate()
    assert_each_passed_once(fleet, running, errors=2)
    # It takes both workers to hold four episodes.
    running = fleet.hold_a_run(actions, "tools")
    fleet.open_gate()
    assert_each_passed_once(fleet, running, errors=0)


def test_redis_is_killed_and_comes_back_empty(fleet, actions):
    running = fleet.hold_a_run(actions, "tools")
    fleet.kill("redis")
    fleet.open_gate()
    until(lambda: fleet.http.get("plans/latest").json()[0]["passed"] >= 4)
    fleet.start_redis()
    assert_each_passed_once(fleet, running, errors=0)


def test_a_cancelled_run_leaves_no_jobs_or_busy_agents_ahead_of_the_next(fleet, actions):
    running = fleet.hold_a_run(actions, "tools")
    broker = redis.Redis(port=fleet.redis_port)
    broker.lpush("rollouts", *until(lambda: broker.lrange("rollouts", 0, -1)) * 500)
    fleet.http.post(f"plans/{fleet.http.get('plans/latest').json()[0]['id']}/cancel")
    until(lambda: not broker.llen("rollouts"), seconds=20)
    assert result_of(running)["code"] == 130
    # The gate stays shut, so the workers are free only if they have stopped the held agents.
    following = fleet.command("run", TASK, "--agent", "idle", "--mode", "tools", "--distributed")
    assert result_of(following)["failed"] == 1


@contextmanager
def full_disk(fleet, name):
    if not fleet.mounts:
        # Where no small disk can be mounted, its servers may write no further into any file.
        servers = fleet.below(name, "apps.server.port")
        for each in servers:
            each.rlimit(resource.RLIMIT_FSIZE, (0, resource.RLIM_INFINITY))
        yield
        for each in servers:
            each.rlimit(resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
        return
    filler = Path(f"/proc/{fleet.processes[name].pid}/root{fleet.folder}/{name}/episodes/filler")
    with pytest.raises(OSError, match="No space left"):
        filler.write_bytes(bytes(200 * 2**20))
    yield
    filler.unlink()


@pytest.mark.parametrize("mode", ["tools", "browser"])
def test_the_episode_folder_fills(fleet, actions, mode):
    running = fleet.hold_a_run(actions, mode)
    with full_disk(fleet, "a"):
        fleet.open_gate()
        assert_each_passed_once(fleet, running, errors=1)


def test_a_run_is_cancelled_and_resumed(fleet, actions):
    running = fleet.hold_a_run(actions, "tools")
    run = fleet.http.get("plans/latest").json()[0]["id"]
    assert result_of(fleet.command("runs", "cancel", run))["cancelled"]
    assert result_of(running) | {"run": ""} == {
        **dict.fromkeys(["attempted", "passed", "failed", "errored"], 0),
        **{"run": "", "episodes": [], "code": 130},
    }
    fleet.open_gate()
    assert_each_passed_once(fleet, fleet.command("runs", "resume", run), errors=4)


def test_a_trainer_spreads_episodes_over_nodes_and_goes_on_without_one(fleet):
    urls = [fleet.start_server(name, DESKGYM_CAPACITY="2") for name in ("c", "d")]
    with deskgym.connect(urls, TOKEN) as gym:
        episodes = [gym.episode(TASK, mode="tools") for _ in range(4)]
        assert len({episode.url for episode in episodes[:2]}) == 2
        with pytest.raises(deskgym.AtCapacity, match="capacity of 2"):
            gym.episode(TASK, wait=0)
        assert "another node" in fleet.http.post(f"episodes/{episodes[0].id}/finish").json()["error"]
        assert [episode.finish().status for episode in episodes] == ["failed"] * 4
        servers = fleet.below("c", "apps.server")
        fleet.kill("c")
        until(lambda: not any(each.is_running() and each.status() != "zombie" for each in servers))
        assert [gym.episode(TASK, mode="tools").finish().status for _ in range(2)] == ["failed"] * 2
