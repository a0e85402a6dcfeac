"""`deskgym worker`."""

import logging
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from enum import StrEnum
from typing import Annotated, Any

from typer import Option

from deskgym import paths
from deskgym.errors import BadInput
from deskgym.lifeline import stop_with_parent

_SHARED = {
    "DESKGYM_BROKER_URL": "a Redis, such as redis://HOST:6379/0",
    "DESKGYM_DATABASE_URL": "the shared registry, such as postgres://USER:PASSWORD@HOST/deskgym",
    "DESKGYM_STORAGE": "`registry` or s3://BUCKET/PREFIX",
}
_STOPPING_SECONDS = 30


class Work(StrEnum):
    rollouts = "rollouts"
    judging = "judging"


def worker(
    concurrency: Annotated[int, Option(min=1, max=512, help="Episodes at once.")] = 4,
    only: Annotated[Work | None, Option(help="Take one kind of job.", show_default="both")] = None,
    host: Annotated[str, Option(help="The address that its own server binds to.")] = "127.0.0.1",
    control_port: Annotated[
        int, Option(min=0, max=65535, help="For its health and metrics. 0 picks one.")
    ] = 0,
    run: Annotated[str | None, Option(hidden=True)] = None,
) -> None:
    """Play and judge the rollouts of `run --distributed`, until Ctrl-C."""
    from deskgym.client import variables
    from deskgym.client.embedded import Address
    from deskgym.runs import worker as working

    if run:
        return _play_out(run, concurrency)
    own_node = only != Work.judging and not os.environ.get("DESKGYM_URL")
    for name in _SHARED if own_node else ["DESKGYM_BROKER_URL"]:
        if not os.environ.get(name):
            raise BadInput(f"A worker needs {name}. Set it, here and on the server, to {_SHARED[name]}.")
    variables.require_well_formed()
    _log_to_stderr()
    with ExitStack() as stack:
        judging = child(["apps.server.celery", str(concurrency)], server=True)
        judge = stack.enter_context(judging) if only != Work.rollouts else None
        if judge and only:
            from deskgym.cli import lifetime

            lifetime.complete(lifetime.until_exit(judge))
        else:
            working.serve(os.environ["DESKGYM_BROKER_URL"], concurrency, Address(host, 0, control_port))
    return None


@contextmanager
def child(arguments: list[str], *, server: bool = False) -> Iterator["subprocess.Popen[bytes]"]:
    """A Python module that stops when we do. It watches its stdin, in case we are killed."""
    from deskgym.client.embedded import server_environment

    place: dict[str, Any] = (
        {"cwd": paths.SERVER_ROOT, "env": server_environment(paths.home())} if server else {}
    )
    command = [sys.executable, "-P", "-m", *arguments]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=2, start_new_session=True, **place
    ) as process:
        try:
            yield process
        finally:
            process.terminate()
            try:
                process.wait(_STOPPING_SECONDS)
            except subprocess.TimeoutExpired:
                process.kill()


def _play_out(run: str, concurrency: int) -> None:
    """One of the processes that play a distributed run when there is no broker."""
    from deskgym.cli import lifetime
    from deskgym.runs.worker import Worker

    async def play() -> None:
        worker = Worker()
        try:
            await worker.play_out(run, concurrency)
        finally:
            await worker.close()

    stop_with_parent()
    lifetime.complete(play())


def _log_to_stderr() -> None:
    from deskgym import logs

    handler = logging.StreamHandler()
    handler.setFormatter(logs.formatter())
    logging.basicConfig(handlers=[handler])
    logging.captureWarnings(True)
    logging.getLogger("deskgym").setLevel(logging.INFO)
