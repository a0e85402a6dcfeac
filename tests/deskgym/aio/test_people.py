import json

import pytest

import deskgym

TASK = "calendar.ask-for-preference"
ASK = {"type": "ask", "text": "What time suits you?"}
ROUTE = "/chat/completions"


def test_ask_gives_the_reply_beside_the_page_and_the_menu_moves_the_clock(gym):
    with gym.episode(TASK, observe="tree") as episode:
        seen = episode.step(ASK).observation
        assert "your time" in seen.result["reply"]
        assert "Search Desk" in seen.tree
        episode.step({"type": "click", "role": "button", "name": "Wait"})
        assert (
            "It is now"
            in episode.step({"type": "click", "role": "menuitem", "name": "1 hour"}).observation.tree
        )
        verdict = episode.finish()
    assert [check.passed for check in verdict.checks] == [True, False]
    assert not verdict.strays


def test_another_harness_asks_and_waits_with_no_browser_of_ours(server, monkeypatch):
    monkeypatch.setenv("DESKGYM_BROWSER", "no-such-browser")
    with (
        deskgym.connect(server.control_url, server.token) as gym,
        gym.episode(TASK, observe="none") as episode,
    ):
        assert "your time" in episode.step(ASK).observation.result["reply"]
        episode.step({"type": "wait", "minutes": 90})
        asked, waited = episode.trace().steps
    assert (waited.at - asked.at).total_seconds() == 90 * 60


def test_a_model_voices_replies_but_not_facts_and_its_outage_is_an_error(site, home, monkeypatch):
    def saying(reword):
        def complete(body):
            message = {"role": "assistant", "content": reword(json.loads(body)["messages"][-1]["content"])}
            return 200, {"Content-Type": "application/json"}, json.dumps({"choices": [{"message": message}]})

        return complete

    monkeypatch.setenv("DESKGYM_VOICE_URL", site.url)
    with deskgym.launch(home=home) as gym, gym.episode(TASK, mode="tools", voice="openai:small") as episode:
        site.routes[ROUTE] = saying(lambda text: "Whenever you like.")
        scripted = episode.step(ASK).observation.result["reply"]
        assert "your time" in scripted
        site.routes[ROUTE] = saying(lambda text: f"Good question. {text}")
        assert episode.step(ASK).observation.result["reply"] == f"Good question. {scripted}"
        assert not any(b"suits" in body for _, _, body in site.requests)
        site.routes[ROUTE] = lambda _: (400, {}, "Down")
        verdict = episode.step(ASK).verdict
    assert (verdict.status, verdict.reward) == ("errored", None)
    assert "The voice openai:small failed" in verdict.error


def test_a_voice_that_is_no_model_is_refused(gym):
    with pytest.raises(deskgym.BadInput, match="voice"):
        gym.episode(TASK, voice="loud")
