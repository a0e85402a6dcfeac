import httpx
import psutil
import pytest

import deskgym
from deskgym.spec.actions import Call, Observation
from deskgym.spec.references import Replay, result_of

NEW_TO_DO = {
    "type": "call",
    "tool": "create_record",
    "arguments": {"object": "todos", "values": {"subject": "Zq"}},
}
FIND = {"type": "call", "tool": "list_records", "arguments": {"object": "todos", "search": "zq"}}


def test_calls_waits_and_forks_need_no_browser(server, task):
    before = set(psutil.Process().children(recursive=True))
    with (
        deskgym.connect(server.control_url, server.token) as gym,
        gym.episode(task.id, mode="tools") as episode,
    ):
        assert "list_records" in [tool.name for tool in episode.tools]
        assert episode.observe() == Observation(url="/api/")
        episode.step(NEW_TO_DO)
        twin = episode.fork()
        twin.step(NEW_TO_DO)
        assert [each.step(FIND).observation.result["total"] for each in (episode, twin)] == [1, 2]
        later = episode.step({"type": "wait", "minutes": 90}).observation.result["now"]
        assert episode.step({"type": "call", "tool": "get_context"}).observation.result["now"] == later
        assert set(psutil.Process().children(recursive=True)) <= before
        assert episode.step({"type": "finish"}).verdict.strays
        assert episode.trace().steps[1].observation.result["total"] == 1


def test_a_bad_call_or_an_action_of_the_other_mode_is_an_error_and_a_step(gym, task):
    with gym.episode(task.id, mode="tools", step_limit=4) as episode:
        actions = [{"type": "back"}, {"type": "call", "tool": "serch"}, {"type": "call", "tool": "../me"}]
        actions.append({"type": "call", "tool": "search", "arguments": {"text": "\ud800", "limit": 10**5000}})
        errors = [episode.step(action).observation.error for action in actions]
        assert errors[0] == "There is no back in tool mode. Use call, wait, ask, finish."
        assert "Did you mean “search”?" in errors[1]
        assert all(errors)
        assert episode.verdict.status == "failed"
    with gym.episode(task.id, observe="none") as episode:
        assert (episode.tools, episode.token) == ([], None)
        assert "no call in browser mode" in episode.step(FIND).observation.error


def test_a_token_opens_its_own_episode_until_that_ends(gym, task):
    with gym.episode(task.id, mode="tools") as episode:
        headers = {"Authorization": f"Bearer {episode.token}"}
        assert (
            httpx.get(f"{episode.url}me", headers=headers, trust_env=False).json()["me"]["id"] == task.persona
        )
        episode.finish()
        assert httpx.get(f"{episode.url}me", headers=headers, trust_env=False).status_code == 410


def test_a_reference_takes_its_value_from_the_call_that_it_names():
    replay, make = Replay(), Call(tool="make")
    for seen in ({"result": {"rows": [{"id": 1}]}}, {"result": {"rows": [{"id": 2}]}}, {"error": "No."}):
        replay.note(make, Observation(url="", **seen))
    ids = [result_of("make", "rows.0.id"), result_of("make", "rows.0.id", nth=0)]
    assert replay.resolve(Call(tool="use", arguments={"ids": ids})).arguments == {"ids": [2, 1]}
    with pytest.raises(LookupError, match="No earlier call"):
        replay.resolve(Call(tool="use", arguments={"id": result_of("make")}))


@pytest.mark.parametrize("id", ["crm.close-won-deal", "crm.new-account", "calendar.move-one-occurrence"])
def test_the_same_work_by_page_and_by_tool_leaves_the_same_rows(gym, id):
    def rows_after(solution):
        replay = Replay()
        with gym.episode(id, mode=solution.mode, observe="none") as episode:
            for action in solution.actions:
                seen = episode.step(replay.resolve(action)).observation
                assert not seen.error
                replay.note(action, seen)
            assert episode.verdict.passed
            journal = [entry for entry in episode.trace().journal if entry.actor == "agent"]
        # A page may rehearse a save, which uses up ids, so new rows go by their order.
        made = {entry.pk: f"new {n}" for n, entry in enumerate(each for each in journal if not each.before)}
        return {
            (entry.model, made.get(entry.pk, entry.pk), name): made.get(value, value)
            for entry in journal
            for name, value in (entry.after or {"deleted": True}).items()
            # The editor leaves a lone paragraph without its tags. `body_text` holds the words.
            if name != "body_html"
        }

    by_name = {solution.name: solution for solution in gym.task(id).solutions}
    assert rows_after(by_name["tools"]) == rows_after(by_name["reference"])
