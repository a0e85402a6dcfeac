"""`deskgym sign-in`."""

import os
from typing import TYPE_CHECKING

from deskgym.cli import output
from deskgym.errors import BadInput

if TYPE_CHECKING:
    from deskgym.client.api import Api


async def new_link(api: "Api") -> str:
    from deskgym.spec.control import SignIn

    made = await api.post("sign-in-links", None, SignIn)
    # A security policy can't name an IPv6 address, so the studio could frame nothing under one.
    return api.url.replace("//[::1]:", "//localhost:") + made.path


def sign_in(as_json: output.AsJson = False) -> None:
    """Print a new link that signs an admin in to a running server's studio, once."""
    from deskgym.cli import lifetime

    if not os.environ.get("DESKGYM_URL"):
        raise BadInput("Set DESKGYM_URL and DESKGYM_TOKEN as deskgym serve printed them, or start it again.")

    async def ask() -> str:
        async with lifetime.control() as api:
            return await new_link(api)

    link = lifetime.complete(ask())
    output.either(as_json, {"sign_in_url": link}, link)
