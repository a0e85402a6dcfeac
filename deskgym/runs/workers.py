"""Copies of one coroutine, side by side."""

import asyncio
from collections.abc import Callable, Coroutine


async def side_by_side(work: Callable[[], Coroutine[None, None, None]], copies: int) -> None:
    """The first failure cancels the other copies, and is raised as itself."""
    try:
        async with asyncio.TaskGroup() as workers:
            for _ in range(copies):
                workers.create_task(work())
    except ExceptionGroup as failures:  # Not `except*`: Python 3.11.2 wraps what that raises in a new group.
        raise failures.exceptions[0] from None
