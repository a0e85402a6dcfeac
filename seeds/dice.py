"""The one source of chance in seeding. It is per context, so that threads can't disturb each other."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import datetime, time, timedelta
from random import Random
from typing import TypeVar
from zoneinfo import ZoneInfo

from apps.workplace import clock

_T = TypeVar("_T")
_dice: ContextVar[Random] = ContextVar("dice")


@contextmanager
def seeded(label: str) -> Iterator[None]:
    token = _dice.set(Random(label))
    try:
        yield
    finally:
        _dice.reset(token)


def dice() -> Random:
    return _dice.get()


def pick(options: Sequence[_T]) -> _T:
    return dice().choice(options)


def weighted(weights: Mapping[_T, float]) -> _T:
    return dice().choices(list(weights), list(weights.values()))[0]


def chance(probability: float) -> bool:
    return dice().random() < probability


def digits(pattern: str) -> str:
    """The pattern with a digit for each `#`."""
    return "".join(str(dice().randrange(10)) if mark == "#" else mark for mark in pattern)


def office_moment(zone: str, *, newest: int, oldest: int) -> datetime:
    """A time in office hours on a weekday, between `newest` and about `oldest` days ago."""
    local = clock.now().astimezone(ZoneInfo(zone))
    day = local.date() - timedelta(days=dice().randint(max(newest, 1), oldest))
    while day.weekday() > 4:
        day -= timedelta(days=1)
    moment = time(dice().randint(8, 17), dice().randrange(60), dice().randrange(60))
    return datetime.combine(day, moment, local.tzinfo)
