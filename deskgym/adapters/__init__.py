"""Thin layers over the SDK for other people's trainers and agents. Each needs an extra of its own."""

from collections.abc import Iterator
from contextlib import contextmanager

from deskgym.errors import BadInput


class MissingExtra(BadInput, ImportError):
    """An adapter's package is not installed."""


@contextmanager
def needs_extra(extra: str, *, then: str = "") -> Iterator[None]:
    """Wraps the imports of an extra's packages, so that a missing one says how to install it."""
    try:
        yield
    except ModuleNotFoundError as missing:
        commands = " && ".join(filter(None, [f"pip install 'deskgym[{extra}]'", then]))
        raise MissingExtra(f"{missing}. Install the {extra} extra: {commands}") from missing
