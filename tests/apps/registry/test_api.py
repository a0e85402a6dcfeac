import re
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import httpx
import pytest

from apps.episodes.files import EpisodeFile
from apps.registry import traces
from apps.registry.models import Episode

STEP = {"action": {"type": "back"}, "observation": {"url": "/", "tree": "- main", "screenshot": "_-8="}}


def browser(episode):
    client = httpx.Client(base_url=episode["url"].partition("/enter/")[0], follow_redirects=True)
    client.headers["X-Page-Token"] = re.search(
        r'page-token" content="(\w+)', client.get(episode["url"]).text
    )[1]
    return closing(client)


def solve(api, episode):
    """Change the mobile number through the contact's own form."""
    [check] = api.get("tasks/crm.new-mobile").json()["checks"]
    change = {"mobile": check["values"]["mobile__digits"]}
    with browser(episode) as client:
        return client.post(f"/contacts/{check['pk']}/edit/?only=mobile", data=change)


def finish(api, episode, **body):
    return api.post(f"episodes/{episode['id']}/finish", json=body).json()


@pytest.mark.parametrize("header", [{}, {"Authorization": "Bearer "[:-1]}, {"Authorization": "Bearer wrong"}])
def test_every_route_but_health_and_the_docs_needs_the_token(api, header):
    paths = api.get("schema", params={"format": "json"}).json()["paths"]
    assert len(paths) > 15
    for path, methods in paths.items():
        for method in methods:
            response = httpx.request(
                method, api.base_url.join(path.format(id="x", name="x", place=0)), headers=header
            )
            assert response.status_code == (200 if path.endswith("health") else 401), path
    assert "swagger" in httpx.get(api.base_url.join("docs")).text


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ({"task": "crm.new-mobil"}, 404, "Did you mean 'crm.new-mobile'?"),
        ({"task": "crm.new-mobile", "sead": 1}, 400, "Did you mean 'seed'?"),
        ({"task": "crm.new-mobile", "seed": -1}, 400, "seed"),
        ({"task": "crm.new-mobile", "skin": "slat"}, 400, "Did you mean 'slate'?"),
        ({"task": "crm.new-mobile", "company": "halcion"}, 400, "Did you mean 'halcyon'?"),
        ({"task": "crm.new-mobile", "run": "nope"}, 400, "no run 'nope'"),
        ([], 400, "object"),
    ],
)
def test_bad_input_names_its_cause(api, body, status, cause):
    response = api.post("episodes", json=body)
    assert response.status_code == status
    assert cause in response.json()["error"]


def test_of_eight_at_once_where_one_solves_exactly_one_scores(api, start):
    with ThreadPoolExecutor(8) as threads:
        episodes = list(threads.map(lambda _: start(), range(8)))
        solve(api, episodes[3])
        verdicts = list(threads.map(lambda episode: finish(api, episode), episodes))
    assert [verdict["reward"] for verdict in verdicts] == [0, 0, 0, 1, 0, 0, 0, 0]
    assert not any(EpisodeFile(episode["id"]).path.exists() for episode in episodes)


def test_going_elsewhere_after_solving_changes_nothing_and_a_stored_episode_grades_the_same(api, start):
    direct, wandering = start(), start()
    for episode in (direct, wandering):
        solve(api, episode)
    with browser(wandering) as client:
        assert all(client.get(path).is_success for path in ("/mail/", "/calendar/", "/policies/", "/deals/"))
    verdict = finish(api, direct)
    assert verdict["passed"]
    assert finish(api, wandering) == verdict
    assert traces.regrade(Episode.objects.get(id=direct["id"])).model_dump(mode="json") == verdict


def test_an_episode_ends_once_however_many_ask(api, start):
    episode = start()
    with browser(episode) as client:
        calls = [("finish", {}), ("abort", {"reason": "Lost"})] * 3
        with ThreadPoolExecutor(6) as threads:
            ended = threads.map(
                lambda call: api.post(f"episodes/{episode['id']}/{call[0]}", json=call[1]), calls
            )
            assert len({response.text for response in ended}) == 1
        assert client.post("/contacts/new/", data={"last_name": "Late"}).status_code == 410
    for route, body in [("steps", STEP), ("wait", {"minutes": 1}), ("fork", {}), ("renew", {})]:
        assert api.post(f"episodes/{episode['id']}/{route}", json=body).status_code == 409


