"""A command's server, and its clean end on Ctrl-C."""

import asyncio
import os
import signal
import subprocess
import sys
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from contextlib import asynccontextmanager, redirect_stdout
from typing import Any, Literal, TypeVar

import typer

from deskgym import aio
from deskgym.cli.output import INTERRUPTED
from deskgym.client.api import Api
from deskgym.client.embedded import EmbeddedServer
from deskgym.client.nodes import urls_in
from deskgym.errors import BadInput, ServerError

T = TypeVar("T")


def complete(work: Coroutine[Any, Any, T]) -> T:
    """Ctrl-C or SIGTERM cancels `work`, which cleans up. Whatever users' agents print goes to stderr."""

    async def guarded() -> T:
        loop, task = asyncio.get_running_loop(), asyncio.current_task()
        assert task

        def interrupt(*_: object) -> None:
            # A second Ctrl-C is for an agent that blocks the loop. Our children notice that we are gone.
            signal.signal(signal.SIGINT, signal.SIG_DFL)
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
            loop.call_soon_threadsafe(task.cancel)

        signal.signal(signal.SIGINT, interrupt)
        signal.signal(signal.SIGTERM, interrupt)
        return await work

    try:
        with redirect_stdout(sys.stderr):
            return asyncio.run(guarded())
    except asyncio.CancelledError:
        raise typer.Exit(INTERRUPTED) from None


@asynccontextmanager
async def gym() -> AsyncIterator[aio.Gym]:
    async with aio.connect() if os.environ.get("DESKGYM_URL") else aio.launch() as opened:
        yield opened


async def until_exit(*workers: "subprocess.Popen[bytes]") -> None:
    """Raises once all of them have stopped."""
    while any(each.poll() is None for each in workers):
        await asyncio.sleep(0.2)
    raise ServerError("The worker processes have stopped. Their output is above.")


def ask(question: Callable[[aio.Gym], Awaitable[T]]) -> T:
    """All that a command needs, if it makes one call."""

    async def work() -> T:
        async with gym() as opened:
            return await question(opened)

    return complete(work())


@asynccontextmanager
async def control(until: Literal["we_exit", "idle"] = "we_exit") -> AsyncIterator[Api]:
    """The bare API, for episodes that outlive the command. An `idle` server stays up unless we fail."""
    url, token = (
        next(iter(urls_in(os.environ.get("DESKGYM_URL", ""))), None),
        os.environ.get("DESKGYM_TOKEN", ""),
    )
    server = None
    if not url:
        server = await EmbeddedServer.start(until=until)
        url, token = server.control_url, server.token
    elif not token:
        raise BadInput("DESKGYM_URL is set, so DESKGYM_TOKEN must be too.")
    api = Api(url, token)
    try:
        yield api
        if until == "idle":
            server = None
    finally:
        await api.close()
        if server:
            await server.stop()
