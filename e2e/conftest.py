import json
import os
import subprocess
import sys

import pytest

import deskgym


def pytest_addoption(parser):
    parser.addoption("--seeds", default="0", help="The seeds to play each family on, such as 0-9.")


def pytest_generate_tests(metafunc):
    if "seed" in metafunc.fixturenames:
        first, _, last = metafunc.config.getoption("seeds").partition("-")
        metafunc.parametrize("seed", range(int(first), int(last or first) + 1))


@pytest.fixture(scope="session")
def gym(server):
    with deskgym.connect(server.control_url, server.token) as connected:
        yield connected


@pytest.fixture
def command(server, tmp_path):
    """Runs deskgym with --json on the shared server, and gives its exit code and document."""

    def run(*words):
        environment = {**os.environ, "DESKGYM_URL": server.control_url, "DESKGYM_TOKEN": server.token}
        arguments = [sys.executable, "-m", "deskgym", *words, "--json"]
        done = subprocess.run(arguments, env=environment, cwd=tmp_path, stdout=subprocess.PIPE)
        return done.returncode, json.loads(done.stdout)

    return run
