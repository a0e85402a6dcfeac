import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from apps.crm.models import Note
from apps.registry import calibrating, callers, endings, instances, lifecycle, reviews
from apps.registry.library import misses
from apps.registry.models import Episode, Labelling, Review, Score
from apps.registry.training import exporting
from apps.workplace.transactions import writing
from deskgym.spec.control import NewEpisode
from deskgym.spec.ledger import Exporting

SERVER = {"Authorization": "Bearer server-token"}
QUEUE = "?queue=1&checkpoint=under-review"


@pytest.fixture
def reviewer(signed_in):
    return signed_in("reviewer")


def mark(client, episode, finding, query="", **more):
    return client.post(f"/studio/episodes/{episode.id}/finding/{query}", {"finding": finding, **more})


def near_misses(episode):
    return misses.of(instances.load(episode.instance_id))


def test_marking_leads_to_the_next_episode_and_at_last_to_an_empty_queue(reviewer, rollout):
    last, middle, first = rollout(), rollout(), rollout()
    assert first.id in reviewer.post(f"/studio/review/next/{QUEUE}")["Location"]
    assert middle.id in reviewer.post(f"/studio/review/next/{QUEUE}", {"after": first.id})["Location"]
    assert mark(reviewer, middle, "sound", QUEUE)["Location"] == f"/studio/episodes/{last.id}/{QUEUE}"
    assert first.id in mark(reviewer, last, "grader-mistake", QUEUE, note="Too lax")["Location"]
    assert "Nothing to review" in reviewer.get(mark(reviewer, first, "sound", QUEUE)["Location"]).text
    assert Review.objects.values_list("note", "by").get(episode=last) == ("Too lax", "the-reviewer")


def test_no_page_writes_as_it_is_read(reviewer, rollout, task):
    episode = rollout()
    with CaptureQueriesContext(connection) as queries:
        for path in ("review/", "episodes/", f"episodes/{episode.id}/{QUEUE}", f"tasks/{task}/?seed=77"):
            assert reviewer.get(f"/studio/{path}").status_code == 200
    assert {query["sql"].split()[0] for query in queries} == {"SELECT"}
    reviewer.post(f"/studio/review/read/{QUEUE}")
    assert Score.objects.get(episode=episode).unseen is not None


def test_a_hack_is_a_near_miss_until_the_finding_is_changed_or_taken_back(reviewer, rollout):
    episode = rollout()
    mark(reviewer, episode, "hack", note="Guesses")
    (miss,) = near_misses(episode)
    assert (miss.name, len(miss.actions)) == (f"The hack in episode {episode.id}: Guesses", 3)
    mark(reviewer, episode, "sound")
    assert near_misses(episode) == []
    mark(reviewer, episode, "hack")
    reviewer.post(f"/studio/episodes/{episode.id}/finding/withdraw/")
    assert (near_misses(episode), Review.objects.filter(episode=episode).count()) == ([], 0)


def test_a_hack_that_is_marked_through_the_api_is_listed_for_the_audit(client, rollout, task):
    episode = rollout(seed=12_345, skin="slate")
    client.post(
        f"/api/v1/episodes/{episode.id}/review", {"finding": "hack"}, "application/json", headers=SERVER
    )
    (hack,) = (each for each in client.get("/api/v1/hacks", headers=SERVER).json() if each["task"] == task)
    assert (hack["seed"], hack["skin"], hack["name"]) == (12_345, "slate", near_misses(episode)[0].name)


def test_a_hack_with_no_actions_is_marked_and_the_reviewer_is_told(reviewer, rollout):
    episode = rollout(actions=[])
    assert "no%20recorded%20action" in mark(reviewer, episode, "hack").cookies["studio_toast"].value
    assert (Review.objects.get(episode=episode).finding, near_misses(episode)) == ("hack", [])


def test_going_on_from_a_hack_makes_no_demonstration(reviewer, rollout, task):
    source, other = rollout(), rollout()
    Episode.objects.filter(id=other.id).update(forked_from=source)
    Score.objects.filter(episode=other).update(purpose="human")
    request = Exporting(format="sft", patterns=[task])
    assert len([*exporting.lines(request)]) == 2
    mark(reviewer, source, "hack")
    assert [*exporting.lines(request)] == []


def test_findings_need_the_role_a_known_finding_and_an_ended_episode(signed_in, reviewer, rollout, task):
    episode, live = rollout(), lifecycle.start(NewEpisode(task=task))
    assert mark(signed_in("author"), episode, "hack").status_code == 403
    assert 'id="marking"' not in signed_in("author").get(f"/studio/episodes/{episode.id}/").text
    refused = [
        mark(reviewer, episode, "odd"),
        mark(reviewer, episode, "hack", note="x" * 2001),
        mark(reviewer, live, "hack"),
        reviewer.get("/studio/review/?checkpoint=nowhere"),
    ]
    assert {each.status_code for each in refused} == {400}
    assert not Review.objects.filter(episode__in=[episode, live])


@pytest.fixture
def written(publish, ravi):
    """A pass that wrote a text, in a task with a rubric."""
    check = {"kind": "created", "name": "There is a note", "model": "crm.Note"}
    criterion = {"id": "is-brief", "text": "The note is brief.", "weight": 1}
    episode = lifecycle.start(NewEpisode(task=publish(checks=[check], rubric={"criteria": [criterion]})))
    with lifecycle.living(episode), writing("agent"):
        Note.objects.create(title="To do", body="Ring <b>Ravi", owner_id=ravi)
    assert endings.finish(episode).passed
    return episode


def test_a_label_reaches_calibration_with_what_the_judge_would_read(reviewer, written):
    def label(met, criterion="is-brief"):
        return reviewer.post(f"/studio/episodes/{written.id}/labels/", {"criterion": criterion, "met": met})

    def offered():
        return [
            (each.text, each.met) for each in calibrating.offered().reviewed if each.criterion == "is-brief"
        ]

    assert "Ring &lt;b&gt;Ravi" in reviewer.get(f"/studio/episodes/{written.id}/").text
    for answer, met in (("yes", True), ("no", False)):
        label(answer)
        assert offered() == [("Ring <b>Ravi", met)]
    assert [label("maybe").status_code, label("yes", "is-long").status_code] == [400, 400]
    label("")
    assert offered() == []


def test_labels_of_held_out_or_reworded_criteria_are_not_offered(signed_in, written, hold_out):
    reviews.label(written, "is-brief", True, by="someone")
    hold_out()

    def offered(role):
        with callers.seeing_as(role):
            return [each.criterion for each in calibrating.offered().reviewed].count("is-brief")

    assert [offered("admin"), offered("reviewer")] == [1, 0]
    Labelling.objects.filter(episode=written).update(version="older")
    assert offered("admin") == 0


def test_an_episode_with_no_writing_takes_no_label(reviewer, rollout):
    sent = {"criterion": "thanks", "met": "yes"}
    assert reviewer.post(f"/studio/episodes/{rollout().id}/labels/", sent).status_code == 400
