"""`deskgym bench`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Option

from deskgym import terminal
from deskgym.cli import output


def bench(
    names: Annotated[
        list[str] | None, typer.Argument(help="Which benchmarks. The default is all but stale.")
    ] = None,
    browsergym: Annotated[
        Path | None,
        Option(envvar="DESKGYM_BROWSERGYM", help="The Python of an environment that has BrowserGym."),
    ] = None,
    tasks: Annotated[int, Option(min=1, help="How many tasks are in the mix.")] = 6,
    episodes: Annotated[int, Option(min=1, help="How many episodes are live, for memory.")] = 64,
    steps: Annotated[int, Option(min=1, help="How many steps are checked, for stale.")] = 1000,
    growth: Annotated[int, Option(min=1, max=10, help="How many times larger the large company is.")] = 10,
    as_json: output.AsJson = False,
) -> None:
    """Measure deskgym against a baseline, on this machine."""
    from deskgym.bench.suite import Size, run

    measured = run(names or [], Size(tasks, episodes, steps, growth), browsergym, terminal.stderr.print)
    if as_json:
        output.document(measured)
    else:
        _print(measured)
    if "stale" in measured and measured["stale"]["ours"]:
        raise typer.Exit(output.BELOW_THRESHOLD)


def _print(measured: dict[str, dict[str, Any]]) -> None:
    rows = [
        (name, _side(row, "ours"), _side(row, "baseline"), f"{row['ratio']:,.1f}")
        for name, row in measured.items()
    ]
    output.table(("Benchmark", "Ours (quartiles)", "Baseline (quartiles)", "Ratio"), rows)
    if details := [line for name, row in measured.items() for line in _details(name, row["details"])]:
        output.stdout.print()
        output.table(("Detail", "Value"), details)


def _side(row: dict[str, Any], side: str) -> str:
    spread = row.get("spread", {}).get(side)
    quartiles = f" ({spread['p25']:,.1f} to {spread['p75']:,.1f})" if spread else ""
    return f"{row[side]:,.1f} {row['unit']}{quartiles}"


def _details(name: str, value: object) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for key, each in value.items():
            yield from _details(f"{name}.{key}", each)
    elif isinstance(value, list):
        yield name, ", ".join(map(str, value))
    else:
        yield name, f"{value:,.3f}" if isinstance(value, float) else str(value)
