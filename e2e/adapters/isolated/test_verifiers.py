import asyncio
import json
import os
import subprocess
import sys
import threading
import tomllib
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import psutil
import pytest
import verifiers.v1 as vf
from verifiers.v1.utils.loaders import load_environment, resolve_env_config

from deskgym import BadInput
from deskgym.spec.actions import Finish
from deskgym.territory import TASK

EXAMPLE = Path(__file__).parents[3] / "examples/verifiers_eval.toml"
MOBILE, PIPELINE = "crm.new-mobile", "crm.open-pipeline"


class Model(BaseHTTPRequestHandler):
    """Plays `server.script(request)`: an action, or an HTTP status."""

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        action = self.server.script(request)
        if isinstance(action, int):
            return self.reply(action, {"error": {"message": "The model is down."}})
        arguments = action.model_dump(mode="json", exclude_none=True)
        name = arguments.pop("type")
        if name == "call":
            name, arguments = action.tool, action.arguments
        function = {"name": name, "arguments": json.dumps(arguments)}
        call = {"id": f"call-{turn(request)}", "type": "function", "function": function}
        message = {"role": "assistant", "content": "", "tool_calls": [call]}
        completion = {"id": "scripted", "object": "chat.completion", "created": 0, "model": request["model"]}
        choice = {"index": 0, "message": message, "finish_reason": "tool_calls"}
        usage = {"prompt_tokens": 10, "completion_tokens": 2, "total_tokens": 12}
        return self.reply(200, completion | {"choices": [choice], "usage": usage})

    def reply(self, status, document):
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(document).encode())

    def log_message(self, *_):
        """Keeps the tests' output short."""


def turn(request):
    return sum(message["role"] == "assistant" for message in request["messages"])


@pytest.fixture
def model():
    with ThreadingHTTPServer(("127.0.0.1", 0), Model) as server:
        server.requests, server.url = [], f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield server
        server.shutdown()


def environment(agent=None, **taskset):
    taskset = {"id": "deskgym-v1", "first_seed": 0, **taskset}
    return load_environment(resolve_env_config({"taskset": taskset, "agent": agent or {}}))


def rollouts(model, env, count=1):
    """The traces of the first task, played by verifiers in this process."""
    client = vf.EvalClientConfig(base_url=model.url, api_key_var="UNSET_KEY")
    context = vf.ModelContext(client=client, model="scripted", sampling=vf.SamplingConfig())
    task = next(iter(env.taskset))

    async def play():
        async with env.serving():
            return await asyncio.gather(*(env.run_episode(task, context) for _ in range(count)))

    return [trace for episode in asyncio.run(play()) for trace in episode.traces]


def test_the_example_gets_the_sdks_verdicts_and_writes_no_answer(
    model, gym, route, by_sdk, control, tmp_path
):
    routes = {MOBILE: route(MOBILE), PIPELINE: [Finish(answer="1")]}
    by_prompt = {gym.task(task).prompt: actions for task, actions in routes.items()}
    model.script = lambda request: by_prompt[request["messages"][1]["content"]][turn(request)]
    assert tomllib.loads(EXAMPLE.read_text())["push"] is False

    command = [Path(sys.executable).parent / "vf-eval", "@", EXAMPLE, "--client.base-url", model.url]
    command += ["--env.taskset.first-seed", "0"]
    local = ["--no-push", "--no-rich", "--env.agent.runtime.type", "subprocess"]
    variables = os.environ | {"OPENAI_API_KEY": "unused"}
    done = subprocess.run([*command, *local], cwd=tmp_path, env=variables, capture_output=True, text=True)

    assert done.returncode == 0, done.stderr
    [written] = (file.read_text() for file in tmp_path.glob("outputs/*/traces.jsonl"))
    traces = [trace for line in written.splitlines() for trace in json.loads(line)["traces"]]
    scores = Counter(
        (trace["task"]["data"]["family"], trace["rewards"]["verdict"]["score"]) for trace in traces
    )
    assert scores == {(MOBILE, 1): 2, (PIPELINE, 0): 2}
    expected = {task: by_sdk(task, actions) for task, actions in routes.items()}
    for trace in traces:
        verdict = expected[trace["task"]["data"]["family"]]
        assert control.show(trace["info"]["deskgym_episode"])["verdict"] == verdict
        assert (trace["ok"], trace["metrics"]) == (True, verdict["components"])

    answer = route(PIPELINE)[-1].answer
    [check] = expected[PIPELINE]["checks"]
    shown = "".join(line for line in written.splitlines() if f'"family":"{PIPELINE}"' in line)
    assert gym.task(PIPELINE).prompt[:30] in shown
    for secret in (check["name"], check["detail"], answer, gym.token):
        assert secret not in shown


