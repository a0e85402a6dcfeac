"""Reading a CSV file as people save it."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

from django.core.exceptions import ValidationError

from apps.workplace.objects.bulk import FORMULA_STARTS

MAX_BYTES = 2**20
MAX_ROWS = 500
MAX_COLUMNS = 60
MAX_ABOVE_HEADER = 20
ENCODINGS = {"utf-8-sig": "UTF-8", "cp1252": "Windows-1252", "utf-16": "UTF-16"}

Line = tuple[int, list[str]]


@dataclass(frozen=True)
class Limits:
    size: int = MAX_BYTES
    rows: int = MAX_ROWS
    columns: int = MAX_COLUMNS


@dataclass(frozen=True)
class Sheet:
    headings: list[str]
    rows: list[Line]
    """Each with its row number in a spreadsheet. A row may be shorter or longer than the header."""

    def column(self, place: int) -> list[tuple[int, str]]:
        return [(number, cells[place]) for number, cells in self.rows if place < len(cells) and cells[place]]


def folded(heading: str) -> str:
    return re.sub(r"[\W_]+", "", heading.casefold())


def check_size(size: int, limit: int = MAX_BYTES) -> None:
    if size > limit:
        raise ValidationError(f"This file is larger than {limit // 2**20} MB. Split it.")


def decode(content: bytes, encoding: str) -> str:
    check_size(len(content))
    try:
        return content.decode(encoding)
    except UnicodeError:
        raise ValidationError(
            f"This is not text in {ENCODINGS[encoding]}. Choose its encoding, or save it as CSV UTF-8."
        ) from None


def read(text: str, known: Collection[str], limits: Limits | None = None) -> Sheet:
    """The separator and the header row are those that give the most `known` headings, or else cells."""
    limits = limits or Limits()
    check_size(len(text), limits.size)
    if "\0" in text:
        raise ValidationError("This is not a CSV file in that encoding. Save it as CSV UTF-8.")
    text = unicodedata.normalize("NFC", text)
    best: tuple[tuple[int, int], list[Line], str] = ((0, 0), [], "")
    for separator in ",;\t|":
        lines, flaw = _lines(text, separator, 2 * limits.rows)
        widths = Counter(len(cells) for _, cells in lines)
        for place, (_, cells) in enumerate(lines[:MAX_ABOVE_HEADER]):
            # A title is narrower than the table under it, even when it reads like a heading.
            filled = sum(map(bool, cells))
            named = len({folded(cell) for cell in cells} & set(known))
            score = (named, filled if named or widths[len(cells)] > 1 else 1)
            if score > best[0] and (named or not best[1] or best[0][1] < 2):
                best = score, lines[place:], flaw
        if flaw and not best[1]:
            best = best[0], [], flaw
    _, lines, flaw = best
    if flaw:
        raise ValidationError(flaw)
    headings = lines[0][1] if lines else []
    rows = [line for line in lines[1:] if line[1] != headings]
    if not rows:
        raise ValidationError("This file has no rows under its header.")
    if len(rows) > limits.rows:
        raise ValidationError(f"This file has more than {limits.rows:,} rows. Split it.")
    if len(headings) > limits.columns:
        raise ValidationError(f"This file has more than {limits.columns:,} columns. Remove some.")
    return Sheet(headings, rows)


def _lines(text: str, separator: str, most: int) -> tuple[list[Line], str]:
    """The rows that are not empty, and why the reading stopped early."""
    padding = re.compile(rf'(?<=")[ ]+(?={re.escape(separator)}|\r?$)', re.MULTILINE)
    source = io.StringIO(padding.sub("", text), newline=None)
    lines, number = list[Line](), 0
    try:
        for number, row in enumerate(
            csv.reader(source, delimiter=separator, skipinitialspace=True, strict=True), 1
        ):
            if any(cells := [_unguarded(cell.strip()) for cell in row]):
                lines.append((number, cells))
            if len(lines) > most:
                break
    except csv.Error as error:
        return lines, f"Row {number + 1} can't be read ({error}). Check its quotation marks."
    return lines, ""


def _unguarded(cell: str) -> str:
    """An export puts an apostrophe before what a spreadsheet would run, such as +1 555 0100."""
    return cell[1:] if cell.startswith("'") and cell[1:].startswith(FORMULA_STARTS) else cell
