"""The life of `deskgym mcp`'s episode: however it ends, its verdict is reported once."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Literal

from deskgym.adapters.mcp import transports
from deskgym.adapters.mcp.tools import Tools
from deskgym.aio import Episode
from deskgym.spec.verdict import Verdict

_LINGER_SECONDS = 2


class Host:
    def __init__(self, episode: Episode, seconds: float | None, report: Callable[[Verdict], None]) -> None:
        self._episode, self._seconds, self._report = episode, seconds, report
        self._tools = Tools(episode, self._ended)
        self._over = asyncio.Event()

    async def over_stdio(self) -> Verdict:
        async with self._watched():
            await transports.over_stdio(self._tools.server)
            # A client follows the end of stdin with a signal, which must not void the agent's work.
            grading = asyncio.create_task(self._grade("agent"))
            try:
                await asyncio.shield(grading)
            finally:
                await grading
        return await self._episode.finish()

    async def over_http(self, host: str, port: int, announce: Callable[[str], None]) -> Verdict:
        async with self._watched(), transports.over_http(self._tools.server, host, port) as url:
            announce(url)
            await self._over.wait()
            # A client may still list the tools, or say goodbye, after its last call.
            await asyncio.sleep(_LINGER_SECONDS)
        return await self._episode.finish()

    @asynccontextmanager
    async def _watched(self) -> AsyncIterator[None]:
        clock = asyncio.create_task(self._keep_time())
        try:
            yield
        finally:
            clock.cancel()
            await self._episode.abort("The MCP server stopped before the episode had ended.")
            self._ended()

    async def _keep_time(self) -> None:
        if self._seconds:
            await asyncio.sleep(self._seconds)
            await self._grade("time_limit")

    async def _grade(self, ending: Literal["agent", "time_limit"]) -> None:
        # Clients start a server just to list its tools, and that says nothing of any agent.
        if self._tools.used:
            await self._episode.finish(ending=ending)
        else:
            await self._episode.abort("No agent called a tool.")
        self._ended()

    def _ended(self) -> None:
        if self._episode.verdict and not self._over.is_set():
            self._over.set()
            self._report(self._episode.verdict)
