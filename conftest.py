"""Give each test run a data folder of its own, and set Django up in it."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace

import django
import pytest

from tests.postgres import Cluster

BUILT = Path(__file__).parent / ".pytest_cache" / "deskgym"


def _home_in(folder):
    """A data folder that shares built companies with earlier runs: they are named by their contents."""
    for name in ("cache", "storage", "scratch"):
        (BUILT / name).mkdir(parents=True, exist_ok=True)
        (folder / name).symlink_to(BUILT / name)
    return folder


HOME = _home_in(Path(tempfile.mkdtemp(prefix="deskgym-tests-")))
for name in [name for name in os.environ if name.startswith("DESKGYM_") and name != "DESKGYM_BROWSER"]:
    del os.environ[name]
os.environ["DESKGYM_HOME"] = str(HOME)
# `make postgres` runs the registry's tests again, on a cluster that lives as long as they do.
POSTGRES = Cluster() if os.environ.get("REGISTRY") == "postgres" else None
if POSTGRES:
    os.environ["DESKGYM_DATABASE_URL"] = POSTGRES.new_database()
os.environ["DJANGO_SETTINGS_MODULE"] = "apps.server.settings.control"
django.setup()


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_setupnodes():
    """A worker that inherited this would be set up by pytest-django before it had its own data folder."""
    del os.environ["DJANGO_SETTINGS_MODULE"]


def pytest_unconfigure():
    if POSTGRES:
        POSTGRES.stop()
    shutil.rmtree(HOME, ignore_errors=True)


@pytest.fixture(scope="session", autouse=True)
def _real_databases(django_db_blocker):
    """Tests use real files, each its own copy, in place of Django's test databases."""
    with django_db_blocker.unblock():
        yield


@pytest.fixture
def new_home(tmp_path_factory):
    return lambda: _home_in(tmp_path_factory.mktemp("home"))


@pytest.fixture
def home(new_home, monkeypatch):
    """With an empty registry of its own."""
    if POSTGRES:
        monkeypatch.setenv("DESKGYM_DATABASE_URL", POSTGRES.new_database())
    return new_home()


@pytest.fixture(scope="session")
def server():
    """The real server, in processes of its own, on this run's data folder."""
    command = [sys.executable, "-m", "apps.server", "--exit-with-stdin"]
    environment = {**os.environ, "DESKGYM_TOKEN": "test-token"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, cwd=Path(__file__).parent, env=environment, **pipes) as process:
        yield SimpleNamespace(token="test-token", **json.loads(process.stdout.readline()))
