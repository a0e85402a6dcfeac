"""An event loop on a thread of its own, so that blocking callers can be on any thread, or in any loop."""

import asyncio
import threading
from collections.abc import Coroutine
from typing import Any, TypeVar

from deskgym.errors import DeskgymError

T = TypeVar("T")


class LoopThread:
    def __init__(self) -> None:
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="deskgym", daemon=True)
        self._thread.start()

    @property
    def closed(self) -> bool:
        return self._loop.is_closed()

    def run(self, work: Coroutine[Any, Any, T]) -> T:
        if self.closed:
            work.close()
            raise DeskgymError("This gym has been closed.")
        future = asyncio.run_coroutine_threadsafe(work, self._loop)
        try:
            return future.result()
        except KeyboardInterrupt:
            future.cancel()
            raise

    def close(self, last: Coroutine[Any, Any, None] | None = None) -> None:
        """Run `last`, and stop. Closing again does nothing."""
        if self.closed:
            if last:
                last.close()
            return
        try:
            if last:
                self.run(last)
        finally:
            self.run(_cancel_the_rest())
            self._loop.call_soon_threadsafe(self._loop.stop)
            self._thread.join()
            self._loop.close()


async def _cancel_the_rest() -> None:
    """Release any thread that is still waiting on this loop."""
    others = asyncio.all_tasks() - {asyncio.current_task()}
    for task in others:
        task.cancel()
    await asyncio.gather(*others, return_exceptions=True)
