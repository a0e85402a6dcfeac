import json
import threading

import pytest

from deskgym import agents
from deskgym.agents import chat

JSON = {"Content-Type": "application/json", "retry-after-ms": "1"}
ROUTE = "/v1/chat/completions"


def reply(message, finish_reason="stop"):
    choice = {"index": 0, "finish_reason": finish_reason, "message": {"role": "assistant", **message}}
    return (
        200,
        JSON,
        json.dumps({"choices": [choice], "usage": {"prompt_tokens": 100, "completion_tokens": 7}}),
    )


def calling(name, arguments):
    function = {"name": name, "arguments": arguments}
    return reply({"tool_calls": [{"id": "call", "type": "function", "function": function}]}, "tool_calls")


@pytest.fixture
def model(site, monkeypatch):
    """An endpoint on loopback that gives these replies in turn, and then the last one again."""
    monkeypatch.setenv("OPENAI_BASE_URL", f"{site.url}/v1")
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)

    def scripted(*replies, screenshots=False):
        site.routes[ROUTE] = lambda _: replies[min(len(site.requests), len(replies)) - 1]
        return agents.load("openai:small", screenshots=screenshots)

    return scripted


def test_a_model_solves_a_task_with_a_bounded_history(play, gym, task, model, site, solution, monkeypatch):
    monkeypatch.setattr(chat, "HISTORY_TURNS", 2)
    calls = [calling(action.type, action.model_dump_json(exclude={"type"})) for action in solution]
    result = play(model(*calls, calling("finish", "{}"), screenshots=True), sight="both")
    assert result.verdict.passed
    assert (result.usage.input_tokens, result.usage.output_tokens) == (
        100 * len(calls) + 100,
        7 * len(calls) + 7,
    )
    last = json.loads(site.requests[-1][2])
    assert [each["role"] for each in last["messages"]] == [
        "system",
        "user",
        *["assistant", "tool"] * 2,
        "user",
    ]
    assert last["messages"][1]["content"].startswith(task.prompt)
    assert last["messages"][-1]["content"][1]["image_url"]["url"].startswith("data:image/jpeg;base64,/9j/")
    assert {"click", "fill", "finish"} <= {tool["function"]["name"] for tool in last["tools"]}


def test_a_broken_tool_call_is_explained_to_the_model_and_plain_text_is_its_answer(play, model, site):
    agent = model(calling("click", "{oops"), calling("clik", "{}"), reply({"content": "42"}))
    result = play(agent, sight="both", keep_traces=True)
    assert (result.verdict.status, result.trace[-1].action["answer"]) == ("failed", "42")
    assert b"Did you mean 'click'" in site.requests[-1][2]
    assert b"image_url" not in site.requests[-1][2]


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ((429, JSON, '{"error": {"message": "Slow down"}}'), "Slow down"),
        ((200, {}, "<h1>A proxy</h1>"), "not a chat completion"),
        (reply({"refusal": "I can't"}), "refused: I can't"),
        (reply({"content": "I will cl"}, "length"), "cut off"),
    ],
)
def test_an_endpoints_failure_is_errored_and_has_no_reward(play, model, answer, cause):
    verdict = play(model(answer)).verdict
    assert (verdict.status, verdict.reward) == ("errored", None)
    assert cause in verdict.error


def test_a_silent_or_unreachable_endpoint_is_errored_before_the_time_limit(play, model, site):
    release = threading.Event()
    silent, unreachable = model(), model()
    site.routes[ROUTE] = lambda _: (release.wait(), (500, {}, ""))[1]
    assert "gave no reply" in play(silent, seconds=3).verdict.error
    release.set()
    site.stop()
    assert "Connection error" in play(unreachable).verdict.error


def test_a_model_solves_a_task_by_tools_and_is_shown_each_result(play, task, model, site):
    *actions, _ = next(each.actions for each in task.solutions if each.mode == "tools")
    calls = [calling(action.tool, json.dumps(action.arguments)) for action in actions]
    assert play(
        model(calling("get_context", ""), *calls, calling("finish", "{}")), mode="tools"
    ).verdict.passed
    request = json.loads(site.requests[1][2])
    offered = {tool["function"]["name"] for tool in request["tools"]}
    assert offered & {"send_mail", "finish", "wait", "click", "call"} == {"send_mail", "finish", "wait"}
    assert json.loads(request["messages"][-1]["content"])["me"]["id"] == task.persona
