import json
import os
import signal
from xml.etree.ElementTree import parse

import pytest

from deskgym import BadInput
from deskgym.cli import choices

KEYS = {"id", "task", "version", "seed", "status", "reward", "steps", "journal_digest"}
FOR_THE_GATE = {"instance", "rubric", "judge", "calibrated", "violations", "continuous", "components"}


def test_a_run_prints_one_document_and_writes_its_files(cli, task, tmp_path):
    files = ["--junit", "out/junit.xml", "--report", "report.html"]
    done = cli(
        "run", task.id, "--agent", "reference", "--rollouts", "2", "--min-pass-rate", "1", "--json", *files
    )
    assert done.returncode == 0, done.stderr
    run = json.loads(done.stdout)
    assert [run[count] for count in ("attempted", "passed", "failed", "errored")] == [2, 2, 0, 0]
    one, other = run["episodes"]
    assert set(one) == KEYS | FOR_THE_GATE
    assert one["journal_digest"] == other["journal_digest"]
    assert len(parse(tmp_path / "out/junit.xml").findall(".//testcase")) == 2
    assert "data:image/jpeg" in (tmp_path / "report.html").read_text()


def test_the_reference_follows_a_run_into_another_company_and_a_size_has_a_limit(cli, task):
    run = ("run", task.id, "--agent", "reference", "--mode", "tools", "--json", "--company")
    assert json.loads(cli(*run, "tessera").stdout)["passed"] == 1
    refused = cli(*run, "tessera-x11")
    assert (refused.returncode, "10" in refused.stderr) == (2, True)


def test_a_shard_plays_its_part_and_a_missed_threshold_exits_with_1(cli, task, tmp_path):
    (tmp_path / "apps").mkdir()
    (tmp_path / "apps/__init__.py").write_text("def act(prompt, episode): print('Thinking')")
    options = ["--rollouts", "5", "--shard", "2/2", "--min-pass-rate", "0.5", "--json"]
    done = cli("run", task.id, "--agent", "apps:act", *options)
    assert (done.returncode, json.loads(done.stdout)["failed"]) == (1, 2)
    assert "Thinking" in done.stderr


def test_a_missing_browser_exits_with_3_and_scores_nothing(cli, task):
    done = cli("run", task.id, "--agent", "idle", "--json", DESKGYM_BROWSER="no-such-browser")
    assert (done.returncode, json.loads(done.stdout)["episodes"][0]["reward"]) == (3, None)
    assert "no-such-browser" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--agent", "refrence"], "Did you mean 'reference'"),
        (["--agent", "cmd:no-such-program"], "not a program"),
        (["--agent", "idle", "crm.nothing"], "Did you mean 'crm."),
        (["--agent", "idle", "--report", "."], "can't be written"),
    ],
)
def test_bad_input_exits_with_2_and_names_the_cause(cli, arguments, cause):
    done = cli("run", *arguments, "--json")
    assert done.returncode == 2
    assert cause in json.loads(done.stdout)["error"]


def test_seeds_and_shards_are_read_strictly():
    assert choices.seeds("0-2,9,1") == [0, 1, 2, 9]
    for seeds in ("", "3-1", "-1", "a", "0-2000000000", "9999999999"):
        with pytest.raises(BadInput, match="--seeds"):
            choices.seeds(seeds)
    for shard in ("0/4", "5/4", "2"):
        with pytest.raises(BadInput, match="--shard"):
            choices.shard(shard)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_ctrl_c_keeps_finished_episodes_and_no_ending_leaves_a_process(cli, task, gone, stop):
    process = cli.start("run", task.id, "--agent", "idle", "--rollouts", "500", "--json", DESKGYM_URL="")
    assert any("FAILED" in line for line in process.stderr)
    family = process.children(recursive=True)
    os.killpg(process.pid, stop)
    stdout, stderr = process.communicate(timeout=90)
    gone(family)
    if stop == signal.SIGINT:
        run = json.loads(stdout)
        assert (process.returncode, "Traceback" in stderr) == (130, False)
        assert 0 < run["failed"] == run["attempted"] < 500


def test_every_kind_of_agent_plays_in_tool_mode_and_the_report_shows_calls(cli, tmp_path):
    (tmp_path / "mine.py").write_text(
        "def play(prompt, episode):\n"
        "    assert episode.mode == 'tools' and episode.tools\n"
        "    return episode.step({'type': 'call', 'tool': 'get_context'}).observation.result['now']\n"
    )
    for agent, status in [(name, "failed") for name in ("idle", "random", "mine:play")] + [
        ("reference", "passed")
    ]:
        done = cli(
            "run", "crm.new-account", "--agent", agent, "--mode", "tools", "--json", "--report", "r.html"
        )
        assert json.loads(done.stdout)["episodes"][0]["status"] == status, done.stderr
    assert "create_record {&#34;object&#34;: &#34;accounts&#34;" in (tmp_path / "r.html").read_text()
