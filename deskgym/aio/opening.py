"""Lets `await gym.episode(...)` and `async with gym.episode(...)` both work."""

from collections.abc import Coroutine, Generator
from contextlib import AbstractAsyncContextManager
from typing import Any, Generic, TypeVar

T = TypeVar("T", bound=AbstractAsyncContextManager[Any, None])


class Opening(Coroutine[Any, Any, T], Generic[T]):
    """A coroutine, so that it can be given to `create_task` and `gather` too."""

    def __init__(self, work: Coroutine[Any, Any, T]) -> None:
        self._work = work

    def __await__(self) -> Generator[Any, None, T]:
        return self._work.__await__()

    def send(self, value: Any) -> Any:
        return self._work.send(value)

    def throw(self, *error: Any) -> Any:
        return self._work.throw(*error)

    def close(self) -> None:
        self._work.close()

    async def __aenter__(self) -> T:
        self._opened = await self._work
        return self._opened

    async def __aexit__(self, *failure: Any) -> None:
        await self._opened.__aexit__(*failure)
