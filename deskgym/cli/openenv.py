"""`deskgym openenv`."""

import sys
from contextlib import redirect_stdout, suppress
from typing import Annotated

import typer

from deskgym.cli import output


def openenv(
    host: Annotated[str, typer.Option(help="The address to bind to. OpenEnv has no sign-in.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free port.")] = 8002,
    sessions: Annotated[int, typer.Option(min=1, help="The most connections, and episodes, at once.")] = 64,
    idle: Annotated[int, typer.Option(min=1, help="Seconds until a silent session is closed.")] = 1800,
    as_json: output.AsJson = False,
) -> None:
    """Serve episodes to OpenEnv clients until Ctrl-C."""
    import asyncio

    from deskgym.adapters.openenv import serving
    from deskgym.cli import lifetime

    stdout = sys.stdout

    async def keep_up() -> None:
        async with lifetime.gym() as gym, serving(gym, host, port, sessions=sessions, idle=idle) as url:
            with redirect_stdout(stdout):
                output.either(as_json, {"url": url}, f"OpenEnv  {url}\nCtrl-C stops it.")
            stdout.flush()
            await asyncio.Event().wait()

    # Being told to stop is how a server ends well.
    with suppress(typer.Exit):
        lifetime.complete(keep_up())
