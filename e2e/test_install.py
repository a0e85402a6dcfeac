"""An installed deskgym works from a user's folder, whatever that folder holds."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.xdist_group("install")

CHECKOUT = Path(__file__).resolve().parent.parent
ENVIRONMENT = {
    name: value
    for name, value in os.environ.items()
    if name not in ("PYTHONPATH", "DJANGO_SETTINGS_MODULE", "DESKGYM_URL") and not name.startswith("GIT_")
}


def run(*command, cwd, **variables):
    done = subprocess.run(command, cwd=cwd, env=ENVIRONMENT | variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    yield folder
    shutil.rmtree(folder)


@pytest.fixture(scope="module")
def repository(work):
    """The working tree as a repository of its own, so that uncommitted changes are tested too."""
    copy = work / "repository"
    listed = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=CHECKOUT)
    for name in listed.split("\0"):
        if (CHECKOUT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(CHECKOUT / name, copy / name)
    run("git", "init", "--quiet", cwd=copy)
    run("git", "add", "--all", cwd=copy)
    run("git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-qm", "Copy", cwd=copy)
    return copy


@pytest.fixture(scope="module")
def scripts(work):
    """One environment for both installs. The first fills it from the package's own list of dependencies."""
    run(sys.executable, "-m", "venv", "environment", cwd=work)
    return work / "environment/bin"


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_install_runs_the_demo_beside_packages_named_like_ours(
    source, work, repository, scripts, tmp_path
):
    if source == "wheel":
        run(sys.executable, "-m", "build", "--outdir", work / "dist", cwd=repository)
    requirement = next(work.glob("dist/*.whl")) if source == "wheel" else f"git+{repository.as_uri()}"
    run(scripts / "pip", "uninstall", "--yes", "deskgym", cwd=work)
    run(scripts / "pip", "install", "--no-compile", "-c", CHECKOUT / "constraints.txt", requirement, cwd=work)
    for package in ("apps", "graders", "seeds"):
        (tmp_path / package).mkdir()
        (tmp_path / package / "__init__.py").write_text("raise SystemExit('The wrong package was imported.')")

    variables = {"DESKGYM_HOME": str(work / "home"), "PYTHONPATH": "."}
    demo = json.loads(run(scripts / "deskgym", "demo", "--json", cwd=tmp_path, **variables))

    assert [episode["status"] for episode in demo["episodes"]] == ["passed", "passed", "passed", "failed"]
    assert "data:image/jpeg" in (tmp_path / "deskgym-report.html").read_text()
    ours = "import importlib.util as u; print(*filter(u.find_spec, ['deskgym', 'apps', 'graders', 'seeds']))"
    assert run(scripts / "python", "-c", ours, cwd=work).split() == ["deskgym"]
