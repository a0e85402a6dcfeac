import shlex
import shutil

import pytest
import yaml

from deskgym.paths import SERVER_ROOT

WORKFLOW = SERVER_ROOT / "examples/ci/github-actions.yml"
MORE_TESTS = """
def test_a_failure(deskgym_play):
    assert deskgym_play("idle", "crm.new-mobile", mode="tools").passed

def test_a_crash(deskgym_play):
    assert not deskgym_play(lambda prompt, episode: 1 / 0, "crm.new-mobile", mode="tools").passed
"""


@pytest.fixture
def project(tmp_path):
    return shutil.copytree(WORKFLOW.parent, tmp_path / "project")


def test_the_example_passes_a_failure_is_explained_and_a_crash_is_no_failed_verdict(python, project, sdk):
    (project / "test_more.py").write_text(MORE_TESTS)
    done = python("-m", "pytest", "-p", "no:schemathesis", "-p", "no:hypothesispytest", cwd=project)
    assert "2 failed, 2 passed" in done.stdout, done.stdout
    assert str(sdk["tools"].failed) in done.stdout
    assert "Outage: crm.new-mobile seed 0 errored, and has no score: The agent raised Zero" in done.stdout


def test_loading_the_plugin_does_not_load_the_sdk(python):
    done = python("-c", "import sys, deskgym.adapters.pytest_plugin; print(*sys.modules)")
    assert {"pytest", "playwright", "pydantic", "httpx", "django"} & set(done.stdout.split()) == {"pytest"}


def test_the_workflow_is_valid(python):
    done = python("-m", "check_jsonschema", "--builtin-schema", "vendor.github-workflows", WORKFLOW)
    assert done.returncode == 0, done.stdout


def test_the_workflows_command_fails_a_build_only_below_the_pass_rate(python, project):
    steps = yaml.safe_load(WORKFLOW.read_text())["jobs"]["pass-rate"]["steps"]
    command = shlex.split(next(step["run"] for step in steps if step.get("name") == "Play"))
    done = python("-m", *command, cwd=project)
    assert done.returncode == 0, done.stdout
    assert all((project / name).exists() for name in steps[-1]["with"]["path"].split())
    (project / "my_agent.py").write_text("def act(prompt, episode): pass")
    done = python("-m", *command, cwd=project)
    assert (done.returncode, "The pass rate is below 0.9" in done.stderr) == (1, True)
