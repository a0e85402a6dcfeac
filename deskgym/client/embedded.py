"""The server as a child process. It runs in its own folder, so users' `apps` or `seeds` can't shadow ours."""

import asyncio
import json
import os
import re
import secrets
import signal
import subprocess
import sys
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Literal, Self

from deskgym import paths
from deskgym.client import variables
from deskgym.errors import BadInput, ServerError

_STARTING_SECONDS = 180
_STOPPING_SECONDS = 15
_LOG_BYTES = 5_000_000
_RAISED = re.compile(r"^[\w.]*(?:Error|ImproperlyConfigured): (.+)", re.MULTILINE)


@dataclass(frozen=True)
class Address:
    host: str = "127.0.0.1"
    port: int = 0
    control_port: int = 0
    public_url: str | None = None

    def arguments(self) -> list[str]:
        ports = ["--port", str(self.port), "--control-port", str(self.control_port)]
        return ["--host", self.host, *ports, *(["--public-url", self.public_url] if self.public_url else [])]


@dataclass
class EmbeddedServer:
    process: subprocess.Popen[bytes]
    token: str
    control_url: str = ""
    world_url: str = ""

    @classmethod
    async def start(
        cls,
        address: Address | None = None,
        *,
        home: Path | None = None,
        until: Literal["we_exit", "idle"] = "we_exit",
        log_to_stderr: bool = False,
    ) -> Self:
        home = home or paths.home()
        token = os.environ.get("DESKGYM_TOKEN") or secrets.token_urlsafe(24)
        command = [sys.executable, "-P", "-m", "apps.server", *(address or Address()).arguments()]
        log = home / "server.log"
        with ExitStack() as files:
            stderr = None if log_to_stderr else files.enter_context(_open_log(log))
            logged = stderr.tell() if stderr else 0
            process = subprocess.Popen(
                [*command, "--exit-when-idle" if until == "idle" else "--exit-with-stdin"],
                cwd=paths.SERVER_ROOT,
                env=server_environment(home, token),
                stdin=subprocess.DEVNULL if until == "idle" else subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=stderr,
                start_new_session=True,
            )
        server = cls(process, token)
        try:
            ready = await server._first_line()
            if "control_url" not in ready:
                hint = "" if log_to_stderr else f" Its log is {log}.{_last_raised(log, logged)}"
                raise ServerError(ready.get("error") or f"The server did not start.{hint}")
        except BaseException:
            await server.stop()
            raise
        server.control_url, server.world_url = ready["control_url"], ready["world_url"]
        return server

    async def _first_line(self) -> dict[str, str]:
        assert self.process.stdout
        try:
            line = await asyncio.wait_for(asyncio.to_thread(self.process.stdout.readline), _STARTING_SECONDS)
            return dict(json.loads(line))
        except (TimeoutError, ValueError):
            return {}

    async def exited(self) -> int:
        while (code := self.process.poll()) is None:
            await asyncio.sleep(0.02)
        return code

    async def stop(self) -> None:
        self.process.terminate()
        try:
            with suppress(TimeoutError):
                await asyncio.wait_for(self.exited(), _STOPPING_SECONDS)
        finally:
            # A server that was killed had no chance to stop its workers.
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()
            for pipe in filter(None, (self.process.stdin, self.process.stdout)):
                pipe.close()


def _open_log(path: Path) -> IO[bytes]:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        return path.open("wb" if path.exists() and path.stat().st_size > _LOG_BYTES else "ab")
    except OSError as error:
        raise BadInput(f"The data folder {path.parent} can't be used: {error.strerror}.") from None


def _last_raised(log: Path, since: int) -> str:
    with suppress(OSError):
        if causes := _RAISED.findall(log.read_bytes()[since:].decode(errors="replace")):
            return f" Its last error: {causes[-1]}"
    return ""


def server_environment(home: Path, token: str = "") -> dict[str, str]:
    variables.require_well_formed()
    inherited = os.environ.get("PYTHONPATH", "").split(os.pathsep)
    search = [str(paths.SERVER_ROOT), *(str(Path(entry).resolve()) for entry in inherited if entry)]
    folders = os.environ.get("DESKGYM_FAMILIES", "").split(os.pathsep)
    environment = {name: value for name, value in os.environ.items() if name != "DJANGO_SETTINGS_MODULE"}
    return environment | {
        "PYTHONPATH": os.pathsep.join(search),
        "DESKGYM_FAMILIES": os.pathsep.join(
            str(Path(each).expanduser().resolve()) for each in folders if each
        ),
        "DESKGYM_HOME": str(home),
        "DESKGYM_TOKEN": token,
    }
