"""Serve one port with granian, until stdin closes: `python -m apps.server.port SIDE HOST PORT`."""

import os
import resource
import sys

from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels

from deskgym.lifeline import stop_with_parent

OPEN_FILES = 10_240
THREADS = {"world": 4, "control": 8}
LOG_TO_STDERR = {
    "handlers": {name: {"class": "logging.StreamHandler"} for name in ("console", "access")},
}


def main(side: str, host: str, port: str) -> None:
    stop_with_parent()
    # Each live episode holds a connection and some files, and the usual limit is 1,024.
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 < soft < OPEN_FILES:
        resource.setrlimit(resource.RLIMIT_NOFILE, (hard if 0 < hard < OPEN_FILES else OPEN_FILES, hard))
    Granian(
        f"apps.server.wsgi:{side}",
        factory=True,
        interface=Interfaces.WSGI,
        address=host,
        port=int(port),
        workers=int(os.environ.get("DESKGYM_WORLD_WORKERS", 1)) if side == "world" else 1,
        blocking_threads=THREADS[side],
        # It counts connections, and every open browser keeps several.
        backlog=8192,
        backpressure=8192,
        websockets=False,
        workers_kill_timeout=2,
        log_level=LogLevels.error,
        log_dictconfig=LOG_TO_STDERR,
    ).serve()


if __name__ == "__main__":
    main(*sys.argv[1:])
