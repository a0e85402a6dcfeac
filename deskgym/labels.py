"""Read a user's labels from CSV or JSON Lines."""

import csv
import io
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from deskgym.errors import BadInput
from deskgym.spec.base import in_words
from deskgym.spec.calibration import MAX_LABELS, Label

MAX_BYTES = 20 * 2**20
NEEDED = ("text", "criterion", "met")
_HEADINGS = {"label": "met"}
_ANSWERS = {"met": True, "pass": True, "not met": False, "unmet": False, "fail": False}


def read(path: Path) -> list[Label]:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise BadInput(f"{path} is larger than {MAX_BYTES // 2**20} MB.")
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise BadInput(f"{path} can't be read: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise BadInput(f"{path} is not in UTF-8. Save it as that, or as CSV UTF-8.") from None
    if text.lstrip().startswith("[") and text.rstrip().endswith("]"):
        raise BadInput(f"{path} is one JSON array. Write it as JSON Lines: one object on each line.")
    records = _json_lines(path, text) if text.lstrip().startswith("{") else _table(path, text)
    labels = [_label(f"{path}:{line}", record) for line, record in records]
    if not 0 < len(labels) <= MAX_LABELS:
        raise BadInput(f"{path} has {len(labels):,} labels. It needs 1 to {MAX_LABELS:,}.")
    return labels


def _heading(cell: str) -> str:
    return _HEADINGS.get(cell.strip().lower(), cell.strip().lower())


def _json_lines(path: Path, text: str) -> Iterator[tuple[int, dict[str, Any]]]:
    for number, line in enumerate(text.split("\n"), start=1):
        if line.strip():
            try:
                yield number, {_heading(key): value for key, value in json.loads(line).items()}
            except (ValueError, AttributeError, RecursionError):
                raise BadInput(f"{path}:{number}: this line is not one JSON object.") from None


def _table(path: Path, text: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """The header is the first row that names the needed columns, by whichever separator."""
    for separator in ",;\t|":
        reader, header = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True), None
        try:
            for row in reader:
                if header is None:
                    header = [*map(_heading, row)] if set(NEEDED) <= {*map(_heading, row)} else None
                elif any(cell.strip() for cell in row[len(header) :]):
                    raise BadInput(f"{path}:{reader.line_num}: more cells than columns. Put texts in quotes.")
                elif any(cell.strip() for cell in row):
                    yield reader.line_num, dict(zip(header, row, strict=False))
        except csv.Error as error:
            raise BadInput(f"{path}:{reader.line_num}: {error}.") from None
        if header:
            return
    raise BadInput(f"{path} has no header row with the columns {', '.join(NEEDED)}.")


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
