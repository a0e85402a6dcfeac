"""A word for a lineage or checkpoint that a command takes as new, since it may be mistyped."""

from collections.abc import Awaitable, Callable
from typing import TypeVar

from deskgym import aio, terminal
from deskgym.cli import lifetime
from deskgym.errors import BadInput

T = TypeVar("T")


def ask(
    question: Callable[[aio.Gym], Awaitable[T]], *, lineage: str | None = None, checkpoint: str = ""
) -> T:
    """As `lifetime.ask`, and then it says which of these names has no score."""

    async def noting(gym: aio.Gym) -> T:
        answer = await question(gym)
        if lineage and lineage != "default":
            await _note_if_unknown(gym.ledger(lineage=lineage))
        if checkpoint:
            await _note_if_unknown(gym.ledger(checkpoint=checkpoint))
        return answer

    return lifetime.ask(noting)


async def _note_if_unknown(reading: Awaitable[object]) -> None:
    try:
        await reading
    except BadInput as unknown:
        terminal.stderr.print(f"{unknown} It has no score, so it is taken as a new one.")
