"""The workplace inside a page of the studio."""

from urllib.parse import urlencode, urlsplit

from django.conf import settings
from django.http import HttpRequest

LOOPBACK = ("127.0.0.1", "::1", "localhost")


def world_origin(request: HttpRequest) -> str:
    """A frame gets its cookie only on the studio's own host name, so a loopback address gives way to it."""
    world = urlsplit(settings.WORLD_URL)
    if world.hostname not in LOOPBACK:
        return f"{world.scheme}://{world.netloc}" if world.netloc else ""
    host = urlsplit(f"//{request.get_host()}").hostname or world.hostname
    return f"{world.scheme}://{f'[{host}]' if ':' in host else host}:{world.port or 80}"


def entrance(request: HttpRequest, ticket: str, page: str = "/") -> str:
    return f"{world_origin(request)}/enter/{ticket}?{urlencode({'next': page})}"
