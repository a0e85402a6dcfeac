"""Reading a name from a fixed set, with an error that says which was probably meant."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import TypeVar

from django.core.exceptions import ValidationError

MAX_LISTED = 12

_Value = TypeVar("_Value")


def no_such(what: str, given: object, names: Iterable[str]) -> str:
    known, typed = list(dict.fromkeys(names)), str(given)[:60]
    text = f"There is no {what} “{typed}”."
    for closest in get_close_matches(typed.lower(), known, n=1, cutoff=0):
        text += f" Did you mean “{closest}”?"
    return f"{text} Choose from: {', '.join(known)}." if 1 < len(known) <= MAX_LISTED else text


def choose(what: str, given: str, options: Mapping[str, _Value]) -> _Value:
    """Case doesn't matter."""
    folded = {name.casefold(): value for name, value in options.items()}
    if given.strip().casefold() not in folded:
        raise ValidationError(no_such(what, given, options))
    return folded[given.strip().casefold()]
