import json
import shlex
import sys

import psutil
import pytest

from deskgym import agents


def program(source, *arguments):
    return agents.load("cmd:" + shlex.join([sys.executable, "-c", source, *map(str, arguments)]))


def test_a_command_gets_the_prompt_and_url_but_no_way_to_the_grader(play, task, tmp_path, monkeypatch):
    secrets = {"DESKGYM_TOKEN": "secret", "DESKGYM_URL": "secret"}
    for name, value in secrets.items():
        monkeypatch.setenv(name, value)
    source = """import json, os, sys
json.dump([json.load(sys.stdin), list(os.environ), sys.argv[2]], open(sys.argv[1], "w"))
print("$1,200")"""
    result = play(program(source, tmp_path / "seen", "$HOME; *"), keep_traces=True)
    given, variables, argument = json.loads((tmp_path / "seen").read_text())
    assert (list(given), given["prompt"], argument) == (["prompt", "url"], task.prompt, "$HOME; *")
    assert not {*secrets, "DESKGYM_HOME"} & set(variables)
    assert result.trace[-1].action == {"type": "finish", "answer": "$1,200"}


def test_a_command_can_print_a_whole_finish_action(play):
    finish = {"type": "finish", "answer": ["Ann", "Bo"], "outcome": "declined"}
    assert play(program(f"print({json.dumps(finish)!r})"), keep_traces=True).trace[-1].action == finish


def test_a_command_that_fails_is_errored_with_its_last_words(play):
    verdict = play(program("raise SystemExit('no key')")).verdict
    assert (verdict.status, verdict.error) == ("errored", "The agent's command exited with 1. no key")


@pytest.mark.parametrize(("then", "seconds"), [("while True: print('x' * 999)", 2), ("time.sleep(1)", 60)])
def test_a_commands_children_end_with_it_even_in_a_session_of_their_own(play, tmp_path, gone, then, seconds):
    source = f"""import subprocess, sys, time
children = [subprocess.Popen(["sleep", "600"], start_new_session=own) for own in (False, True)]
print(*(child.pid for child in children), file=open(sys.argv[1], "w"), flush=True)
{then}"""
    result = play(program(source, tmp_path / "pids"), seconds=seconds)
    assert (result.verdict.status, bool(result.note)) == ("failed", seconds == 2)
    pids = {int(pid) for pid in (tmp_path / "pids").read_text().split()}
    assert len(pids) == 2
    gone([process for process in psutil.process_iter() if process.pid in pids])


def test_a_command_in_tool_mode_can_call_the_api(play, task):
    source = """import httpx, json, sys
given = json.load(sys.stdin)
assert "get_context" in [tool["name"] for tool in given["tools"]]
headers = {"Authorization": "Bearer " + given["token"]}
print(httpx.post(given["url"] + "tools/get_context", headers=headers, trust_env=False).json()["me"]["id"])"""
    assert play(program(source), mode="tools", keep_traces=True).trace[-1].action["answer"] == str(
        task.persona
    )
