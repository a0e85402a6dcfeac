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
    from deskgym import aio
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
]


def __getattr__(name: str) -> Any:
    """The server and `deskgym --help` import this package too, and should not pay for Playwright."""
    if name == "aio":
        return import_module("deskgym.aio")
    if name in __all__:
        return getattr(import_module("deskgym.sync"), name)
    raise AttributeError(f"module 'deskgym' has no attribute {name!r}")
