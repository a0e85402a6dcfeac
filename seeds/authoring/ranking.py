"""Answers that must have no tie."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

_T = TypeVar("_T")


def unbeaten(candidates: Iterable[_T], key: Callable[[_T], Any]) -> _T:
    """The one with the greatest key. A tie is refused, since the task would have two right answers."""
    best, *others = sorted(candidates, key=key, reverse=True)
    if others and key(others[0]) == key(best):
        raise ValueError(f"{best} and {others[0]} tie at {key(best)}.")
    return best
