"""These extras can't share an environment. `make adapters` builds one for each, and this tests in them."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ISOLATED = Path(__file__).parent / "isolated"
CHECKOUT = Path(__file__).parents[2]


# xdist deals tests in pairs, and the last of these takes as long as the first two.
@pytest.mark.parametrize("extra", ["verifiers", "browsergym", "openenv"])
def test_an_adapter_passes_its_tests_in_its_own_environment(extra, server):
    python = CHECKOUT / ".venvs" / extra / "bin/python"
    command = [python, "-m", "pytest", "--confcutdir", ISOLATED, ISOLATED / f"test_{extra}.py"]
    variables = {"DESKGYM_URL": server.control_url, "DESKGYM_TOKEN": server.token}
    # These packages take many seconds to compile, and several processes import each.
    variables["PYTHONDONTWRITEBYTECODE"] = ""
    assert subprocess.run(command, cwd=CHECKOUT, env=os.environ | variables, timeout=900).returncode == 0


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["-m", "deskgym", "openenv", "--port", "0"], "pip install 'deskgym[openenv]'"),
        (["-c", "import deskgym_v1"], "pip install 'deskgym[verifiers]'"),
        (["-c", "import deskgym.adapters.browsergym"], "'deskgym[browsergym]' && pip install --no-deps"),
    ],
    ids=["openenv", "verifiers", "browsergym"],
)
def test_a_missing_extra_says_how_to_install_it(arguments, advice):
    done = subprocess.run([sys.executable, *arguments], cwd=CHECKOUT, capture_output=True, text=True)
    assert done.returncode != 0
    assert advice in done.stderr.splitlines()[-1]
