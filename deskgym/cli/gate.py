"""`deskgym gate`."""

import json
import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from deskgym.cli import choices, output
from deskgym.errors import BadInput

if TYPE_CHECKING:
    from deskgym.spec.gate import Played

MAX_BYTES = 100 * 2**20
_SIDE = "CHECKPOINT, CHECKPOINT@MODE, run:ID, or a file from run --json."
_MEASURES = {
    "passes": "Passes on {}",
    "reward": "Mean reward on {}",
    "compliance": "Compliance on {}",
    "safety": "No violation",
}


def gate(
    candidate: Annotated[str, Argument(help=_SIDE)],
    baseline: Annotated[str, Option(help="The same, for what it must not fall below.")],
    partition: Annotated[
        list[choices.Partition] | None,
        Option(help="In place of held-out and regression. It can be repeated."),
    ] = None,
    alpha: Annotated[float, Option(help="The most that false alarms may come to.")] = 0.05,
    detect: Annotated[float, Option(help="The drop that there must be enough data to see.")] = 0.1,
    rubric: Annotated[bool, Option("--rubric", help="Count a calibrated judge's failures too.")] = False,
    as_json: output.AsJson = False,
) -> None:
    """May a checkpoint ship? Exits with 1 on a drop, more violations or too little data."""
    from deskgym.cli.lifetime import ask
    from deskgym.client.api import checked
    from deskgym.runs.gate import decide
    from deskgym.runs.means import signed
    from deskgym.spec.gate import Standard

    standard = checked(Standard, alpha=alpha, detect=detect, rubric=rubric)
    if any(side.lower().endswith(".json") or os.path.isfile(side) for side in (candidate, baseline)):  # noqa: PTH113
        if partition:
            raise BadInput("Files are compared whole. Choose their tasks with run --partition.")
        found = decide({"these tasks": (_read(Path(baseline)), _read(Path(candidate)))}, standard)
    else:
        chosen = [each.value for each in partition or []] or ["held-out", "regression"]
        found = ask(lambda gym: gym.gate(candidate, baseline, partitions=chosen, **dict(standard)))
    if as_json:
        output.document(found.model_dump(mode="json"))
    else:
        rows = [
            (
                _MEASURES[each.measure].format(each.name),
                each.pairs,
                *map(signed if each.measure == "reward" else output.share, (each.baseline, each.candidate)),
                "" if each.p is None else f"{each.p:.2g}",
            )
            for each in found.comparisons
        ]
        output.table(("Measure", "Instances", "Baseline", "Candidate", "p"), rows)
        if found.errored or found.unpaired:
            output.stdout.print(
                f"Left out: {found.errored:,} errored episodes, and {found.unpaired:,} whose instance "
                "and version have no verdict on the other side."
            )
        output.stdout.print(f"\n{'PASSED' if found.ok else 'REFUSED'}  {candidate}", style="bold")
        for reason in found.reasons:
            output.stdout.print(output.marked("no", reason))
    if not found.ok:
        raise typer.Exit(output.BELOW_THRESHOLD)


def _read(path: Path) -> "list[Played]":
    from pydantic import ValidationError

    from deskgym.spec.base import in_words
    from deskgym.spec.gate import Played

    try:
        if path.stat().st_size > MAX_BYTES:
            raise BadInput(f"{path} is larger than {MAX_BYTES // 2**20} MB.")
        episodes = json.loads(path.read_bytes())["episodes"]
        return [Played(**{key: each[key] for key in each.keys() & Played.model_fields}) for each in episodes]
    except OSError as error:
        raise BadInput(
            f"{path} can't be read: {error.strerror}. Give two files, or two checkpoints."
        ) from None
    except ValidationError as error:
        raise BadInput(f"An episode in {path} can't be read: {in_words(error)}") from None
    except BadInput:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise BadInput(f"{path} is not what deskgym run --json prints.") from None