def test_the_territory_ends_by_itself_and_is_paid_its_loss(model, bankruptcy, by_sdk):
    model.script = lambda request: bankruptcy[turn(request)]
    [trace] = rollouts(model, environment(patterns=[TASK], task={"mode": "tools"}))
    verdict = by_sdk(TASK, bankruptcy, mode="tools")
    assert trace.reward == verdict["reward"] < -1
    assert trace.metrics == verdict["components"]


def test_eight_rollouts_with_tools_start_no_process(model, route):
    actions, children = route(PIPELINE, mode="tools"), set()
    before = set(psutil.Process().children(recursive=True))

    def script(request):
        children.update(psutil.Process().children(recursive=True))
        return actions[turn(request)]

    model.script = script
    traces = rollouts(model, environment(patterns=[PIPELINE], task={"mode": "tools"}), 8)

    assert [trace.reward for trace in traces] == [1] * 8
    assert children <= before
    assert "list_records" in [tool["function"]["name"] for tool in model.requests[0]["tools"]]
    assert [len(trace.branches) for trace in traces] == [1] * 8


def test_a_limit_of_verifiers_own_is_graded_on_the_state_reached(model, route, tmp_path):
    *work, _ = route(MOBILE, mode="tools")
    model.script = lambda request: work[turn(request)]
    (instructions := tmp_path / "instructions.txt").write_text("Be brief.")
    options = {"patterns": [MOBILE], "task": {"mode": "tools"}, "system_prompt": instructions}

    [trace] = rollouts(model, environment({"max_turns": len(work)}, **options))

    assert (trace.ok, trace.stop_condition, trace.reward) == (True, "max_turns", 1)
    assert model.requests[0]["messages"][0] == {"role": "system", "content": "Be brief."}


def test_a_dead_model_fails_the_trace_and_the_episode_errors(model, control):
    model.script = lambda _: 401
    [trace] = rollouts(model, environment(patterns=[MOBILE], task={"mode": "tools"}))
    assert (trace.ok, trace.rewards) == (False, {})
    assert control.show(trace.info["deskgym_episode"])["status"] == "errored"


def test_an_errored_verdict_fails_the_trace_and_gives_no_reward(model, control):
    env = environment(patterns=[MOBILE], task={"mode": "tools"})

    def script(_):
        [episode] = env._gym._shared.live
        control.abort(episode.id, "The judge is down.")
        return Finish()

    model.script = script
    [trace] = rollouts(model, env)
    assert (trace.ok, trace.rewards) == (False, {})
    assert "The judge is down." in trace.last_error.message


@pytest.mark.parametrize(("split", "seeds"), [("train", {10_000, 10_001}), ("held-out", {0, 1})])
def test_a_split_is_its_partitions_families_by_seeds(gym, split, seeds):
    tasks = [task.data for task in environment(split=split, seeds=2, first_seed=None).taskset]
    families = [task.id for task in gym.tasks() if task.partition == split]
    assert families
    assert sorted((task.family, task.seed) for task in tasks) == sorted(
        (family, seed) for family in families for seed in seeds
    )


def test_the_defaults_are_local_and_what_would_score_zero_is_refused():
    assert environment().config.agent.runtime.type == "subprocess"
    with pytest.raises(ValueError, match=r"harness\.id unset"):
        environment({"harness": {"id": "null"}})
    with pytest.raises(ValueError, match=r"runtime\.type unset"):
        environment({"runtime": {"type": "docker"}})
    with pytest.raises(BadInput, match="held-out has no family"):
        list(environment(split="held-out", patterns=[MOBILE]).taskset)
