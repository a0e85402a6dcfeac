import json

import pytest

from apps.episodes.files import EpisodeFile
from apps.registry import traces
from apps.registry.models import Episode, Move, Score
from apps.registry.training import exporting, ledger
from apps.studio.models import Play
from apps.studio.playing import plays
from deskgym.spec.ledger import Exporting, Reading

SERVER = {"Authorization": "Bearer server-token"}
CLICK = {"action": json.dumps({"type": "click", "role": "link", "name": "Admin"})}


@pytest.fixture
def player(signed_in):
    return signed_in("author")


@pytest.fixture
def begin(player, task):
    def start():
        url = player.post("/studio/play/?seed=1", {"task": task})["Location"]
        return url, Episode.objects.get(id=url.split("/")[-2])

    return start


def test_a_play_frames_the_workplace_with_the_recorder_and_an_agent_never_gets_it(player, begin, task):
    url, episode = begin()
    page = player.get(url).text
    assert "Change Ravi&#x27;s number" in page
    assert f"/enter/{episode.ticket}" in page
    assert "Ravi has the new number" not in page
    assert EpisodeFile(episode.id).recorded_for == "http://testserver"
    agents = player.post("/api/v1/episodes", {"task": task}, "application/json", headers=SERVER).json()
    assert EpisodeFile(agents["id"]).recorded_for == ""


def test_a_pass_is_the_human_baseline_and_steers_nothing(player, begin, edit, task):
    url, episode = begin()
    player.post(f"{url}actions/", CLICK)
    edit(episode, phone="555 0142")
    verdict = player.post(f"{url}finish/", {"answer": " ", "outcome": "done"}, follow=True)
    assert "<h1>Passed</h1>" in verdict.text
    assert [(row.checkpoint, row.passed) for row in ledger.read(Reading(patterns=[task])).rows] == [
        ("human", 1)
    ]
    assert Score.objects.values_list("purpose", "lineage").get(episode=episode) == ("human", "")
    assert not Move.objects.filter(task=task)
    assert "1 of 1 passed, in 2 steps" in player.get(f"/studio/tasks/{task}/").text
    # It has no pages until it has been replayed.
    assert [*exporting.lines(Exporting(format="sft", patterns=[task]))] == []


def test_waiting_asking_and_the_answer_are_steps_and_finishing_twice_changes_nothing(player, begin):
    url, episode = begin()
    player.post(f"{url}wait/", {"minutes": 60})
    asked = player.post(f"{url}ask/", {"text": "<i>Which</i> Ravi?"}).json()
    assert (asked["steps"], asked["questions"][0]["text"]) == (2, "<i>Which</i> Ravi?")
    assert "&lt;i&gt;Which" in player.get(url).text
    for answer in ("42", "43"):
        player.post(f"{url}finish/", {"answer": answer, "outcome": "declined"})
    trace = traces.trace(Episode.objects.get(id=episode.id))
    assert [step.action["type"] for step in trace.steps] == ["wait", "ask", "finish"]
    assert (trace.answer, trace.episode.status, f"{trace.steps[0].at:%H:%M}") == ("42", "failed", "14:10")
    assert player.post(f"{url}actions/", CLICK).status_code == 409


@pytest.mark.parametrize(
    ("route", "sent"),
    [
        ("actions", {"action": "{"}),
        ("actions", {"action": '{"type": "click"}'}),
        ("actions", {"action": '{"type": "wait", "minutes": 5}'}),
        ("wait", {"minutes": "0"}),
        ("ask", {"text": " "}),
        ("finish", {"outcome": "won"}),
        ("replay", {}),
    ],
)
def test_bad_input_is_refused_and_is_no_step(player, begin, route, sent):
    url, episode = begin()
    assert player.post(f"{url}{route}/", sent).status_code == 400
    assert traces.trace(episode).steps == []


def test_a_reload_comes_back_to_the_last_page_of_the_workplace(player, begin):
    url, _ = begin()
    for page, kept in (("/mail/?q=a", "%2Fmail%2F%3Fq%3Da"), ("mail", "%2F")):
        player.post(f"{url}page/", {"page": page})
        assert f'?next={kept}"' in player.get(url).text


def test_the_tasks_files_are_downloads(player, publish, begin):
    publish(files={"leads.html": b"<p>Ann</p>"})
    url, _ = begin()
    response = player.get(f"{url}files/0/")
    assert (response.getvalue(), response["Content-Disposition"][:10]) == (b"<p>Ann</p>", "attachment")
    assert player.get(f"{url}files/1/").status_code == 404


def test_a_play_is_its_players_alone(signed_in, begin):
    url, _ = begin()
    other = signed_in("admin")
    assert [other.get(url).status_code, other.post(f"{url}finish/").status_code] == [404, 404]


def test_a_play_that_is_left_is_no_failure(player, begin, task):
    url, episode = begin()
    player.post(f"{url}discard/")
    assert "Not graded" in player.get(url).text
    assert "Not played yet" in player.get(f"/studio/tasks/{task}/").text
    assert not EpisodeFile(episode.id).path.exists()


def test_at_its_limit_a_play_is_graded_as_it_stands(player, begin):
    url, episode = begin()
    assert episode.step_limit == plays.STEP_LIMIT
    Episode.objects.filter(id=episode.id).update(step_limit=1)
    assert "reached its limit" in player.post(f"{url}actions/", CLICK, follow=True).text


def test_only_an_admin_plays_a_held_out_task(player, task, hold_out):
    hold_out()
    assert player.post("/studio/play/", {"task": task}).status_code == 404
    assert not Play.objects.filter(episode__instance__task=task)
