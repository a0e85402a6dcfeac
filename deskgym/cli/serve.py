"""`deskgym serve`."""

import os
import sys
from contextlib import redirect_stdout
from typing import Annotated

import typer

from deskgym.cli import output, sign_in
from deskgym.errors import ServerError


def serve(
    host: Annotated[str, typer.Option(help="The address that both ports bind to.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="The workplace, for agents.")] = 8000,
    control_port: Annotated[int, typer.Option(min=0, max=65535, help="The studio and the API.")] = 8001,
    public_url: Annotated[str | None, typer.Option(help="The workplace's URL as browsers reach it.")] = None,
    as_json: output.AsJson = False,
) -> None:
    """Run a server until Ctrl-C. Port 0 picks a free port."""
    from deskgym.cli import lifetime
    from deskgym.client.api import Api
    from deskgym.client.embedded import Address, EmbeddedServer

    stdout = sys.stdout

    def announce(server: EmbeddedServer, link: str) -> None:
        if as_json:
            named = {key: getattr(server, key) for key in ("control_url", "world_url", "token")}
            output.document({**named, "sign_in_url": link})
            return
        token = "(the one that you set)" if os.environ.get("DESKGYM_TOKEN") else server.token
        output.stdout.print(
            f"Studio       {link}\n"
            "             (it signs an admin in once; deskgym sign-in prints another)\n"
            f"Workplace    {server.world_url}  (enter it by an episode's URL)\n"
            f"Control API  {server.control_url}\n"
            f"API docs     {server.control_url}/api/v1/docs\n\n"
            "To use this server from another terminal:\n"
            f"  export DESKGYM_URL={server.control_url}\n"
            f"  export DESKGYM_TOKEN={token}\n\n"
            "Ctrl-C stops it.",
            soft_wrap=True,
        )

    async def keep_up() -> None:
        server = await EmbeddedServer.start(Address(host, port, control_port, public_url), log_to_stderr=True)
        try:
            api = Api(server.control_url, server.token)
            try:
                link = await sign_in.new_link(api)
            finally:
                await api.close()
            with redirect_stdout(stdout):
                announce(server, link)
            stdout.flush()
            raise ServerError(f"The server stopped with code {await server.exited()}.")
        finally:
            await server.stop()

    try:
        lifetime.complete(keep_up())
    except typer.Exit:
        # Being told to stop is how a server ends well.
        return
