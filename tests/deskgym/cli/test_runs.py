import json
import signal

import pytest

FLAKY = """
from pathlib import Path

def act(prompt, episode):
    calls = Path("calls")
    calls.write_text(calls.read_text() + "." if calls.exists() else ".")
    if calls.read_text() == "..":
        raise RuntimeError("The model is down.")
"""
SLOW = """
import time

def act(prompt, episode):
    time.sleep(1)
"""


def test_resuming_plays_only_what_was_not_graded_and_asks_before_it_runs_code(cli, task, tmp_path):
    (tmp_path / "flaky.py").write_text(FLAKY)
    options = ["--mode", "tools", "--rollouts", "3", "--concurrency", "1", "--json"]
    done = cli("run", task.id, "--agent", "flaky:act", *options)
    first = json.loads(done.stdout)
    assert (done.returncode, first["failed"], first["errored"]) == (3, 2, 1)
    assert f"deskgym runs resume {first['run']}" in done.stderr

    refused = cli("runs", "resume", first["run"])
    assert (refused.returncode, "give it as --agent" in refused.stderr) == (2, True)
    done = cli("runs", "resume", first["run"], "--agent", "flaky:act", "--json", "--junit", "junit.xml")
    whole = json.loads(done.stdout)
    assert (done.returncode, whole["failed"], (tmp_path / "calls").read_text()) == (0, 3, "....")
    assert whole["episodes"][::2] == first["episodes"][::2]
    assert (tmp_path / "junit.xml").read_text().count("<testcase") == 3
    assert first["run"] in cli("runs", "list").stdout


def test_with_no_broker_a_distributed_run_is_played_by_processes_here(cli, task, home, tmp_path):
    options = ["--distributed", "--mode", "tools", "--rollouts", "4", "--report", "report.html", "--json"]
    done = cli("run", task.id, "--agent", "reference", *options, DESKGYM_URL="", DESKGYM_HOME=str(home))
    assert (done.returncode, json.loads(done.stdout)["passed"]) == (0, 4), done.stderr
    assert "finish" in (tmp_path / "report.html").read_text().lower()
    assert not [*(home / "episodes").iterdir()]


def test_a_worker_says_what_it_lacks(cli):
    refused = cli("worker", DESKGYM_URL="", DESKGYM_BROKER_URL="redis://127.0.0.1:1/0")
    assert (refused.returncode, "DESKGYM_DATABASE_URL" in refused.stderr) == (2, True)


@pytest.mark.parametrize(
    ("name", "value"),
    [("DESKGYM_CAPACITY", "abc"), ("DESKGYM_STORAGE", "bucket"), ("DESKGYM_BROKER_URL", "127.0.0.1:1")],
)
def test_a_malformed_variable_is_named_before_a_server_starts(cli, tmp_path, name, value):
    refused = cli("runs", "list", DESKGYM_URL="", DESKGYM_HOME=str(tmp_path), **{name: value})
    assert (refused.returncode, refused.stderr.startswith(f"Error: {name} takes")) == (2, True)


def test_a_server_that_cannot_start_says_why_and_where_its_log_is(cli, tmp_path):
    nowhere = f"sqlite:///{tmp_path}/missing/registry.sqlite"
    failed = cli("runs", "list", DESKGYM_URL="", DESKGYM_HOME=str(tmp_path), DESKGYM_DATABASE_URL=nowhere)
    assert (failed.returncode, str(tmp_path / "server.log") in failed.stderr) == (3, True)
    assert "unable to open database file" in failed.stderr


@pytest.mark.parametrize("how", [["--concurrency", "8"], ["--distributed", "--concurrency", "1"]])
def test_ctrl_c_with_no_broker_cancels_the_run_so_that_nobody_waits_for_it(cli, task, tmp_path, how):
    (tmp_path / "slow.py").write_text(SLOW)
    options = [*how, "--mode", "tools", "--rollouts", "500", "--json"]
    process = cli.start("run", task.id, "--agent", "slow:act", *options)
    assert any("failed" in line.lower() for line in process.stderr)
    process.send_signal(signal.SIGINT)
    run = json.loads(process.communicate(timeout=90)[0])["run"]
    listed = {each["id"]: each for each in json.loads(cli("runs", "list", "--json").stdout)}
    assert (process.returncode, listed[run]["cancelled"]) == (130, True), listed[run]
