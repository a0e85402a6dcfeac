"""Planned runs and the node's own routes, on the real server. Workers and faults are in e2e/fleet."""

import json
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families

import deskgym
from apps.studio import credentials
from apps.studio.models import Member

TASK = "crm.new-mobile"


@pytest.fixture
def plan(api):
    def plan(count=1, version=None, client=api, distributed=False, **settings):
        version = version or api.get("tasks", params={"pattern": TASK}).json()[0]["version"]
        rollouts = [{"task": TASK, "version": version, "seed": 0, "number": n} for n in range(count)]
        body = {"agent": "idle", "settings": settings, "rollouts": rollouts, "distributed": distributed}
        return client.post("plans", json=body).json()

    return plan


def begin(api, run, place=0, **options):
    return api.post("episodes", json={"task": TASK, "run": run, "rollout": place, **options})


def counts(api, run):
    status = api.get(f"plans/{run}").json()
    return {
        name: status[name] for name in ("waiting", "playing", "passed", "failed", "errored") if status[name]
    }


def test_players_at_once_never_share_a_rollout(api, plan):
    run = plan(5)["id"]
    with ThreadPoolExecutor(8) as pool:
        claims = [
            c for found in pool.map(lambda _: api.post(f"plans/{run}/claims").json(), range(8)) for c in found
        ]
        starts = [*pool.map(lambda _: begin(api, run), range(4))]
    assert sorted(claim["place"] for claim in claims) == [0, 1, 2, 3, 4]
    assert sorted(each.status_code for each in starts) == [200, 409, 409, 409]
    (episode,) = api.get(f"runs/{run}").json()["episodes"]
    api.post(f"episodes/{episode['id']}/finish")
    assert "taken by another player" in begin(api, run).json()["error"]
    assert counts(api, run) == {"failed": 1, "playing": 4}


def test_an_error_uses_up_a_try_and_resuming_gives_them_back(api, plan):
    run = plan(retries=1)["id"]
    (claim,) = api.post(f"plans/{run}/claims").json()
    api.post(f"episodes/{begin(api, run).json()['id']}/abort", json={"reason": "The browser died."})
    assert counts(api, run) == {"waiting": 1}
    (second,) = api.post(f"plans/{run}/claims").json()
    api.post(f"plans/{run}/claims/0", json={"attempt": claim["attempt"], "error": "Late word of the first."})
    assert counts(api, run) == {"playing": 1}
    api.post(f"plans/{run}/claims/0", json={"attempt": second["attempt"], "error": "No such agent."})
    (ended,) = api.get(f"plans/{run}/rollouts").json()
    assert (ended["verdict"]["reward"], ended["verdict"]["error"]) == (None, "No such agent.")
    assert api.post(f"plans/{run}/claims").json() == []
    assert api.post(f"plans/{run}/resume").json()["waiting"] == 1


def test_a_silent_players_rollout_waits_again(api, plan):
    run = plan(retries=1)["id"]
    episode = begin(api, run, lease=1).json()["id"]
    deadline = time.monotonic() + 60
    while counts(api, run) != {"waiting": 1}:
        assert time.monotonic() < deadline
        time.sleep(0.1)
    assert api.post(f"episodes/{episode}/finish").json()["status"] == "errored"


@pytest.mark.parametrize(
    ("version", "options", "cause"),
    [("other", {}, "version"), (None, {"seed": 1}, "no rollout 0"), (None, {"place": 7}, "no rollout 7")],
)
def test_an_episode_that_is_not_the_planned_one_is_refused(api, plan, version, options, cause):
    run = plan(version=version)["id"]
    assert cause in begin(api, run, **options).json()["error"]
    assert api.get(f"runs/{run}").json()["episodes"] == []


def test_only_an_admin_has_workers_run_code(api, plan):
    author, _ = Member.objects.get_or_create(username="planner", role="author")
    headers = {"Authorization": f"Bearer {credentials.new_token(author, 'plans')}"}
    with httpx.Client(base_url=api.base_url, headers=headers) as client:
        assert "admin's token" in plan(client=client, distributed=True)["error"]
        assert plan(client=client)["waiting"] == 1
        run = plan(0, distributed=True)["id"]
        for action in ("claims", "cancel", "resume"):
            assert "admin's token" in client.post(f"plans/{run}/{action}").json()["error"]


def test_a_full_node_has_callers_wait_and_says_so_in_its_metrics_and_log(home, monkeypatch):
    for name, value in {"CAPACITY": "1", "LOG": "info", "LOG_FORMAT": "json"}.items():
        monkeypatch.setenv(f"DESKGYM_{name}", value)
    with deskgym.launch(home=home) as gym, ThreadPoolExecutor(1) as pool:
        first = gym.episode(TASK, mode="tools")
        for refused in (first.fork, lambda: gym.episode(TASK, wait=0)):
            with pytest.raises(deskgym.AtCapacity, match="capacity of 1 "):
                refused()
        waiting = pool.submit(gym.episode, TASK, mode="tools")
        time.sleep(0.3)
        assert not waiting.done()
        assert first.finish().status == "failed"
        second = waiting.result(60)
        scraped = httpx.get(f"{gym.url}/api/v1/metrics", headers={"Authorization": f"Bearer {gym.token}"})
    samples = {s.name: s.value for f in text_string_to_metric_families(scraped.text) for s in f.samples}
    assert (samples["deskgym_episodes_live"], samples["deskgym_episodes_ended_total"]) == (1, 1)
    assert samples["deskgym_episodes_refused_total"] >= 2
    lines = [json.loads(line) for line in (home / "server.log").read_text().splitlines()]
    about = [(line["episode"], line.get("status")) for line in lines if line["logger"].startswith("apps.")]
    assert about == [(first.id, None), (first.id, "failed"), (second.id, None), (second.id, "errored")]
