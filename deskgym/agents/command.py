"""`cmd:COMMAND`: a program in any language. It reads the prompt and URL, and prints its answer."""

import asyncio
import json
import os
import shlex
import shutil
import signal
from contextlib import suppress

import psutil

from deskgym.agents.base import Agent, Attempt, as_finish
from deskgym.errors import AgentError, BadInput
from deskgym.spec.actions import Finish

_KEPT_BYTES = 100_000
_CENSUS_SECONDS = 0.25


class _Output(asyncio.SubprocessProtocol):
    """Streams would wait for every child that inherited a pipe, and keep all that is printed."""

    def __init__(self) -> None:
        self.stdout = self.stderr = b""
        self.exited, self.drained = asyncio.Event(), asyncio.Event()

    def pipe_data_received(self, fd: int, data: bytes | str) -> None:
        assert isinstance(data, bytes)
        if fd == 1:
            self.stdout = (self.stdout + data)[:_KEPT_BYTES]
        else:
            self.stderr = (self.stderr + data)[-_KEPT_BYTES:]

    def process_exited(self) -> None:
        self.exited.set()

    def connection_lost(self, exc: Exception | None) -> None:
        self.drained.set()


class Command(Agent):
    uses_our_browser = False

    def __init__(self, command: str) -> None:
        try:
            self._words = shlex.split(command)
        except ValueError as error:
            raise BadInput(f"The agent's command can't be read: {error}.") from None
        if not shutil.which(self._words[0]):
            raise BadInput(f"The agent's command {self._words[0]!r} is not a program. No shell is used.")

    async def play(self, attempt: Attempt) -> Finish:
        episode = attempt.episode
        brief: dict[str, object] = {"prompt": episode.prompt, "url": episode.url}
        if episode.mode == "tools":
            brief |= {"token": episode.token, "tools": [tool.model_dump() for tool in episode.tools]}
        output = await self._run(json.dumps(brief))
        text = output.decode(errors="replace").strip()
        with suppress(ValueError, RecursionError):
            if text.startswith(("{", "[", '"')) or text == "null":
                return as_finish(json.loads(text))
        return as_finish(text or None)

    async def _run(self, line: str) -> bytes:
        # With the token or the data folder, an agent could read the checks.
        environment = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith("DESKGYM_") or name == "DESKGYM_BROWSER"
        }
        try:
            transport, output = await asyncio.get_running_loop().subprocess_exec(
                _Output, *self._words, env=environment, start_new_session=True
            )
        except OSError as error:
            raise AgentError(f"The agent's command did not start: {error}") from None
        family = _Family(transport.get_pid())
        try:
            stdin = transport.get_pipe_transport(0)
            assert isinstance(stdin, asyncio.WriteTransport)
            stdin.write(f"{line}\n".encode())
            stdin.write_eof()
            while not await _happens(output.exited, _CENSUS_SECONDS):
                family.count()
        finally:
            family.kill()
            await _happens(output.drained, 2)
            transport.close()
        if code := transport.get_returncode():
            last = output.stderr.decode(errors="replace").strip()[-500:]
            raise AgentError(f"The agent's command exited with {code}. {last}".strip())
        return output.stdout


class _Family:
    """A process and its descendants. Browsers leave their parent's group, so they are counted as we go."""

    def __init__(self, pid: int) -> None:
        self._pid = pid
        self._members: set[psutil.Process] = set()
        with suppress(psutil.Error):
            self._members.add(psutil.Process(pid))

    def count(self) -> None:
        self._members = {member for member in self._members if member.is_running()}
        pids = {member.pid for member in self._members}
        for member in list(self._members):
            with suppress(psutil.Error):
                if member.ppid() not in pids:
                    self._members.update(member.children(recursive=True))

    def kill(self) -> None:
        self.count()
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._pid, signal.SIGKILL)
        for member in self._members:
            with suppress(psutil.Error):
                member.kill()


async def _happens(event: asyncio.Event, seconds: float) -> bool:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()
    return event.is_set()
