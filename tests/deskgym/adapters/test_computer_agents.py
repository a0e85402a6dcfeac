"""Both vendors' real clients, against scripted models on loopback."""

import json

import pytest

from deskgym import BadInput, agents
from deskgym.agents import anthropic_computer

JSON = {"Content-Type": "application/json", "retry-after-ms": "1"}
USAGE = {"input_tokens": 100, "output_tokens": 7}
ROUTES = {"openai": "/v1/responses", "anthropic": "/v1/messages"}


def response(*output, **more):
    return (
        200,
        JSON,
        json.dumps({"id": "r1", "status": "completed", "output": output, "usage": USAGE, **more}),
    )


def computer_call(*actions, checks=()):
    return response(
        {"type": "computer_call", "call_id": "c1", "actions": actions, "pending_safety_checks": checks}
    )


def function_call(name, **arguments):
    return response(
        {"type": "function_call", "call_id": "f1", "name": name, "arguments": json.dumps(arguments)}
    )


def saying(**part):
    return response({"type": "message", "role": "assistant", "content": [part]})


def message(*content, stop_reason="tool_use"):
    body = {"type": "message", "role": "assistant", "content": content, "stop_reason": stop_reason}
    return 200, JSON, json.dumps(body | {"usage": USAGE | {"cache_read_input_tokens": 10}})


def use(name, toolset="computer", **arguments):
    return {"type": "tool_use", "id": name, "name": name, "toolset_name": toolset, "input": arguments}


@pytest.fixture
def model(site, monkeypatch):
    """An endpoint that gives these replies in turn, and then the last one again."""
    for vendor, path in (("OPENAI", "/v1"), ("ANTHROPIC", "")):
        monkeypatch.setenv(f"{vendor}_BASE_URL", site.url + path)
        monkeypatch.setenv(f"{vendor}_API_KEY", "unused")

    def scripted(vendor, *replies):
        site.routes[ROUTES[vendor]] = lambda _: replies[min(len(site.requests), len(replies)) - 1]
        return agents.load(f"{vendor}-computer:small")

    return scripted


@pytest.fixture
def watch(play, mobile):
    return lambda agent: play(agent, task=mobile, sight=agent.sight, keep_traces=True)


@pytest.fixture
def replayed(gym, mobile):
    """The verdict that the SDK gives to the actions that an agent's episode recorded."""

    def verdict(result):
        with gym.episode(mobile.id, observe="none") as episode:
            return [episode.step(step.action) for step in result.trace[1:]][-1].verdict

    return verdict


@pytest.fixture
def sent(site):
    return lambda number: json.loads(site.requests[number][2])


