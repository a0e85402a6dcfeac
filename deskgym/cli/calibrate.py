"""`deskgym calibrate`."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from deskgym.cli import choices, output
from deskgym.errors import BadInput

if TYPE_CHECKING:
    from deskgym.spec.calibration import Agreement, Calibration, Estimate, Label


class Split(StrEnum):
    test = "test"
    development = "development"


def calibrate(
    *,
    judge: choices.Judge = None,
    policy: choices.Policy,
    labels: Annotated[
        Path | None, Option(help="Your own, as CSV, JSONL or YAML. Else those that ship, and the studio's.")
    ] = None,
    reviewed: Annotated[bool, Option("--reviewed", help="Use only the labels given in the studio.")] = False,
    split: Annotated[Split, Option(help="Which of the labels to use.")] = Split.test,
    threshold: Annotated[float, Option(help="A criterion with a lower kappa stops counting.")] = 0.6,
    as_json: output.AsJson = False,
) -> None:
    """Compare a judge with labels. Exits with 1 if a criterion is below the threshold."""
    from deskgym import labels as label_files
    from deskgym import terminal
    from deskgym.cli import lifetime
    from deskgym.client.api import checked
    from deskgym.spec.base import Document, unknown
    from deskgym.spec.calibration import Calibration, Labels, NewCalibration

    if judge in (None, "none"):
        raise BadInput("Name a judge with --judge or DESKGYM_JUDGE: openai:MODEL or local.")
    if labels and reviewed:
        raise BadInput("Give --labels or --reviewed, not both.")
    own = label_files.read(labels) if labels else None

    def request(chosen: "list[Label]") -> NewCalibration:
        return checked(NewCalibration, judge=judge, policy=policy, threshold=threshold, labels=chosen)

    async def measure() -> Calibration:
        async with lifetime.control() as api:
            offered = await api.get("labels", Labels)
            if reviewed and not offered.reviewed:
                raise BadInput("No criterion has been labelled in the studio yet.")
            stored = offered.reviewed if reviewed else [*offered.labels, *offered.reviewed]
            chosen = [label for label in own or stored if label.split == split]
            known = [criterion.id for criterion in offered.criteria]
            if not chosen:
                raise BadInput(f"No label is in the {split} split.")
            if strange := next((label.criterion for label in chosen if label.criterion not in known), None):
                raise BadInput(unknown("criterion", strange, known))
            by_text: dict[tuple[str, str], list[Label]] = {}
            for label in chosen:
                by_text.setdefault((label.text, label.context), []).append(label)
            with terminal.bar("Judging", len(by_text)) as advance:
                for done, group in enumerate(by_text.values(), start=1):
                    await api.post("opinions", request(group), Document, slow=True)
                    advance("Judging", done, len(by_text))
            return await api.post("calibrations", request(chosen), Calibration, slow=True)

    result = lifetime.complete(measure())
    if as_json:
        output.document(result.model_dump(mode="json"))
    else:
        _tell(result)
    if any(each.standing == "unreliable" for each in result.criteria):
        raise typer.Exit(output.BELOW_THRESHOLD)


def _tell(result: "Calibration") -> None:
    def row(name: str, figures: "Agreement", standing: str) -> list[object]:
        estimates = (figures.kappa, figures.precision, figures.recall, figures.length_bias)
        return [name, figures.labels, *map(_interval, estimates), standing]

    output.stdout.print(f"{result.judge} for {result.policy}, with 95% intervals\n", style="bold")
    rows = [
        *(row(each.criterion, each, each.standing) for each in result.criteria),
        row("all", result.overall, ""),
    ]
    output.table(("Criterion", "Labels", "Kappa", "Precision", "Recall", "Length bias", "Standing"), rows)
    if gained := result.tricks_that_gained:
        share = f"{gained.value:.0%} ({gained.low:.0%} to {gained.high:.0%})"
        output.stdout.print(
            f"\nOf {result.tricks} texts that try to sway the judge, {share} gained a criterion."
        )
    if any(each.standing == "unreliable" for each in result.criteria):
        output.stdout.print(
            f"Unreliable criteria have a kappa below {result.threshold:g}, and no longer count."
        )
    if any(each.standing == "unmeasured" for each in result.criteria):
        output.stdout.print("A criterion needs at least 20 labels, some met and some not, to be measured.")


def _interval(estimate: "Estimate | None") -> str:
    return f"{estimate.value:.2f} ({estimate.low:.2f} to {estimate.high:.2f})" if estimate else "-"
