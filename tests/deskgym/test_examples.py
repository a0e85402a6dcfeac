import json
import os
import re
import subprocess
import sys

import pytest

import deskgym
from deskgym.browser.discovery import find_browser
from deskgym.paths import SERVER_ROOT
from examples import train_trl


def test_a_plain_playwright_script_plays_records_and_aborts(server):
    variables = {
        "DESKGYM_URL": server.control_url,
        "DESKGYM_TOKEN": server.token,
        "DESKGYM_BROWSER": find_browser(),
    }
    script = SERVER_ROOT / "examples/own_playwright.py"
    done = subprocess.run(
        [sys.executable, script], env=os.environ | variables, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert re.findall(r"^(PASSED|FAILED|ERRORED) ", done.stdout, re.MULTILINE) == ["PASSED", "ERRORED"]
    assert re.search(r"Recorded [1-9]\d* steps", done.stdout)


def test_trl_is_given_the_graded_reward_of_each_rollout_and_none_for_an_error(gym):
    (row,) = train_trl.rows(gym, "crm.new-mobile", prompts=1, rollouts=3, lineage="trl")
    group = solver, idler, unlucky = [train_trl.Workplace(gym, "trl", lambda: "trl-7") for _ in range(3)]
    task = gym.task(row["task"], row["seed"])
    (prompt,) = {rollout.reset(**row) for rollout in group}
    assert prompt.startswith(task.prompt)

    solution = next(each for each in task.solutions if each.mode == "tools")
    for call in (action for action in solution.actions if action.type == "call"):
        assert call.tool in prompt
        assert json.loads(solver.describe(call.tool))["name"] == call.tool
        assert json.loads(solver.call(call.tool, call.arguments))
    assert solver.finish() == idler.finish(), "The model must not learn its verdict from a tool."
    unlucky._episode.abort("The server died.")

    assert [rollout.get_reward() for rollout in group] == [1, 0, None]
    (line,) = gym.ledger(lineage="trl", checkpoint="trl-7").rows
    assert (line.task, line.rollouts, line.passed, line.errored) == (task.id, 2, 1, 1)


def test_a_trl_rollout_that_cannot_start_is_not_paid_for_the_one_before(gym, monkeypatch):
    rollout = train_trl.Workplace(gym, "trl-outage", lambda: "")
    rollout.reset("crm.new-mobile", 0)
    assert rollout.get_reward() == 0

    def down(*_, **__):
        raise deskgym.ServerError("No answer.")

    monkeypatch.setattr(gym, "episode", down)
    rollout.reset("crm.new-mobile", 0)
    assert rollout.get_reward() is None


def test_trl_cannot_train_on_a_held_out_task(gym):
    held_out = next(task.id for task in gym.tasks() if task.partition == "held-out")
    with pytest.raises(deskgym.BadInput, match=r"held.out"):
        train_trl.Workplace(gym, "trl-held-out", lambda: "").reset(held_out, 0)


def test_grpo_trains_reports_profits_and_writes_its_checkpoints_to_the_ledger(server, gym, tmp_path):
    variables = {"DESKGYM_URL": server.control_url, "DESKGYM_TOKEN": server.token}
    words = ["--updates", "1", "--group", "2", "--markets", "1", "--json", "--out", tmp_path]
    script = SERVER_ROOT / "examples/train_grpo.py"
    done = subprocess.run([sys.executable, script, *words], env=os.environ | variables, capture_output=True)
    assert done.returncode == 0, done.stderr
    means = json.loads(done.stdout)
    assert list(means) == ["idle", "before", "after", "heuristic"]
    assert max(means["idle"], means["before"]) < 0 < means["heuristic"]
    (row,) = gym.ledger("territory.*", checkpoint="grpo-dense-0-001-unseen").rows
    assert row.components["profit"] == pytest.approx(means["after"])
    assert (tmp_path / "grpo-dense-0.png").read_bytes().startswith(b"\x89PNG")
    assert any(map(any, json.loads((tmp_path / "grpo-dense-0.json").read_text())["weights"]["price"]))
