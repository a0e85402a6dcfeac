"""`deskgym surrogate`."""

import textwrap
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from deskgym.cli import choices, output
from deskgym.errors import BadInput

if TYPE_CHECKING:
    from deskgym.spec.calibration import Estimate
    from deskgym.spec.surrogates import Standing, Surrogate

app = typer.Typer(no_args_is_help=True, help="A cheap model that scores writing, for as long as it agrees.")

Name = Annotated[str, Argument(help="Episodes use it by --judge surrogate:NAME.")]
Column = Annotated[
    str | None, Option(help="The outcome's column.", show_default="outcome, replied, approved or label")
]


@app.command()
def fit(
    name: Name,
    labels: Annotated[
        Path | None, Option(help="Texts and their real outcomes, as CSV, JSONL or YAML.")
    ] = None,
    column: Column = None,
    judge: Annotated[
        str | None,
        Option(help="The real one, and without --labels its teacher.", show_default="DESKGYM_JUDGE"),
    ] = None,
    share: Annotated[float | None, Option(help="Of the texts, that are checked.", show_default="0.1")] = None,
    threshold: Annotated[float | None, Option(help="The least agreement.", show_default="0.7")] = None,
    as_json: output.AsJson = False,
) -> None:
    """Fit one to real outcomes or a judge's stored verdicts. Exits with 1 if it may score nothing."""
    from deskgym.cli.lifetime import ask

    options = {"share": share, "threshold": threshold}
    found = ask(lambda gym: gym.fit_surrogate(name, labels, column=column, judge=judge, **options))
    output.document(found.model_dump(mode="json")) if as_json else _tell(found)
    if not any(each.scoring for each in found.criteria):
        raise typer.Exit(output.BELOW_THRESHOLD)


@app.command()
def status(name: Annotated[str | None, Argument()] = None, as_json: output.AsJson = False) -> None:
    """Where each scores, how well it agrees, and when it stepped aside."""
    from deskgym.cli.lifetime import ask
    from deskgym.spec.base import unknown

    every = ask(lambda gym: gym.surrogates())
    found = [each for each in every if name in (None, each.name)]
    if name is not None and not found:
        raise BadInput(unknown("surrogate", name, [each.name for each in every]))
    if as_json or not found:
        output.listing(as_json, found, (), (), "No surrogate yet. deskgym surrogate fit NAME makes one.")
        return
    for each in found:
        _tell(each)
        output.stdout.print()


@app.command()
def waiting(
    name: Name,
    out: Annotated[Path | None, Option(help="Write them as CSV, with a column to fill in.")] = None,
    as_json: output.AsJson = False,
) -> None:
    """The writing that was drawn for a check, and has no real outcome yet."""
    from deskgym.cli.lifetime import ask
    from deskgym.outcomes import write_form

    if out:
        choices.require_writable(out)
    found = ask(lambda gym: gym.awaited_outcomes(name))
    if out:
        write_form(out, found)
    if out and not as_json:
        output.stdout.print(
            f"Wrote {len(found):,} to {out}. Fill in yes or no, then: deskgym surrogate outcomes {name} {out}"
        )
        return
    rows = [(each.episode, textwrap.shorten(each.text, 100, placeholder="…")) for each in found]
    output.listing(as_json, found, ("Episode", "Text"), rows, "No check is waiting.")


@app.command()
def outcomes(
    name: Name,
    file: Annotated[Path, Argument(help="With the columns episode and outcome.")],
    column: Column = None,
    as_json: output.AsJson = False,
) -> None:
    """Hand in real outcomes. Exits with 1 if the surrogate then stands aside."""
    from deskgym.cli.lifetime import ask

    receipt = ask(lambda gym: gym.add_outcomes(name, file, column=column))
    if as_json:
        output.document(receipt.model_dump(mode="json"))
    else:
        said = f"Took {receipt.taken:,} outcomes."
        if receipt.skipped:
            first = receipt.skipped[0]
            said += f" Skipped {len(receipt.skipped):,} that were not drawn for a check, such as {first}."
        output.either(False, None, f"{said}\n")
        _tell(receipt.surrogate)
    if not any(each.scoring for each in receipt.surrogate.criteria):
        raise typer.Exit(output.BELOW_THRESHOLD)


def _tell(found: "Surrogate") -> None:
    source = found.judge if found.source == "judge" else "real outcomes"
    heading = (
        f"surrogate:{found.name}, for {source}: {found.share:.0%} checked, threshold {found.threshold:.0%}"
    )
    output.stdout.print(heading, style="bold")
    headings = ("Criterion", "Standing", "Labels", "Measured on", "Good texts passed", "Poor texts caught")
    output.table(headings, [row for each in found.criteria for row in _rows(each)])
    lines = [("no", f"{each.criterion}: {each.reason}") for each in found.criteria if not each.scoring]
    lines += [("alarm", f"{each.at:%Y-%m-%d %H:%M} UTC: {each.text}") for each in found.drifts[:3]]
    if found.waiting:
        lines.append(("note", f"{found.waiting:,} checks wait for their real outcome."))
    if found.judge == "none":
        lines.append(("note", "It has no judge, so rubrics are skipped wherever it does not score."))
    for mark, text in lines:
        output.stdout.print(output.marked(mark, text))


def _rows(standing: "Standing") -> list[tuple[object, ...]]:
    state = f"scoring, fit {standing.fit}" if standing.scoring else "aside"
    figures = [
        (f"{rates.texts:,} {name}", _interval(rates.met), _interval(rates.unmet))
        for name, rates in (("held back", standing.held_back), ("checked", standing.checked))
        if rates
    ]
    first, *rest = figures or [("-", "-", "-")]
    return [(standing.criterion, state, f"{standing.labels:,}", *first), *(("", "", "", *e) for e in rest)]


def _interval(rate: "Estimate | None") -> str:
    return f"{rate.value:.0%} ({rate.low:.0%} to {rate.high:.0%})" if rate else "-"
