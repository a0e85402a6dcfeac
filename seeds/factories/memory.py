"""What factories look up again and again. While a company is built, they look it up once."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, TypeVar, TypeVarTuple

from apps.workplace.models import Organization, Record, Staff

_T = TypeVar("_T")
_Args = TypeVarTuple("_Args")
_kept: ContextVar[dict[Any, Any] | None] = ContextVar("remembered", default=None)


@contextmanager
def remembering() -> Iterator[None]:
    """For one stage, which must not change what it has looked up."""
    token = _kept.set({})
    try:
        yield
    finally:
        _kept.reset(token)


def remembered(look_up: Callable[[*_Args], _T]) -> Callable[[*_Args], _T]:
    @wraps(look_up)
    def recall(*args: *_Args) -> _T:
        kept = _kept.get()
        if kept is None:
            return look_up(*args)
        if (look_up, args) not in kept:
            kept[look_up, args] = look_up(*args)
        found: _T = kept[look_up, args]
        return found

    return recall


def claim(model: type[Record], field: str, value: str, *, first_word: bool = False) -> bool:
    """Whether no record has this value yet. In a stage, records that are still unsaved count too."""
    if _kept.get() is None:
        test = {f"{field}__gte": f"{value} ", f"{field}__lt": f"{value}!"} if first_word else {field: value}
        return not model.with_binned.filter(**test).exists()
    taken = _taken(model, field, first_word)
    free = value not in taken
    taken.add(value)
    return free


@remembered
def _taken(model: type[Record], field: str, first_word: bool) -> set[str]:
    values = model.with_binned.values_list(field, flat=True)
    return {value.partition(" ")[0] if first_word else value for value in values}


@remembered
def organization() -> Organization:
    return Organization.objects.get()


@remembered
def staff_in(role: str) -> list[Staff]:
    return list(Staff.objects.filter(role=role))
