"""Point the `world` alias at one file. Outside a binding, every query on the world fails."""

import threading
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.db import connections
from django.db.backends.sqlite3.base import DatabaseWrapper

from apps.workplace.transactions import WORLD, detached

KEPT_OPEN = 128


class Database:
    """One connection with one lock. Threads that share a connection without it crash SQLite."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.lock = threading.RLock()
        self.connection = DatabaseWrapper(
            {
                **connections.settings[WORLD],
                "ENGINE": "django.db.backends.sqlite3",
                # Never create: a late request must not bring back a file that was cleaned up.
                "NAME": f"{path.as_uri()}?mode=rw",
                "OPTIONS": {
                    "transaction_mode": "IMMEDIATE",
                    "timeout": 60,
                    # The system's page cache holds the file already, so SQLite's own can be small.
                    "init_command": "PRAGMA synchronous=OFF; PRAGMA cache_size=-512",
                },
            },
            WORLD,
        )
        self.connection.inc_thread_sharing()

    @contextmanager
    def bound(self) -> Iterator[None]:
        with self.lock, detached():
            previous, connections[WORLD] = connections[WORLD], self.connection
            try:
                yield
            finally:
                connections[WORLD] = previous

    def close_if_idle(self) -> bool:
        if not self.lock.acquire(blocking=False):
            return False
        try:
            self.connection.close()
        finally:
            self.lock.release()
        return True


_kept: OrderedDict[Path, Database] = OrderedDict()
_kept_lock = threading.Lock()


@contextmanager
def bound(path: Path) -> Iterator[None]:
    """Bind a file through its kept connection: reading a schema full of triggers costs more than a page."""
    with _kept_lock:
        database = _kept.setdefault(path, _kept.get(path) or Database(path))
        _kept.move_to_end(path)
        for old in list(_kept)[:-KEPT_OPEN]:
            _drop(old)
    with database.bound():
        yield


@contextmanager
def opened(path: Path) -> Iterator[None]:
    """Bind a file through a connection of its own, which is closed afterwards."""
    database = Database(path)
    try:
        with database.bound():
            yield
    finally:
        database.connection.close()


def release_deleted() -> None:
    """Close the connections whose files are gone, so that their memory and disk space come back."""
    with _kept_lock:
        for path in [path for path in _kept if not path.exists()]:
            _drop(path)


def _drop(path: Path) -> None:
    if _kept[path].close_if_idle():
        del _kept[path]
