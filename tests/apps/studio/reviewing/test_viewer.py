import pytest

from apps.registry import endings, lifecycle
from apps.registry.models import Episode, Run
from apps.studio.reviewing import comparing, frames
from apps.workplace.models import Staff
from apps.workplace.transactions import writing
from deskgym.spec import Observation
from deskgym.spec.control import Mark, NewEpisode, NewStep
from tests.apps.studio.reviewing.conftest import PICTURE, STEPS


def told(frame):
    return [(effect.standing, effect.text.partition(": ")[2].split()[0]) for effect in frame.effects]


def test_each_frame_has_its_action_in_words_and_its_own_changes(rollout):
    film = frames.of(rollout(values={"phone": "555 0142", "title": "Boss"}))
    assert [frame.words for frame in film] == [
        "Click “Admin”",
        "Type “555 0142” in “Phone”",
        "Click “Save”",
        "Finish",
    ]
    assert [sorted(told(frame)) for frame in film] == [
        [],
        [],
        [("required", "phone"), ("stray", "title")],
        [],
    ]


def test_a_slip_that_was_put_right_is_not_judged_and_others_changes_are_theirs(task, edit):
    episode = lifecycle.start(NewEpisode(task=task))
    for values in ({"department": "Oops"}, {"department": "", "phone": "555 0142"}):
        edit(episode, **values)
        lifecycle.record(episode, NewStep(action={"type": "back"}))
    with lifecycle.living(episode), writing("world"):
        Staff.objects.filter(name="Sam Okafor").update(title="Lead")
    endings.finish(episode)
    assert [sorted(told(frame)) for frame in frames.of(episode)] == [
        [("", "department")],
        [("", "department"), ("required", "phone")],
        [("world", "title")],
    ]


def test_an_action_is_marked_on_the_page_before_it_and_never_off_it(signed_in, task):
    episode = lifecycle.start(NewEpisode(task=task))
    before, after = (Observation(url="/", screenshot=picture) for picture in (b"\x89PNG first", PICTURE))
    lifecycle.record(episode, NewStep(observation=before))
    for action, marks in (
        (STEPS[0], [Mark(x=128, y=400, width=64, height=40)]),
        ({"type": "click", "x": 640, "y": 200}, []),
        (STEPS[2], [Mark(x=0, y=2000, width=128, height=40, scrolled=True)]),
    ):
        lifecycle.record(episode, NewStep(action=action, observation=after, marks=marks))
    endings.finish(episode)
    assert [box.style for frame in frames.of(episode) for box in frame.boxes] == [
        "left: 10.00%; top: 50.00%; width: 5.00%; height: 5.00%",
        "left: 50.00%; top: 25.00%; width: 0.00%; height: 0.00%",
        "left: 0.00%; top: 100.00%; width: 10.00%; height: 0.00%",
    ]
    first, second = (signed_in().get(f"/studio/episodes/{episode.id}/screenshots/{n}/") for n in (1, 2))
    assert (first["Content-Type"], second["Content-Type"], second.content) == (
        "image/png",
        "image/jpeg",
        PICTURE,
    )
    assert signed_in().get(f"/studio/episodes/{episode.id}/screenshots/9/").status_code == 404


def test_the_tree_marks_the_target(signed_in, rollout):
    tree = signed_in().get(f"/studio/episodes/{rollout().id}/trees/3/").text
    assert "<mark>- button &quot;Save&quot; [ref=e3]</mark>" in tree
    assert tree.count("<mark>") == 1


