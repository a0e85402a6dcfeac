"""BrowserGym, as a child process in an environment of its own."""

import asyncio
import json
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from deskgym import paths
from deskgym.browser.discovery import find_browser
from deskgym.errors import BadInput, BrowserError

_CLOSING_SECONDS = 20
_HOW_TO_MAKE = """\
BrowserGym needs an environment of its own. In a checkout, `make .venvs/browsergym/.installed` makes one. \
Elsewhere:
  python -m venv bg && bg/bin/pip install 'deskgym[browsergym]'
  bg/bin/pip install --no-deps 'browsergym-core>=0.14,<0.15'
Then pass --browsergym bg/bin/python."""


def find_python(given: Path | None) -> Path:
    python = given or paths.SERVER_ROOT / ".venvs/browsergym/bin/python"
    if not (python.is_file() and os.access(python, os.X_OK)):
        raise BadInput(f"{python} is not a program. {_HOW_TO_MAKE}" if given else _HOW_TO_MAKE)
    return python.absolute()


class Rival:
    def __init__(self, process: asyncio.subprocess.Process) -> None:
        self._process = process

    async def ask(self, **request: object) -> Any:
        assert self._process.stdin
        self._process.stdin.write(json.dumps(request).encode() + b"\n")
        return await self.reply()

    async def reply(self) -> Any:
        assert self._process.stdout
        if line := await self._process.stdout.readline():
            return json.loads(line)
        raise BrowserError("BrowserGym failed. The cause is above.")


@asynccontextmanager
async def rival(python: Path) -> AsyncIterator[Rival]:
    pipe = asyncio.subprocess.PIPE
    command = ["-P", "-m", "deskgym.bench.rival_player", find_browser()]
    process = await asyncio.create_subprocess_exec(python, *command, stdin=pipe, stdout=pipe)
    try:
        child = Rival(process)
        try:
            await child.reply()
        except (BrowserError, ValueError):
            raise BadInput(f"{python} can't run BrowserGym. {_HOW_TO_MAKE}") from None
        yield child
    finally:
        try:
            await asyncio.wait_for(process.communicate(b"\n"), _CLOSING_SECONDS)
        except TimeoutError:
            process.kill()
            await process.wait()
