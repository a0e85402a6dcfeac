"""What commands print, and the codes that they exit with."""

import json
import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Annotated

import typer
from rich.console import Console
from rich.table import Table
from rich.text import Text

if TYPE_CHECKING:
    from deskgym.spec.base import Document
    from deskgym.spec.verdict import Verdict

BELOW_THRESHOLD, BAD_INPUT, ERRORED, INTERRUPTED = 1, 2, 3, 130

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON document on stdout.")]
Seed = Annotated[int, typer.Option(min=0, max=2**31 - 1, help="Which instance of the task.")]

stdout = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)

_COLOURS = {
    **dict.fromkeys(("passed", "ok"), "green"),
    **dict.fromkeys(("failed", "no", "stray", "alarm"), "red"),
    **dict.fromkeys(("errored", "error", "tried", "note"), "yellow"),
}
# An agent's text reaches verdicts, and must not be able to drive the terminal.
_CONTROL_CODES = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def document(value: object) -> None:
    print(json.dumps(value, indent=2))


def either(as_json: bool, value: object, sentence: str) -> None:
    document(value) if as_json else stdout.print(_CONTROL_CODES.sub("?", sentence))


def listing(
    as_json: bool,
    items: "Sequence[Document]",
    headings: Sequence[str],
    rows: Sequence[Sequence[object]],
    if_empty: str = "",
) -> None:
    if as_json or not items:
        either(as_json, [item.model_dump(mode="json") for item in items], if_empty)
    else:
        table(headings, rows)


def share(rate: float | None) -> str:
    return "" if rate is None else f"{rate:.0%}"


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    grid = Table(*headings, box=None, pad_edge=False)
    cells = [[_CONTROL_CODES.sub("?", str(cell)) for cell in row] for row in rows]
    # The first column is there to be copied, so it is never cut short.
    grid.columns[0].min_width = max((len(row[0]) for row in cells), default=0)
    for row in cells:
        grid.add_row(*row)
    (stdout if stdout.is_terminal else Console(markup=False, emoji=False, width=200)).print(grid)


def marked(mark: str, text: str) -> Text:
    return Text.assemble("  ", (f"{mark:<5}", _COLOURS.get(mark, "")), " ", _CONTROL_CODES.sub("?", text))


def verdict_text(verdict: "Verdict", lines: Iterable[tuple[str, str]], label: str | None = None) -> Text:
    from deskgym.runs.means import earnings

    status = (verdict.status.upper(), f"bold {_COLOURS[verdict.status]}")
    heading = Text.assemble(status, f"  {verdict.task}  seed {verdict.seed}", f"  ({label})" if label else "")
    if verdict.continuous and verdict.reward is not None:
        heading.append(f"  {earnings(verdict.reward, verdict.components)}")
    return Text("\n").join([heading, *(marked(mark, text) for mark, text in lines)])
