"""Progress on stderr. All bars share one display, since a terminal can hold only one."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

stderr = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)

_display = Progress(
    TextColumn("{task.description}", markup=False),
    BarColumn(),
    MofNCompleteColumn(),
    TimeElapsedColumn(),
    console=stderr,
    transient=True,
    redirect_stdout=False,
    disable=not stderr.is_terminal,
)
_lock = threading.Lock()

Bar = Callable[[str, int, int], None]
"""Takes a description, how much is done, and of how much."""


@contextmanager
def bar(description: str, total: int) -> Iterator[Bar]:
    with _lock:
        task = _display.add_task(description, total=total)
        _display.start()
    try:
        yield lambda words, done, of: _display.update(task, description=words, completed=done, total=of)
    finally:
        with _lock:
            _display.remove_task(task)
            if not _display.tasks and not _display.disable:
                _display.stop()
