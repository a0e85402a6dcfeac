"""The workplace inside a page of the studio."""

from urllib.parse import urlencode, urlsplit

from django.conf import settings
from django.http import HttpRequest

LOOPBACK = ("127.0.0.1", "::1", "localhost")


def world_origin(request: HttpRequest) -> str:
    """Always on the studio's own host name: elsewhere, a frame is refused and would get no cookie."""
    world, host = urlsplit(settings.WORLD_URL), urlsplit(f"//{request.get_host()}").hostname or ""
    if not world.netloc:
        return ""
    if world.hostname == host:
        return f"{world.scheme}://{world.netloc}"
    # A public URL under another name says nothing of this one, but both ports bind to the same address.
    port = (world.port or 80) if world.hostname in LOOPBACK else settings.WORLD_PORT
    return f"http://{f'[{host}]' if ':' in host else host}:{port}"


def entrance(request: HttpRequest, ticket: str, page: str = "/") -> str:
    return f"{world_origin(request)}/enter/{ticket}?{urlencode({'next': page})}"