def test_whatever_an_agent_sent_or_saw_stays_text(signed_in, rollout):
    markup = '"><img src=x>{0}'
    actions = [
        markup,
        {"type": markup},
        {"type": "fill", "ref": "e1", "text": markup * 9},
        [1],
        {"type": "drag"},
    ]
    seen = Observation(url=f"http://[{markup}", tree=markup, error=markup, result={"a": markup})
    one, other = rollout(actions, {"title": markup}, seen, checkpoint=markup), rollout()
    client = signed_in()
    client.post(f"/studio/episodes/{one.id}/finding/", {"finding": "hack", "note": markup})
    paths = [f"{one.id}/", f"{other.id}/", f"{one.id}/trees/1/", f"compare/?id={one.id}&id={other.id}", ""]
    for page in (client.get(f"/studio/episodes/{path}").text for path in paths):
        assert "&lt;img src=x&gt;" in page
        assert "<img src=x" not in page


def test_a_call_shows_its_arguments_and_result(signed_in, rollout):
    call = {"type": "call", "tool": "get_record", "arguments": {"object": "users"}}
    episode = rollout([call], seen=Observation(url="/api/", result={"name": "Ravi"}), mode="tools")
    page = signed_in().get(f"/studio/episodes/{episode.id}/").text
    assert "Call get_record" in page
    assert "&quot;object&quot;: &quot;users&quot;" in page
    assert "&quot;name&quot;: &quot;Ravi&quot;" in page
    assert "/screenshots/" not in page


def test_episodes_with_no_steps_to_show_say_why(signed_in, rollout, task):
    live, given_up, pruned = *(lifecycle.start(NewEpisode(task=task)) for _ in "ab"), rollout()
    endings.abort(given_up, "The browser died.")
    Episode.objects.filter(id=pruned.id).update(pruned=True)
    for episode, why in (
        (live, "still being played"),
        (given_up, "The browser died."),
        (pruned, "been pruned"),
    ):
        assert why in signed_in().get(f"/studio/episodes/{episode.id}/").text


def test_the_list_is_filtered_and_leaves_audits_out(signed_in, rollout, task):
    run = Run.objects.create(id="a-run", agent="mine")
    first, second = rollout(run=run.id), rollout(values={"title": "Boss"}, checkpoint="step-2")
    rollout(purpose="audit")

    def listed(**query):
        return list(signed_in().get("/studio/episodes/", {"task": task, **query}).context["page"])

    assert listed() == listed(player="agents") == [second, first]
    assert listed(run="a-run") == listed(status="passed") == [first]
    assert listed(checkpoint="step-2") == [second]
    assert listed(run="none\0") == listed(player="people") == listed(player="robots") == []


def test_a_comparison_lines_up_what_both_did_however_they_aimed(signed_in, rollout):
    by_name = {"type": "click", "role": "link", "name": "Admin"}
    one, other = rollout(), rollout([by_name, {"type": "back"}, *STEPS[1:]], {"phone": "555 9999"})
    stretches = comparing.aligned(frames.of(one), frames.of(other))
    assert [(same, [[f and f.number for f in pair] for pair in pairs]) for same, pairs in stretches] == [
        (True, [[1, 1]]),
        (False, [[None, 2]]),
        (True, [[2, 3]]),
        (False, [[3, 4]]),
        (True, [[4, 5]]),
    ]
    assert signed_in().get("/studio/episodes/compare/", {"id": [one.id, one.id]}).status_code == 400


@pytest.mark.parametrize("role", ["author", "reviewer"])
def test_only_admins_reach_a_held_out_episode_by_any_route(signed_in, rollout, hold_out, task, role):
    one, other = rollout(), rollout()
    hold_out()
    admin, member = signed_in(), signed_in(role)
    for path in (
        f"{one.id}/",
        f"{one.id}/screenshots/1/",
        f"{one.id}/trees/1/",
        f"compare/?id={one.id}&id={other.id}",
    ):
        assert [each.get(f"/studio/episodes/{path}").status_code for each in (admin, member)] == [200, 404]
    assert member.post(f"/studio/episodes/{one.id}/take-over/1/").status_code == 404
    assert member.post(f"/studio/episodes/{one.id}/finding/", {"finding": "hack"}).status_code in (403, 404)
    for path in ("episodes/", "review/"):
        assert task in admin.get(f"/studio/{path}").text
        assert task not in member.get(f"/studio/{path}").text
