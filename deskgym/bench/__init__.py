"""Benchmarks. Each measures us and its baseline in the same run, so that the ratio holds on any machine."""

import json
import subprocess
import sys
from collections.abc import Sequence
from typing import Any

from deskgym import paths
from deskgym.client.embedded import server_environment
from deskgym.errors import ServerError
from deskgym.spec.base import unknown

IN_THE_SERVER = ("reset", "reset_floor")


def run(names: Sequence[str]) -> dict[str, dict[str, Any]]:
    for name in names:
        if name not in IN_THE_SERVER:
            raise ValueError(unknown("benchmark", name, IN_THE_SERVER))
    command = [sys.executable, "-P", "-m", "django", "bench", "--settings", "apps.server.settings.control"]
    finished = subprocess.run(
        [*command, *(names or IN_THE_SERVER)],
        cwd=paths.SERVER_ROOT,
        env=server_environment(paths.home()),
        stdout=subprocess.PIPE,
    )
    if finished.returncode:
        raise ServerError("The benchmark failed. The cause is above.")
    return dict(json.loads(finished.stdout))
