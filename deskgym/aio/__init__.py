"""The SDK for asyncio. `deskgym` itself is the same without `await`."""

from deskgym.aio.episode import Episode, Step
from deskgym.aio.gym import Gym, connect, launch

__all__ = ["Episode", "Gym", "Step", "connect", "launch"]
