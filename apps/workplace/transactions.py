"""Writing to the world: who acts, at what simulated time, and with which ids.

The journal's triggers read all three from the one-row `State` table, which only this module sets.
"""

import errno
import hashlib
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import TYPE_CHECKING, Literal, ParamSpec, TypeVar

from django.apps import apps
from django.db import transaction

if TYPE_CHECKING:
    from apps.workplace.models import State

WORLD = "world"
Actor = Literal["setup", "agent", "world"]

_P = ParamSpec("_P")
_R = TypeVar("_R")
_open: ContextVar["State | None"] = ContextVar("open_write", default=None)
_called: ContextVar[set[str] | None] = ContextVar("services_called", default=None)

SERVICES: set[str] = set()


def state() -> "State":
    """The state row: that of the open write, or else a fresh reading."""
    current: State = _open.get() or apps.get_model("workplace.State").objects.get()
    return current


@contextmanager
def writing(actor: Actor | None = None) -> Iterator[None]:
    """A transaction on the world, or a savepoint inside one.

    An outermost write with no actor is the agent's, so that a forgotten label can't hide a change.
    """
    if _open.get() is not None:
        with _setting(actor=actor or state().actor), transaction.atomic(using=WORLD):
            yield
        return
    with transaction.atomic(using=WORLD):
        current = state()
        current.actor, current.batch = actor or "agent", current.batch + 1
        current.save(update_fields=["actor", "batch"])
        token = _open.set(current)
        try:
            yield
        finally:
            _open.reset(token)
        current.actor = "agent"
        current.save(update_fields=["actor", "draws"])


@contextmanager
def derived() -> Iterator[None]:
    """Mark writes that the workplace makes as a fixed consequence of another, such as delivering a mail.

    They are not judged, so the write that causes them must be. Anything that a user can configure,
    such as a mail rule, is not derived.
    """
    with writing(), _setting(derived=True), transaction.atomic(using=WORLD):
        yield


@contextmanager
def deliberate() -> Iterator[None]:
    """Inside `derived`, mark writes that must be judged after all, such as those of a mail rule."""
    with writing(), _setting(derived=False), transaction.atomic(using=WORLD):
        yield


@contextmanager
def detached() -> Iterator[None]:
    """Set the open write aside, while another database is bound."""
    token = _open.set(None)
    try:
        yield
    finally:
        _open.reset(token)


def service(function: Callable[_P, _R]) -> Callable[_P, _R]:
    """Make a function atomic on the world. A bare `transaction.atomic` covers the registry instead."""
    name = f"{function.__module__.removeprefix('apps.')}.{function.__name__}"
    SERVICES.add(name)

    @wraps(function)
    def atomically(*args: _P.args, **kwargs: _P.kwargs) -> _R:
        if (called := _called.get()) is not None:
            called.add(name)
        with writing():
            return function(*args, **kwargs)

    return atomically


@contextmanager
def services_called() -> Iterator[set[str]]:
    token = _called.set(called := set[str]())
    try:
        yield called
    finally:
        _called.reset(token)


def draw_id(label: str) -> int:
    """The next id of the acting party's stream for a model: random-looking, and safe in JavaScript."""
    current = _open.get()
    if current is None:
        with writing():
            return draw_id(label)
    stream = f"{current.actor}:{label}"
    count = current.draws[stream] = current.draws.get(stream, 0) + 1
    digest = hashlib.blake2b(f"{current.salt}:{stream}:{count}".encode(), digest_size=8).digest()
    return 10**15 + int.from_bytes(digest) % (2**53 - 10**15)


@contextmanager
def _setting(**values: object) -> Iterator[None]:
    current = state()
    before = {name: getattr(current, name) for name in values}
    if before == values:
        yield
        return
    _store(current, values)
    try:
        yield
    finally:
        _store(current, before)


def _store(current: "State", values: dict[str, object]) -> None:
    for name, value in values.items():
        setattr(current, name, value)
    current.save(update_fields=list(values))


def is_disk_fault(error: BaseException | None) -> bool:
    """Whether it came of a full or failing disk. A rollback that follows may have raised another error."""
    while error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR) or getattr(error, "errno", 0) == errno.ENOSPC:
            return True
        error = error.__cause__ or error.__context__
    return False
