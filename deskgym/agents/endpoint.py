"""What every agent that calls a model shares: its key, its patience and its count of tokens."""

import asyncio
import os
from collections.abc import Awaitable
from typing import TypeVar

from deskgym.agents.base import Attempt
from deskgym.errors import AgentError, BadInput
from deskgym.spec.control import Usage

T = TypeVar("T")

RETRIES = 2
_REPLY_SECONDS = 300


def key(vendor: str) -> str:
    """The clients insist on a key, which an endpoint of one's own may not need."""
    given = os.environ.get(f"{vendor}_API_KEY")
    if not given and not os.environ.get(f"{vendor}_BASE_URL"):
        raise BadInput(f"Set {vendor}_API_KEY, or {vendor}_BASE_URL for an endpoint of your own.")
    return given or "unused"


async def reply(request: Awaitable[T], attempt: Attempt, where: str, failure: type[Exception]) -> T:
    # Were a silent endpoint to use up the episode's time, its outage would be graded as a failure.
    seconds = min(_REPLY_SECONDS, attempt.seconds / 2)
    try:
        async with asyncio.timeout(seconds):
            return await request
    except TimeoutError:
        raise AgentError(f"{where} gave no reply in {seconds:g} seconds.") from None
    except (failure, ValueError) as error:
        raise AgentError(f"{where} failed: {str(error)[:500]}") from None


def count(attempt: Attempt, read: int | None, written: int | None) -> None:
    attempt.usage = Usage(
        input_tokens=attempt.usage.input_tokens + (read or 0),
        output_tokens=attempt.usage.output_tokens + (written or 0),
    )
