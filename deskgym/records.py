"""Read the rows of a user's file: a table, JSON Lines, or a list in JSON or YAML."""

import csv
import io
import json
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from typing import Any

from deskgym.errors import BadInput
from deskgym.spec import plain_yaml

MAX_BYTES = 20 * 2**20

Row = tuple[str, dict[str, Any]]
"""Where it is, and its cells by heading, in lower case."""


def read(path: Path, is_header: Callable[[Collection[str]], bool], columns: str) -> Iterator[Row]:
    """`columns` says in words what `is_header` looks for."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise BadInput(f"{path} is larger than {MAX_BYTES // 2**20} MB.")
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise BadInput(f"{path} can't be read: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise BadInput(f"{path} is not in UTF-8. Save it as that, or as CSV UTF-8.") from None
    if path.suffix.lower() in (".yaml", ".yml"):
        return _yaml(path, text)
    if text.lstrip().startswith("[") and text.rstrip().endswith("]"):
        return _json(path, text)
    if text.lstrip().startswith("{") or path.suffix.lower() == ".jsonl":
        return _json_lines(path, text)
    return _table(path, text, is_header, columns)


def _row(where: str, record: object) -> Row:
    if not isinstance(record, dict):
        raise BadInput(f"{where}: this is not a row of named values.")
    return where, {key.strip().lower(): value for key, value in record.items()}


def _yaml(path: Path, text: str) -> Iterator[Row]:
    try:
        items, lines = plain_yaml.load(text.encode())
    except plain_yaml.BadYaml as error:
        raise BadInput(f"{path}:{error.line}: {error}") from None
    if not isinstance(items, list):
        raise BadInput(f"{path} must be a list, with a dash before each row.")
    return (_row(f"{path}:{lines[n,]}", item) for n, item in enumerate(items) if item is not None)


def _json(path: Path, text: str) -> Iterator[Row]:
    try:
        items = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise BadInput(f"{path} is not JSON: {error}.") from None
    return (_row(f"{path}, item {number}", item) for number, item in enumerate(items, start=1))


def _json_lines(path: Path, text: str) -> Iterator[Row]:
    for number, line in enumerate(text.split("\n"), start=1):
        if line.strip():
            try:
                yield _row(f"{path}:{number}", json.loads(line))
            except (BadInput, ValueError, RecursionError):
                raise BadInput(f"{path}:{number}: this line is not one JSON object.") from None


def _table(
    path: Path, text: str, is_header: Callable[[Collection[str]], bool], columns: str
) -> Iterator[Row]:
    """The header is the first row that names the needed columns, by whichever separator."""
    for separator in ",;\t|":
        reader, header = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True), None
        try:
            for row in reader:
                if header is None:
                    headings = [cell.strip().lower() for cell in row]
                    header = headings if is_header(headings) else None
                elif any(cell.strip() for cell in row[len(header) :]):
                    raise BadInput(f"{path}:{reader.line_num}: more cells than columns. Put texts in quotes.")
                elif 0 < len(row) < len(header) and row[-1].endswith("\n"):
                    raise BadInput(f"{path}: a quote is never closed, at {row[-1][:40]!r}.")
                elif any(cell.strip() for cell in row):
                    yield f"{path}:{reader.line_num}", dict(zip(header, row, strict=False))
        except csv.Error as error:
            raise BadInput(f"{path}:{reader.line_num}: {error}.") from None
        if header:
            return
    raise BadInput(f"{path} has no header row with the columns {columns}.")