def test_the_trace_holds_steps_requests_journal_and_verdict_and_a_fork_carries_them(api, start):
    episode = start()
    api.post(f"episodes/{episode['id']}/steps", json=STEP)
    solve(api, episode)
    assert api.get(f"episodes/{episode['id']}/progress").json()["progress"] == 1
    twin = api.post(f"episodes/{episode['id']}/fork").json()
    assert finish(api, twin, answer="done")["passed"]
    trace = api.get(f"episodes/{twin['id']}/trace").json()
    assert [step["observation"]["screenshot"] for step in trace["steps"]] == ["_-8="]
    assert any(request["method"] == "POST" and request["step"] == 2 for request in trace["requests"])
    assert {(entry["actor"], entry["step"]) for entry in trace["journal"]} >= {("agent", 2)}
    assert (trace["answer"], trace["episode"]["verdict"]["status"]) == ("done", "passed")


def test_a_limit_is_graded_on_the_state_reached(api, start):
    episode = start(step_limit=2)
    solve(api, episode)
    receipts = [api.post(f"episodes/{episode['id']}/steps", json=STEP).json() for _ in range(2)]
    assert [(receipt["reward"], receipt["verdict"] is None) for receipt in receipts] == [
        (0, True),
        (1, False),
    ]
    assert api.get(f"episodes/{episode['id']}").json()["ending"] == "step_limit"


@pytest.mark.parametrize(
    "answer", ["9" * 19_000, "1 " * 50_000, "\x00", [[[[{"a": 1e308}]]]], "13/45/2026 99:99"]
)
@pytest.mark.parametrize("task", ["crm.open-pipeline", "inbox.go-live-date"])
def test_no_answer_turns_a_failure_into_an_error(api, start, task, answer):
    assert finish(api, start(task), answer=answer)["status"] == "failed"


def test_waiting_moves_the_clock_of_that_episode_alone(api, start):
    waiting, other = start(), start()
    api.post(f"episodes/{waiting['id']}/wait", json={"minutes": 24 * 60})
    with browser(waiting) as later, browser(other) as earlier:
        assert "Apr 15, 2026" in later.get("/").text
        assert 'name="today" content="2026-04-14"' in earlier.get("/").text


def test_an_abandoned_episode_expires_as_an_error_and_a_used_one_lives_on(api, start):
    used, abandoned = start(lease=5), start(lease=5)
    with browser(used) as client:
        for _ in range(120):
            client.get("/nowhere/")
            if (seen := api.get(f"episodes/{abandoned['id']}").json())["status"] != "live":
                break
            time.sleep(0.5)
    assert (seen["status"], seen["ending"], seen["verdict"]["reward"]) == ("errored", "expired", None)
    assert api.get(f"episodes/{used['id']}").json()["status"] == "live"


def test_the_world_port_has_no_route_to_a_task_and_shows_none_of_its_hidden_text(api, start, server):
    episode, task = start(), api.get("tasks/crm.new-mobile").json()
    hidden = [task["id"], *(each["name"] for each in task["checks"] + task["near_misses"])]
    stored = b"".join(
        path.read_bytes() for path in EpisodeFile(episode["id"]).path.parent.glob(f"{episode['id']}*")
    )
    assert not [text for text in hidden[1:] if text.encode() in stored]
    with browser(episode) as client:
        client.headers["Authorization"] = f"Bearer {server.token}"
        for path in (
            "/api/v1/tasks",
            "/api/v1/health",
            f"/api/v1/episodes/{episode['id']}",
            "/static/../seeds/",
        ):
            assert client.get(path).status_code in (401, 404)
        for path in ("/", "/admin/", "/search/?q=mobile", "/contacts/?f=nonsense", "/contacts/1/", "/mail/"):
            assert not [text for text in hidden if text in client.get(path).text]
