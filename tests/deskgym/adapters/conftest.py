"""One task as the SDK plays it, which each adapter must agree with."""

import os
import subprocess
import sys
from types import SimpleNamespace

import pytest

from deskgym.paths import SERVER_ROOT


@pytest.fixture(scope="session")
def mobile(gym):
    return gym.task("crm.new-mobile")


@pytest.fixture(scope="session")
def sdk(gym, mobile):
    """For each mode: the actions of the solution, and the verdicts of playing it and of doing nothing."""

    def played(mode):
        actions = next(each.actions for each in mobile.solutions if each.mode == mode)
        with gym.episode(mobile.id, mode=mode, observe="none") as idle:
            failed = idle.step({"type": "finish"}).verdict
        with gym.episode(mobile.id, mode=mode, observe="none") as episode:
            *_, last = [episode.step(action) for action in actions]
        assert (last.verdict.status, failed.status) == ("passed", "failed")
        plain = [action.model_dump(mode="json", exclude_none=True) for action in actions]
        return SimpleNamespace(actions=plain, passed=last.verdict, failed=failed, trace=episode.trace())

    return {mode: played(mode) for mode in ("browser", "tools")}


@pytest.fixture
def python(server):
    """Run Python as a user would, on the tests' server."""

    def run(*arguments, cwd=SERVER_ROOT, **variables):
        variables |= {"DESKGYM_URL": server.control_url, "DESKGYM_TOKEN": server.token}
        inherited = {name: value for name, value in os.environ.items() if name != "DJANGO_SETTINGS_MODULE"}
        command = [sys.executable, *arguments]
        return subprocess.run(
            command, cwd=cwd, env=inherited | variables, capture_output=True, text=True, timeout=300
        )

    return run
