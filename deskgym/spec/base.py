"""The strict base of every document, and errors that name the nearest valid choice."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator


def unknown(kind: str, given: object, choices: Iterable[str]) -> str:
    """Say that `given` is no known `kind`, and which of `choices` comes closest."""
    by_folded = {choice.casefold(): choice for choice in sorted(choices)}
    shown = str(given)[:80]
    nearest = get_close_matches(shown.casefold(), by_folded, n=1, cutoff=0)
    hint = f" Did you mean {by_folded[nearest[0]]!r}?" if nearest else ""
    return f"Unknown {kind} {shown!r}.{hint}"


def in_words(error: ValidationError) -> str:
    """A validation error on one line, without pydantic's links and input dumps."""
    problems = []
    for problem in error.errors()[:5]:
        where = ".".join(str(step) for step in problem["loc"])
        message = problem["msg"].removeprefix("Value error, ")
        problems.append(f"{where}: {message}" if where else message)
    return "; ".join(problems)


class Document(BaseModel):
    """Immutable, and refuses keys that it does not know."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, ser_json_bytes="base64", val_json_bytes="base64"
    )

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, data: Any) -> Any:
        if isinstance(data, dict):
            for key in data:
                if key not in cls.model_fields:
                    raise ValueError(
                        unknown("field", key, cls.model_fields.keys() - ({"type"} & data.keys()))
                    )
        return data
