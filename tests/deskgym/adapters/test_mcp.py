import asyncio
import json
import os
import subprocess
import sys

import httpx
import pytest
from mcp import Client, StdioServerParameters, stdio_client

import deskgym
from deskgym.adapters.mcp import serve
from deskgym.adapters.mcp.hosting import Host
from deskgym.spec.verdict import Verdict
from deskgym.territory import TASK, WEEK_MINUTES

ENDED = "The episode has ended. Call no more tools."


async def play(client, actions):
    results = []
    for action in actions:
        name = action.get("tool", action["type"])
        arguments = action.get("arguments", {key: value for key, value in action.items() if key != "type"})
        results.append(await client.call_tool(name, arguments))
    return results


@pytest.fixture
def over_stdio(server, mobile, tmp_path):
    """Let `agent` use the command through a client, and give its result and the launcher's verdict."""
    file = tmp_path / "verdict.json"
    variables = os.environ | {"DESKGYM_URL": server.control_url, "DESKGYM_TOKEN": server.token}

    async def run(agent, options):
        arguments = ["-m", "deskgym", "mcp", mobile.id, "--verdict", str(file), *options]
        async with Client(
            stdio_client(StdioServerParameters(command=sys.executable, args=arguments, env=variables))
        ) as client:
            return await agent(client)

    return lambda agent, *options: (
        asyncio.run(run(agent, options)),
        Verdict.model_validate_json(file.read_text()),
    )


@pytest.fixture
def hosted(server, mobile):
    """Let `agent` use a client of an episode that this process serves, and give the verdict."""

    async def run(agent, mode, task):
        async with (
            deskgym.aio.connect(server.control_url, server.token) as gym,
            gym.episode(task, mode="tools") as episode,
        ):
            async with serve(episode) as url, Client(url, mode=mode) as client:
                await agent(client, episode, url)
            return await episode.finish()

    return lambda agent, mode="auto", task=mobile.id: asyncio.run(run(agent, mode, task))


def test_a_browser_episode_passes_over_stdio_and_only_the_launcher_is_told(over_stdio, sdk, mobile):
    async def agent(client):
        assert mobile.prompt in client.instructions
        looks = [{"type": "get_request"}, {"type": "observe"}]
        return [await client.list_tools(), *await play(client, looks + sdk["browser"].actions)]

    heard, verdict = over_stdio(agent, "--observe", "marks")
    tools, request, page, *_, last = heard
    assert verdict == sdk["browser"].passed
    assert {tool.name for tool in tools.tools} == {
        *("get_request", "observe", "click", "hover", "drag", "fill", "type", "select", "press", "scroll"),
        *("upload", "goto", "back", "wait", "ask", "finish"),
    }
    assert mobile.prompt in request.content[0].text
    assert ("[ref=e" in page.content[0].text, page.content[1].mime_type) == (True, "image/jpeg")
    assert [part.text for part in last.content] == [ENDED]
    everything = "".join(each.model_dump_json(exclude={"content": {1}}) for each in heard)
    assert not [secret for secret in (mobile.checks[0].name, mobile.id, "reward") if secret in everything]


def test_an_agent_that_leaves_without_finishing_is_graded_as_it_stands(over_stdio, gym, mobile):
    _, verdict = over_stdio(lambda client: client.call_tool("get_request"), "--mode", "tools")
    with gym.episode(mobile.id, mode="tools") as episode:
        assert (verdict.status, verdict) == ("failed", episode.finish())


def test_a_client_that_only_lists_the_tools_earns_no_score(over_stdio):
    _, verdict = over_stdio(lambda client: client.list_tools(), "--mode", "tools")
    assert (verdict.status, verdict.reward, verdict.error) == ("errored", None, "No agent called a tool.")


