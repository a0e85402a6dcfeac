"""Serves an adapter's ASGI application on the loop that its gym runs on."""

import asyncio
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import Any

import uvicorn

from deskgym.errors import ServerError

_CLOSING_SECONDS = 2


class _Guest(uvicorn.Server):
    """Leaves signals to the program that it runs in."""

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield


@asynccontextmanager
async def hosted(name: str, app: Any, host: str, port: int) -> AsyncIterator[str]:
    """Serve while the block runs. Gives the origin, which has the real port if `port` is 0."""
    config = uvicorn.Config(
        app, log_config=None, access_log=False, timeout_graceful_shutdown=_CLOSING_SECONDS
    )
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except (OSError, OverflowError) as error:
        raise ServerError(f"{name} can't listen on port {port} of {host}: {error}") from None
    with listener:
        guest = _Guest(config)
        serving = asyncio.create_task(guest.serve([listener]))
        try:
            yield f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        finally:
            while not (guest.started or serving.done()):
                await asyncio.sleep(0.01)
            guest.should_exit = True
            await serving
