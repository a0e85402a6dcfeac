"""Keeps a browser inside the workplace."""

import socket
from functools import cache
from typing import Any
from urllib.parse import urljoin, urlsplit

import httpx

from deskgym.errors import ServerError
from deskgym.spec.control import Viewport

_DEFAULT_PORTS = {"http": 80, "https": 443}
_GATEWAY_FAILURES = (502, 503, 504)


@cache
def _dead_end() -> socket.socket:
    """A port that refuses every connection, and that no other program can take while we live."""
    reserved = socket.socket()
    reserved.bind(("127.0.0.1", 0))
    return reserved


def origin_of(url: str) -> str:
    """`scheme://host:port`, with the port spelled out."""
    parts = urlsplit(url)
    host = parts.hostname or ""
    port = parts.port or _DEFAULT_PORTS.get(parts.scheme)
    return f"{parts.scheme}://{f'[{host}]' if ':' in host else host}:{port}"


def path_of(url: str) -> str:
    return urlsplit(url)._replace(scheme="", netloc="").geturl() or "/"


def inside(url: str, *, page: str) -> str | None:
    """`url` as seen from `page`, or None if it leads anywhere else."""
    try:
        whole = urljoin(page, url.strip())
        same = origin_of(whole) == origin_of(page)
    except ValueError:
        return None
    # Python and Chromium read odd URLs differently, so only the path is taken from the agent.
    return f"{origin_of(page)}/{path_of(whole).removeprefix('/')}" if same else None


def context_options(url: str, zone: str, viewport: Viewport) -> dict[str, Any]:
    """Arguments for Playwright's `new_context`. Routing would lock too, but it turns the cache off."""
    return {
        "proxy": {
            "server": f"http://127.0.0.1:{_dead_end().getsockname()[1]}",
            "bypass": f"<-loopback>,{origin_of(url).partition('://')[2]}",
        },
        "timezone_id": zone,
        "locale": "en-US",
        "viewport": viewport.model_dump(),
        "reduced_motion": "reduce",
        "service_workers": "block",
    }


async def require_world(url: str) -> None:
    """Tell an outage from a page that the agent broke: any answer at all shows that the world is up."""
    origin = origin_of(url)
    try:
        # Nothing is sent or trusted here, and loading certificates costs more than the request.
        async with httpx.AsyncClient(verify=False, trust_env=False, timeout=30) as client:
            status = (await client.head(origin)).status_code
    except httpx.HTTPError as error:
        raise ServerError(f"The workplace at {origin} does not answer: {error!r}") from None
    if status in _GATEWAY_FAILURES:
        raise ServerError(f"The workplace at {origin} answers {status}.")