def test_the_command_serves_http_until_the_episode_ends(cli, sdk, mobile, tmp_path):
    process = cli.start("mcp", mobile.id, "--mode", "tools", "--http", "--json", "--verdict", "verdict.json")
    announced = json.loads("".join(iter(process.stdout.readline, "}\n")) + "}")

    async def agent():
        async with Client(announced["url"]) as client:
            await play(client, sdk["tools"].actions)

    asyncio.run(agent())
    assert Verdict.model_validate_json((tmp_path / "verdict.json").read_text()) == sdk["tools"].passed
    _, stderr = process.communicate(timeout=60)
    assert (process.returncode, announced["prompt"], "PASSED" in stderr) == (0, mobile.prompt, True)


def test_a_signal_ends_the_command_while_stdin_is_open_and_gives_no_score(server, mobile):
    variables = os.environ | {"DESKGYM_URL": server.control_url, "DESKGYM_TOKEN": server.token}
    command = [sys.executable, "-m", "deskgym", "mcp", mobile.id, "--mode", "tools"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, env=variables, text=True, **pipes) as process:
        print('{"jsonrpc": "2.0", "id": 1, "method": "ping"}', file=process.stdin, flush=True)
        assert json.loads(process.stdout.readline())["id"] == 1
        process.terminate()
        assert process.wait(60) == 130
        assert "ERRORED" in process.stderr.read()


def test_no_tool_resets_or_grades_and_a_failure_sounds_like_a_pass(hosted, sdk):
    async def agent(client, episode, url):
        for name in ("reset", "progress", "verdict", "observe"):
            assert (await client.call_tool(name)).is_error
        assert not episode.done
        async with httpx.AsyncClient() as stranger:
            assert (await stranger.post(httpx.URL(url).join("/mcp"), json={})).status_code == 404
        last, late = await play(client, [{"type": "finish"}, sdk["tools"].actions[-2]])
        assert [(each.content[0].text, each.is_error) for each in (last, late)] == [
            (ENDED, False),
            (ENDED, True),
        ]

    verdict = hosted(agent, mode="legacy")
    assert (verdict.status, verdict.checks) == ("failed", sdk["tools"].failed.checks)


def test_an_outage_is_an_error_to_the_agent_and_no_score_to_the_launcher(hosted):
    async def agent(client, episode, _):
        await episode.abort("The power went.")
        result = await client.call_tool("get_context")
        assert (result.is_error, result.content[0].text) == (True, ENDED)

    assert hosted(agent).reward is None


def test_the_territory_has_its_own_tools_and_ends_by_itself(hosted):
    async def agent(client, *_):
        assert "manage_territory" in [tool.name for tool in (await client.list_tools()).tools]
        seen = json.loads((await client.call_tool("get_territory")).content[0].text)
        await client.call_tool("manage_territory", {"campaigns": {"Small": seen["cash"]}})
        assert (await client.call_tool("wait", {"minutes": WEEK_MINUTES})).content[0].text == ENDED

    assert hosted(agent, task=TASK).reward < -1


def test_when_time_is_up_the_episode_is_graded_and_reported_once(server, mobile):
    reported = []

    async def run():
        async with deskgym.aio.connect(server.control_url, server.token) as gym:
            episode, url = await gym.episode(mobile.id, mode="tools"), asyncio.Future()
            host = Host(episode, 3, reported.append)
            serving = asyncio.create_task(host.over_http("127.0.0.1", 0, url.set_result))
            async with Client(await url) as client:
                await client.call_tool("get_request")
            await serving
            return (await episode.trace()).episode.ending

    assert asyncio.run(run()) == "time_limit"
    assert [verdict.status for verdict in reported] == ["failed"]


def test_options_of_http_are_refused_over_stdio(cli, mobile):
    done = cli("mcp", mobile.id, "--port", "0")
    assert (done.returncode, "need --http" in done.stderr) == (2, True)


def test_the_example_passes(python):
    done = python("examples/mcp_client.py")
    assert done.stdout.startswith(f"{ENDED}\nPASSED"), done.stderr
