"""A CRM, inbox and calendar workplace in which browser agents are trained and measured."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from deskgym.errors import (
    AgentError,
    AtCapacity,
    BadInput,
    BrowserError,
    DeskgymError,
    EpisodeEnded,
    Outage,
    ServerError,
)

if TYPE_CHECKING:
    from deskgym import aio, territory
    from deskgym.sync import Episode, Gym, connect, launch

__all__ = [
    "AgentError",
    "AtCapacity",
    "BadInput",
    "BrowserError",
    "DeskgymError",
    "Episode",
    "EpisodeEnded",
    "Gym",
    "Outage",
    "ServerError",
    "aio",
    "connect",
    "launch",
    "territory",
]


def __getattr__(name: str) -> Any:
    """The server and `deskgym --help` import this package too, and should not pay for Playwright."""
    if name in ("aio", "territory"):
        return import_module(f"deskgym.{name}")
    if name in __all__:
        return getattr(import_module("deskgym.sync"), name)
    raise AttributeError(f"module 'deskgym' has no attribute {name!r}")
