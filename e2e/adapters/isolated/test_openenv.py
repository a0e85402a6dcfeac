import asyncio
import base64
import json
import socket
import subprocess
import sys
from contextlib import AsyncExitStack, contextmanager
from importlib.metadata import version
from pathlib import Path

import httpx
import pytest
import websockets
import yaml
from openenv import GenericEnvClient
from openenv.core import CallToolAction
from openenv.core.mcp_client import MCPToolClient

from deskgym.territory import TASK

CHECKOUT = Path(__file__).parents[3]
PACKAGE = CHECKOUT / "deskgym/adapters/openenv"
BIN = Path(sys.executable).parent
MOBILE, PIPELINE = "crm.new-mobile", "crm.open-pipeline"


@contextmanager
def served(*options):
    command = [BIN / "deskgym", "openenv", "--port", "0", "--json", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process, json.loads("".join(process.stdout.readline() for _ in range(3)))["url"]
        finally:
            process.terminate()


@pytest.fixture(scope="module")
def url():
    with served() as (_, address):
        yield address


def client(url):
    return GenericEnvClient(base_url=url, message_timeout_s=300)


@pytest.fixture
def env(url):
    with client(url).sync() as connected:
        yield connected


def wire(action):
    return action.model_dump(mode="json", exclude_none=True)


@pytest.mark.parametrize(("kind", "status"), [("solutions", "passed"), ("near_misses", "failed")])
def test_an_episode_gets_the_sdks_verdict_and_its_rewards_add_up(env, route, by_sdk, kind, status):
    first = env.reset(task=MOBILE, seed=0, reward="dense", observe="both")
    assert "Search Desk" in first.observation["tree"]
    assert base64.b64decode(first.observation["screenshot"]).startswith(b"\xff\xd8")

    results = [env.step(wire(action)) for action in route(MOBILE, kind)]

    verdict = env.state()["verdict"]
    assert verdict == by_sdk(MOBILE, route(MOBILE, kind), reward="dense")
    assert verdict["status"] == status
    assert [result.done for result in results] == [False] * (len(results) - 1) + [True]
    assert sum(result.reward for result in results) == pytest.approx(verdict["reward"])
    assert verdict["checks"][0]["name"] not in json.dumps([result.observation for result in results])
    with pytest.raises(RuntimeError, match="has ended"):
        env.step({"type": "finish"})


def test_the_territory_pays_a_loss_below_the_manifests_range(env, bankruptcy, by_sdk):
    env.reset(task=TASK, seed=0, mode="tools")
    results = [env.step(wire(action)) for action in bankruptcy]
    verdict = env.state()["verdict"]
    assert verdict == by_sdk(TASK, bankruptcy, mode="tools")
    assert sum(result.reward for result in results) == pytest.approx(verdict["reward"])
    assert (results[-1].done, verdict["reward"] < -1) == (True, True)


def test_of_eight_sessions_at_once_only_the_one_that_solves_scores(url, route, control):
    async def play(env, actions):
        return sum([(await env.step(wire(action))).reward for action in actions])

    async def eight():
        async with AsyncExitStack() as stack:
            envs = [await stack.enter_async_context(client(url)) for _ in range(8)]
            await asyncio.gather(*(env.reset(task=MOBILE, seed=0) for env in envs))
            assert control.live() == 8
            solution = route(MOBILE)
            routes = [solution, *[[solution[0], solution[-1]]] * 7]
            return await asyncio.gather(*map(play, envs, routes))

    assert asyncio.run(eight()) == [1, 0, 0, 0, 0, 0, 0, 0]


def test_a_dropped_connection_frees_its_episode(url, control):
    async def begin_and_vanish():
        connection = await websockets.connect(url.replace("http", "ws") + "/ws", proxy=None)
        await connection.send(json.dumps({"type": "reset", "data": {"task": MOBILE, "seed": 0}}))
        await connection.recv()
        await connection.send(json.dumps({"type": "state"}))
        episode = json.loads(await connection.recv())["data"]["episode_id"]
        assert control.show(episode)["status"] == "live"
        connection.transport.abort()
        return episode

    assert control.ending(asyncio.run(begin_and_vanish())) == "aborted"


def test_a_reset_frees_the_episode_before_it(env, control):
    env.reset(task=MOBILE, seed=0, mode="tools")
    first = env.state()["episode_id"]
    env.reset(task=MOBILE, seed=0, mode="tools")
    assert control.ending(first) == "aborted"


def test_an_errored_episode_raises_and_is_never_paid(env, control):
    env.reset(task=MOBILE, seed=0, mode="tools")
    control.abort(env.state()["episode_id"], "The judge is down.")
    for _ in range(2):
        with pytest.raises(RuntimeError, match="errored, and has no reward: The judge is down"):
            env.step({"type": "finish"})
    assert env.state()["verdict"]["reward"] is None


def test_a_malformed_action_is_a_step_with_an_error(env):
    env.reset(task=MOBILE, seed=0, mode="tools")
    result = env.step({"type": "clik"})
    assert "Did you mean 'click'?" in result.observation["error"]
    assert (result.reward, result.done, env.state()["step_count"]) == (0, False, 1)


def test_bad_input_names_its_cause_and_leaves_the_session_usable(env):
    with pytest.raises(RuntimeError, match="Reset first"):
        env.step({"type": "back"})
    for options, cause in [
        ({"task": "crm.new-mobil"}, "crm.new-mobile"),
        ({"judge": "local"}, "Unknown option 'judge'"),
        ({"split": "heldout"}, "Did you mean 'held-out'"),
        ({"split": "train", "index": -1}, "none has the index -1"),
        ({"task": MOBILE, "index": 0}, "either a task"),
        ({"task": MOBILE, "seed": -1}, "seed"),
    ]:
        with pytest.raises(RuntimeError, match=cause):
            env.reset(**options)
    assert "mobile" in env.reset(task=MOBILE, seed=0, mode="tools").observation["prompt"]


def test_mcp_plays_an_episode_and_only_the_trainers_step_shows_its_reward(url, route, control):
    async def play():
        async with MCPToolClient(base_url=url, message_timeout_s=300) as env:
            assert "click" in [tool.name for tool in await env.list_tools()]
            first = await env.reset(task=PIPELINE, seed=0, mode="tools")
            assert "total the open deals" in first.observation.prompt
            names = {tool.name for tool in await env.list_tools(use_cache=False)}
            assert {"list_records", "finish"} <= names
            assert not {"reset", "step", "state", "close", "click"} & names

            *calls, finish = route(PIPELINE, mode="tools")
            for call in calls:
                assert (await env.call_tool(call.tool, **call.arguments))["result"]["total"] > 0
            assert "Did you mean" in (await env.call_tool("list_record"))["error"]
            told = await env.call_tool("finish", answer=finish.answer)
            assert set(told) == {"url", "tree", "screenshot", "result", "error"}
            return await env.step(CallToolAction(tool_name="finish")), (await env.state()).episode_id

    last, episode = asyncio.run(play())
    assert (last.reward, last.done, control.show(episode)["status"]) == (1, True, "passed")


def test_the_task_api_lists_each_partition_and_reset_takes_its_index(url, gym, env):
    with httpx.Client(base_url=f"{url}/deskgym", trust_env=False, timeout=60) as http:
        types = {split["name"]: split["type"] for split in http.get("/splits").json()}
        assert (types["train"], types["held-out"]) == ("train", "test")
        listed = {name: http.post("/tasks", json={"split": name}).json()["tasks"] for name in types}
        placed = {task["id"]: name for name, tasks in listed.items() for task in tasks}
        assert placed == {task.id: task.partition for task in gym.tasks()}

        train = {"split": "train"}
        assert http.post("/num_tasks", json=train).json()["num_tasks"] == len(listed["train"])
        assert http.post("/task", json=train | {"index": 3}).json()["task"] == listed["train"][3]
        assert http.post("/task_range", json=train | {"stop": 2}).json()["tasks"] == listed["train"][:2]
        refusal = http.post("/tasks", json={"split": "test"})
        assert (refusal.status_code, "Unknown split" in refusal.text) == (400, True)

    index = next(task["index"] for task in listed["train"] if task["id"] == MOBILE)
    env.reset(split="train", index=index, seed=0, mode="tools")
    assert env.state()["task"] == MOBILE


def test_openenv_validates_the_server_and_the_manifest(url):
    for target in (["--url", url, "--timeout", "60"], [PACKAGE, "--level", "static", "--skip-build"]):
        done = subprocess.run([BIN / "openenv", "validate", *target], capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
    assert yaml.safe_load((PACKAGE / "openenv.yaml").read_text())["version"] == version("deskgym")


def test_the_example_passes(url):
    command = [sys.executable, CHECKOUT / "examples/openenv_client.py", url]
    assert subprocess.check_output(command, text=True).endswith("passed, with a reward of 1\n")


def test_a_full_server_refuses_until_a_silent_session_is_closed_and_stops_cleanly(control):
    with served("--sessions", "1", "--idle", "2") as (process, url), client(url).sync() as silent:
        silent.reset(task=MOBILE, seed=0, mode="tools")
        create = {"jsonrpc": "2.0", "id": 1, "method": "openenv/session/create"}
        assert "capacity" in httpx.post(f"{url}/mcp", json=create, trust_env=False).text
        assert control.ending(silent.state()["episode_id"]) == "aborted"

        with client(url).sync() as next_in_line:
            next_in_line.reset(task=MOBILE, seed=0, mode="tools")
            process.terminate()
            assert (process.wait(60), control.live()) == (0, 0)


def test_a_taken_port_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        done = subprocess.run([BIN / "deskgym", "openenv", "--port", port], capture_output=True, text=True)
    assert (done.returncode, f"can't listen on port {port}" in done.stderr) == (3, True)
