"""Read real outcomes from a user's file, and write the file in which they fill in late ones."""

import csv
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from deskgym import records
from deskgym.errors import BadInput
from deskgym.spec.calibration import MAX_LABELS
from deskgym.spec.surrogates import Awaited, Outcome

_TEXT, _EPISODE = ("text", "body", "message"), ("episode",)
_OUTCOME = ("outcome", "replied", "approved", "label")
_ANSWERS = {
    **dict.fromkeys(("yes", "y", "true", "t", "1", "1.0", "replied", "approved", "good", "pass"), True),
    **dict.fromkeys(("no", "n", "false", "f", "0", "0.0", "bad", "fail"), False),
    **dict.fromkeys(("no reply", "not replied", "not approved", "rejected", "denied", "declined"), False),
}
_NOT_YET = ("", "null", "n/a", "na", "nan", "-", "?", "pending", "unknown")
_LONGEST = 50_000


def labels(path: Path, column: str | None = None) -> list[Outcome]:
    return [Outcome(text=text, outcome=met) for _, text, met in _known(path, _TEXT, column)]


def by_episode(path: Path, column: str | None = None) -> dict[str, bool]:
    found: dict[str, bool] = {}
    for where, episode, met in _known(path, _EPISODE, column):
        if found.setdefault(episode.lower(), met) != met:
            raise BadInput(f"{where}: an earlier row gives {episode[:40]} the other outcome.")
    return found


def write_form(path: Path, awaited: Sequence[Awaited]) -> None:
    try:
        with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
            # An agent wrote these, and a spreadsheet would run one that begins like a formula.
            rows = [(e.episode, "", "'" * (e.text.lstrip()[:1] in "=+-@") + e.text) for e in awaited]
            csv.writer(file).writerows([("episode", "outcome", "text"), *rows])
    except OSError as error:
        raise BadInput(f"{path} can't be written: {error.strerror}.") from None


def _known(path: Path, keys: Sequence[str], column: str | None) -> list[tuple[str, str, bool]]:
    found = list(_rows(path, keys, (column.strip().lower(),) if column else _OUTCOME))
    if not 0 < len(found) <= MAX_LABELS:
        raise BadInput(f"{path} has {len(found):,} rows with an outcome. It needs 1 to {MAX_LABELS:,}.")
    return found


def _rows(path: Path, keys: Sequence[str], columns: Sequence[str]) -> Iterator[tuple[str, str, bool]]:
    """A row whose outcome is not known yet is left out. It is not a no."""

    def is_header(headings: Collection[str]) -> bool:
        return all(any(name in headings for name in names) for names in (keys, columns))

    hint = " (--column names another)" if len(columns) > 1 else ""
    wanted, seen = f"{keys[0]} and {' or '.join(columns)}{hint}", set[str]()
    for where, row in records.read(path, is_header, wanted):
        seen |= {name for name in columns if name in row}
        if len(seen) > 1:
            raise BadInput(f"{where}: {' and '.join(sorted(seen))} could each be the outcome. Say --column.")
        cell = next((row[name] for name in seen if name in row), None)
        answer = " ".join(str("" if cell is None else cell).lower().split())
        if answer in _NOT_YET:
            continue
        if answer not in _ANSWERS:
            raise BadInput(f"{where}: the outcome {answer[:40]!r} is not yes or no.")
        key = next((row[name] for name in keys if name in row), None)
        if not isinstance(key, str) or not 0 < len(key.strip()) <= _LONGEST:
            raise BadInput(f"{where}: its {keys[0]} must be text, of 1 to {_LONGEST:,} characters.")
        # JSON can spell half a character, which can't be sent on.
        yield where, key.strip().encode(errors="replace").decode(), _ANSWERS[answer]
    if not seen:
        raise BadInput(f"{path} has no row with {wanted}.")
