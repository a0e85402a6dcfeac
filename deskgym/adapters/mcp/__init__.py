"""One episode as an MCP server. The agent gets its actions as tools, and the launcher keeps the episode."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from deskgym.adapters import needs_extra
from deskgym.aio import Episode

with needs_extra("mcp"):
    from deskgym.adapters.mcp.tools import Tools
    from deskgym.adapters.mcp.transports import over_http

__all__ = ["serve"]


@asynccontextmanager
async def serve(episode: Episode, *, host: str = "127.0.0.1", port: int = 0) -> AsyncIterator[str]:
    """Serve the episode over streamable HTTP, and give the URL that an agent connects to."""
    async with over_http(Tools(episode).server, host, port) as url:
        yield url
