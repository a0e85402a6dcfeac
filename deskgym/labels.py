"""Read a user's labels for a judge's criteria."""

from pathlib import Path
from typing import Any

from pydantic import ValidationError

from deskgym import records
from deskgym.errors import BadInput
from deskgym.spec.base import in_words
from deskgym.spec.calibration import MAX_LABELS, Label

NEEDED = ("text", "criterion", "met")
_HEADINGS = {"label": "met"}
_ANSWERS = {"met": True, "pass": True, "not met": False, "unmet": False, "fail": False}


def read(path: Path) -> list[Label]:
    rows = records.read(path, lambda headings: set(NEEDED) <= {*map(_heading, headings)}, ", ".join(NEEDED))
    labels = [_label(where, {_heading(key): value for key, value in row.items()}) for where, row in rows]
    if not 0 < len(labels) <= MAX_LABELS:
        raise BadInput(f"{path} has {len(labels):,} labels. It needs 1 to {MAX_LABELS:,}.")
    return labels


def _heading(name: str) -> str:
    return _HEADINGS.get(name, name)


def _label(where: str, record: dict[str, Any]) -> Label:
    """Columns of the user's own, such as who labelled it, are left out."""
    given = {name: value for name, value in record.items() if name in Label.model_fields}
    for name, value in given.items():
        if isinstance(value, str):
            given[name] = value.strip() if name in ("text", "context") else value.strip().lower()
    if isinstance(given.get("met"), str):
        given["met"] = _ANSWERS.get(given["met"], given["met"])
    try:
        return Label.model_validate({n: v for n, v in given.items() if n in NEEDED or v not in ("", None)})
    except ValidationError as error:
        raise BadInput(f"{where}: {in_words(error)}") from None
