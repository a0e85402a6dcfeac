import asyncio
import json
import signal

import httpx

import deskgym
from deskgym.browser import Driver
from deskgym.cli import ledger, lifetime


def test_tasks_are_listed_and_shown(cli, task):
    listed = json.loads(cli("tasks", "list", "crm.*", "--json").stdout)
    assert list(listed[0]) == ["id", "version", "owner", "workflow", "tier", "partition", "apps", "tags"]
    assert task.id in cli("tasks", "list").stdout
    assert task.checks[0].name in cli("tasks", "show", task.id).stdout


def test_a_started_episode_outlives_the_command_until_it_is_finished(cli, task, solution, eventually):
    started = json.loads(cli("episode", "start", task.id, "--json", DESKGYM_URL="").stdout)
    assert (list(started), started["prompt"]) == (["id", "prompt", "url"], task.prompt)
    try:
        with Driver() as driver:
            driver.open(started["url"], files=task.files).play(*solution)
    finally:
        finished = cli("episode", "finish", started["id"], DESKGYM_URL="")
    assert finished.stdout.startswith(f"PASSED  {task.id}  seed 0")

    def stopped():
        try:
            httpx.head(started["url"])
        except httpx.TransportError:
            return True

    eventually(stopped)


def test_serve_says_how_to_reach_it_and_stops_cleanly(cli, gone):
    process = cli.start("serve", "--port", "0", "--control-port", "0", DESKGYM_TOKEN="")
    lines = iter(process.stdout.readline, "Ctrl-C stops it.\n")
    said = [line.strip() for _, line in zip(range(20), lines, strict=False)]
    url, token = (line.partition("=")[2] for line in said if line.startswith("export"))
    with deskgym.connect(url, token) as gym:
        assert gym.tasks()
    link = next(line.split()[1] for line in said if line.startswith("Studio"))
    assert "Continue as admin" in httpx.get(link, trust_env=False).text
    family = process.children(recursive=True)
    process.send_signal(signal.SIGTERM)
    assert process.wait(60) == 0
    gone(family)


def test_a_taken_port_is_named(cli, site):
    port = str(site.server.server_port)
    done = cli("serve", "--port", port, "--control-port", "0")
    assert done.returncode == 3
    assert port in done.stderr


def test_doctor_says_what_is_missing(cli):
    assert cli("doctor").returncode == 0
    done = cli("doctor", "--json", DESKGYM_BROWSER="no-such-browser")
    assert done.returncode == 3
    assert [check["name"] for check in json.loads(done.stdout)["checks"] if not check["ok"]] == ["Browser"]


def test_sign_in_needs_a_running_server(cli):
    done = cli("sign-in", DESKGYM_URL="")
    assert done.returncode == 2
    assert "deskgym serve" in done.stderr


def test_the_schema_of_task_files_is_printed(cli):
    assert "variants" in json.loads(cli("tasks", "schema").stdout)["required"]


def test_a_name_that_is_taken_as_new_gets_a_word_with_the_nearest(gym, task, monkeypatch, server, capsys):
    monkeypatch.setenv("DESKGYM_URL", server.control_url)
    monkeypatch.setenv("DESKGYM_TOKEN", server.token)
    monkeypatch.setattr(lifetime, "complete", asyncio.run)
    with gym.episode(task.id, mode="tools", lineage="well-spelt", purpose="gate") as episode:
        episode.finish()
    ledger.moves("well-spelt")
    assert capsys.readouterr().err == ""
    ledger.moves("well-splet")
    assert "Did you mean 'well-spelt'? It has no score" in capsys.readouterr().err
