"""Carries an MCP server over this process's stdio, or over streamable HTTP."""

import asyncio
import secrets
import socket
import threading
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from typing import Any

import anyio
import uvicorn
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from deskgym.errors import ServerError

_STDIN, _STDOUT = 0, 1
_CLOSING_SECONDS = 2


async def over_stdio(server: Server[Any]) -> None:
    """Serve until the client closes stdin."""
    lines: Any = _lines_of_stdin()
    # While a command runs, `sys.stdout` is its stderr.
    with open(_STDOUT, "w", encoding="utf-8", newline="\n", closefd=False) as stdout:
        async with stdio_server(lines, anyio.wrap_file(stdout)) as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())


async def _lines_of_stdin() -> AsyncIterator[str]:
    """The package's own reader can't be cancelled while it waits, so a signal would not end the process."""
    loop = asyncio.get_running_loop()
    lines: asyncio.Queue[str] = asyncio.Queue()

    def read() -> None:
        # A `RuntimeError` says that the loop has closed.
        with suppress(RuntimeError):
            with suppress(OSError), open(_STDIN, encoding="utf-8", errors="replace", closefd=False) as stdin:
                for line in stdin:
                    loop.call_soon_threadsafe(lines.put_nowait, line)
            loop.call_soon_threadsafe(lines.put_nowait, "")

    threading.Thread(target=read, name="deskgym-stdin", daemon=True).start()
    while line := await lines.get():
        yield line


class _Guest(uvicorn.Server):
    """Leaves signals to the program that it runs in."""

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield


@asynccontextmanager
async def over_http(server: Server[Any], host: str, port: int) -> AsyncIterator[str]:
    """Gives the URL. Its path is a secret, so that one agent can't act in another's episode."""
    path = f"/{secrets.token_urlsafe(16)}/mcp"
    app = server.streamable_http_app(
        streamable_http_path=path, json_response=True, stateless_http=True, host=host
    )
    config = uvicorn.Config(
        app, log_config=None, access_log=False, timeout_graceful_shutdown=_CLOSING_SECONDS
    )
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except (OSError, OverflowError) as error:
        raise ServerError(f"MCP can't listen on port {port} of {host}: {error}") from None
    with listener:
        guest = _Guest(config)
        serving = asyncio.create_task(guest.serve([listener]))
        try:
            yield f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}{path}"
        finally:
            while not (guest.started or serving.done()):
                await asyncio.sleep(0.01)
            guest.should_exit = True
            await serving
