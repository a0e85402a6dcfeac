"""Carries an MCP server over this process's stdio, or over streamable HTTP."""

import asyncio
import secrets
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

import anyio
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from deskgym.adapters.hosting import hosted

_STDIN, _STDOUT = 0, 1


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


@asynccontextmanager
async def over_http(server: Server[Any], host: str, port: int) -> AsyncIterator[str]:
    """Gives the URL. Its path is a secret, so that one agent can't act in another's episode."""
    path = f"/{secrets.token_urlsafe(16)}/mcp"
    app = server.streamable_http_app(
        streamable_http_path=path, json_response=True, stateless_http=True, host=host
    )
    async with hosted("MCP", app, host, port) as origin:
        yield origin + path
