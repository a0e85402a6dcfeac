"""`deskgym bench`."""

from typing import Annotated

import typer

from deskgym.cli import output
from deskgym.errors import BadInput


def bench(
    names: Annotated[list[str] | None, typer.Argument(help="Which benchmarks. The default is all.")] = None,
    as_json: output.AsJson = False,
) -> None:
    """Measure deskgym against a baseline, on this machine."""
    from deskgym.bench import run

    try:
        measured = run(names or [])
    except ValueError as error:
        raise BadInput(str(error)) from None
    if as_json:
        output.document(measured)
        return
    rows = [
        (name, *(f"{row[side]:,.1f} {row['unit']}" for side in ("ours", "baseline")), f"{row['ratio']:,.1f}×")
        for name, row in measured.items()
    ]
    output.table(("Benchmark", "Ours", "Baseline", "Ratio"), rows)