@pytest.fixture(scope="session")
def moves(sdk):
    """The solution as a pointer would play it: where each action landed, and any text that it entered."""
    steps = [step for step in sdk["browser"].trace.steps if step.marks]
    middles = [(mark.x + mark.width // 2, mark.y + mark.height // 2) for step in steps for mark in step.marks]
    return [(int(x), int(y), step.action.get("text")) for (x, y), step in zip(middles, steps, strict=True)]


@pytest.fixture
def openai_solution(moves):
    def batch(x, y, text):
        typing = [{"type": "keypress", "keys": ["CTRL", "A"]}, {"type": "type", "text": text}] if text else []
        return computer_call({"type": "click", "button": "left", "x": x, "y": y}, *typing)

    return [computer_call({"type": "screenshot"}), *(batch(*move) for move in moves)]


def test_an_openai_model_passes_by_pointer_and_keys(watch, model, openai_solution, replayed, mobile, sent):
    agent = model("openai", *openai_solution, function_call("finish", outcome="done"))
    result = watch(agent)
    assert (result.verdict.status, result.verdict) == ("passed", replayed(result))
    assert result.usage.input_tokens == 100 * (len(openai_solution) + 1)
    assert (sent(0)["input"][0]["content"], sent(0)["tools"][0]) == (mobile.prompt, {"type": "computer"})
    (output,) = sent(-1)["input"]
    assert (sent(-1)["previous_response_id"], output["call_id"]) == ("r1", "c1")
    assert output["output"]["image_url"].startswith("data:image/jpeg;base64,/9j/")


def test_an_openai_model_is_told_why_its_batch_stopped_and_fails(watch, model, sdk, sent):
    held = {"type": "click", "button": "left", "x": 5, "y": 5, "keys": ["SHIFT"]}
    batch = computer_call(held, {"type": "type", "text": "never"}, checks=[{"id": "s1"}])
    agent = model(
        "openai", batch, function_call("goto", url="/deals/"), saying(type="output_text", text="42")
    )
    result = watch(agent)
    assert (result.verdict.status, result.verdict.checks) == ("failed", sdk["browser"].failed.checks)
    assert (result.steps, result.trace[-1].action["answer"]) == (3, "42")
    output, problem = sent(1)["input"]
    assert (output["acknowledged_safety_checks"], "can't be held" in problem["content"]) == (
        [{"id": "s1"}],
        True,
    )
    assert sent(2)["input"][0]["output"].endswith("/deals/")


def test_an_anthropic_model_passes_and_old_screenshots_go(watch, model, moves, replayed, sent, monkeypatch):
    monkeypatch.setattr(anthropic_computer, "MOST_SCREENSHOTS", 3)
    monkeypatch.setattr(anthropic_computer, "KEPT_SCREENSHOTS", 1)

    def turn(x, y, text):
        typing = [use("key", text="ctrl+a"), use("type", text=text)] if text else []
        return message(use("left_click", coordinate=[x, y]), *typing)

    agent = model("anthropic", *(turn(*move) for move in moves), message(use("finish", None, outcome="done")))
    result = watch(agent)
    assert (result.verdict.status, result.verdict) == ("passed", replayed(result))
    assert result.usage.input_tokens == 110 * (len(moves) + 1)
    assert [json.dumps(sent(number)).count("image/jpeg") for number in range(5)] == [1, 2, 3, 1, 2]
    (last,) = sent(-1)["messages"][-1]["content"]
    assert (last["toolset_name"], last["content"][-1]["source"]["data"][:4]) == ("computer", "/9j/")


def test_an_anthropic_model_is_told_what_was_skipped_and_fails(watch, model, sdk, sent):
    first = message(
        use("wait", duration=1), use("left_click", coordinate=[5000, 5]), use("type", text="never")
    )
    last = message({"type": "text", "text": "42"}, stop_reason="end_turn")
    agent = model("anthropic", first, message(use("wait", None, minutes=5)), last)
    result = watch(agent)
    assert (result.verdict.status, result.verdict.checks) == ("failed", sdk["browser"].failed.checks)
    assert [step.action["type"] for step in result.trace[1:]] == ["click", "wait", "finish"]
    results = sent(1)["messages"][-1]["content"]
    assert [each["is_error"] for each in results] == [False, True, True]
    assert "outside the screen" in results[1]["content"][0]["text"]


def test_a_model_that_only_looks_is_stopped_and_graded(watch, model, site, mobile):
    result = watch(model("openai", computer_call({"type": "wait"})))
    assert (result.verdict.status, len(site.requests)) == ("failed", 3 * mobile.step_limit)


@pytest.mark.parametrize(
    ("vendor", "answer", "cause"),
    [
        ("openai", (200, {}, "<h1>A proxy</h1>"), "not a response"),
        ("openai", saying(type="refusal", refusal="I can't"), "refused: I can't"),
        (
            "openai",
            response(status="incomplete", incomplete_details={"reason": "max_output_tokens"}),
            "cut off",
        ),
        ("anthropic", (429, JSON, '{"error": {"message": "Slow down"}}'), "Slow down"),
        ("anthropic", message(stop_reason="refusal"), "refused"),
        ("anthropic", message(stop_reason="max_tokens"), "cut off"),
    ],
)
def test_an_endpoints_failure_is_errored_and_has_no_reward(watch, model, vendor, answer, cause):
    verdict = watch(model(vendor, answer)).verdict
    assert (verdict.status, verdict.reward) == ("errored", None)
    assert cause in verdict.error


def test_an_agent_without_screenshots_or_a_key_is_refused(model, monkeypatch):
    for mode, sight in (("tools", "both"), ("browser", "tree")):
        with pytest.raises(BadInput, match="works from screenshots"):
            model("openai").require(mode, sight)
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    monkeypatch.delenv("ANTHROPIC_BASE_URL")
    with pytest.raises(BadInput, match="Set ANTHROPIC_API_KEY"):
        agents.load("anthropic-computer:small")


def test_the_example_passes(python, model, openai_solution):
    model("openai", *openai_solution, saying(type="output_text", text="Done."))
    done = python("examples/computer_use.py", "small")
    assert done.stdout.startswith("PASSED"), done.stderr
