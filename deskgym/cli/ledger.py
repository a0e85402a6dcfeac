"""`deskgym ledger`."""

from enum import StrEnum
from itertools import groupby
from operator import attrgetter
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option
from typer.core import TyperGroup

from deskgym.cli import choices, output
from deskgym.cli.tasks import Patterns

if TYPE_CHECKING:
    from deskgym.spec.ledger import Row, Tally


class _ShowsByDefault(TyperGroup):
    """`deskgym ledger 'crm.*'` is `deskgym ledger show 'crm.*'`."""

    def parse_args(self, ctx: typer.Context, args: list[str]) -> list[str]:  # type: ignore[override]
        named = args and (args[0] in self.commands or args[0] == "--help")
        return super().parse_args(ctx, args if named else ["show", *args])


app = typer.Typer(cls=_ShowsByDefault, help="Pass rates by task and checkpoint, moves, and odd episodes.")


class Finding(StrEnum):
    sound = "sound"
    hack = "hack"
    grader_mistake = "grader-mistake"


@app.command()
def show(
    patterns: Patterns = None,
    checkpoint: choices.OnlyCheckpoint = None,
    lineage: choices.OnlyLineage = None,
    k: Annotated[int, Option("--k", min=1, help="For pass@k and pass^k.")] = 4,
    as_json: output.AsJson = False,
) -> None:
    """Pass rates, mean rewards, totals and alarms. This is the default."""
    from deskgym.cli.lifetime import ask

    found = ask(lambda gym: gym.ledger(*patterns or [], checkpoint=checkpoint, lineage=lineage, k=k))
    if as_json:
        output.document(found.model_dump(mode="json"))
        return
    if not found.rows:
        output.stdout.print("No scores yet. deskgym run --checkpoint NAME adds some.")
        return
    shared = ("Checkpoint", "Partition", "Passed", "Rate", "95%", f"pass@{k}", f"pass^{k}", "Errors")
    if rated := [row for row in found.rows if not row.continuous]:
        output.table(("Task", "Version", *shared), [(r.task, r.version[:6], *_cells(r)) for r in rated])
        output.stdout.print("\nTotals, with intervals clustered by family", style="bold")
        output.table((*shared, "Families"), [(*_cells(total), total.families) for total in found.totals])
    continuous = (row for row in found.rows if row.continuous)
    for number, (task, curve) in enumerate(groupby(continuous, attrgetter("task"))):
        gap = "\n" if rated or number else ""
        output.stdout.print(f"{gap}{task}: mean reward, with intervals clustered by seed", style="bold")
        _show_rewards(list(curve))
    if found.benchmarks:
        output.stdout.print()
        rows = [(each.name, each.checkpoint, f"{each.score:g}") for each in found.benchmarks]
        output.table(("Benchmark", "Checkpoint", "Score"), rows)
    for alarm in found.alarms:
        output.stdout.print(
            "", output.marked("alarm", f"{alarm.lineage or 'No lineage'}: {alarm.text}"), sep="\n"
        )


def _show_rewards(curve: "list[Row]") -> None:
    from deskgym.runs.means import measures, signed, span

    own = [measures(row.components) for row in curve]
    names = sorted({name for each in own for name in each})
    output.table(
        ("Checkpoint", "Version", "Episodes", "Reward", "95%", *map(str.capitalize, names), "Errors"),
        [
            (
                _played_by(row),
                row.version[:6],
                row.rollouts,
                signed(row.reward),
                span(row.reward_low, row.reward_high),
                *(each.get(name, "") for name in names),
                row.errored or "",
            )
            for row, each in zip(curve, own, strict=True)
        ],
    )


def _played_by(tally: "Tally") -> str:
    apart = [*(["tools"] if tally.mode == "tools" else []), *([tally.judge] if tally.judge != "none" else [])]
    return f"{tally.checkpoint or '-'}{' (' + ', '.join(apart) + ')' if apart else ''}"


def _cells(tally: "Tally") -> tuple[object, ...]:
    span = "" if tally.low is None else f"{tally.low:.0%} to {tally.high:.0%}"
    return (
        _played_by(tally),
        tally.partition,
        f"{tally.passed}/{tally.rollouts}",
        output.share(tally.pass_rate),
        span,
        output.share(tally.pass_at_k),
        output.share(tally.pass_hat_k),
        tally.errored or "",
    )


@app.command()
def add(
    name: Annotated[str, Argument(help="The outside benchmark.")],
    checkpoint: Annotated[str, Option(help="The checkpoint that was measured.")],
    score: Annotated[float, Option(help="Higher is better.")],
    as_json: output.AsJson = False,
) -> None:
    """Store a score from an outside benchmark, for the alarm to watch."""
    from deskgym.cli.names import ask

    ask(lambda gym: gym.add_benchmark(name, checkpoint=checkpoint, score=score), checkpoint=checkpoint)
    stored = {"name": name, "checkpoint": checkpoint, "score": score}
    output.either(as_json, stored, f"Stored {score:g} on {name} for {checkpoint}.")


@app.command()
def moves(lineage: choices.OnlyLineage = None, as_json: output.AsJson = False) -> None:
    """Each move between partitions, with its evidence."""
    from deskgym.cli.names import ask

    found = ask(lambda gym: gym.moves(lineage), lineage=lineage)
    rows = [
        (m.task, m.lineage, f"{m.source} → {m.target}", f"{m.passed}/{m.rollouts}", ", ".join(m.checkpoints))
        for m in found
    ]
    output.listing(
        as_json, found, ("Task", "Lineage", "Move", "Passed", "Checkpoints"), rows, "No task has moved."
    )


@app.command()
def rules(
    lineage: choices.Lineage = "default",
    park_below: Annotated[float | None, Option(help="A pass rate, from 0 to 1.")] = None,
    retire_above: Annotated[float | None, Option(help="A pass rate, from 0 to 1.")] = None,
    min_rollouts: Annotated[int | None, Option(help="The least evidence for a move.")] = None,
    retry_share: Annotated[float | None, Option(help="Of a sample's prompts, for parked tasks.")] = None,
    as_json: output.AsJson = False,
) -> None:
    """Show or change when a lineage parks and retires tasks."""
    from deskgym.cli.names import ask

    changes = {"park_below": park_below, "retire_above": retire_above, "retry_share": retry_share}
    now = ask(lambda gym: gym.rules(lineage, min_rollouts=min_rollouts, **changes), lineage=lineage)
    output.either(
        as_json,
        now.model_dump(),
        f"After {now.min_rollouts:,} rollouts, {lineage} parks a task under {100 * now.park_below:g}% and "
        f"retires one over {100 * now.retire_above:g}%. {100 * now.retry_share:g}% of a sample retries "
        "parked tasks.",
    )


@app.command()
def queue(
    patterns: Patterns = None,
    checkpoint: choices.OnlyCheckpoint = None,
    lineage: choices.OnlyLineage = None,
    limit: Annotated[int, Option(min=1)] = 20,
    as_json: output.AsJson = False,
) -> None:
    """The odd and the best-paid episodes that nobody has reviewed."""
    from deskgym.cli.lifetime import ask

    found = ask(
        lambda gym: gym.review_queue(*patterns or [], checkpoint=checkpoint, lineage=lineage, limit=limit)
    )
    rows = [(s.episode, s.task, s.checkpoint, f"{s.reward or 0:.2f}", "\n".join(s.reasons)) for s in found]
    output.listing(
        as_json, found, ("Episode", "Task", "Checkpoint", "Reward", "Why"), rows, "Nothing to review."
    )


@app.command()
def review(
    episode: str,
    finding: Finding,
    note: Annotated[str, Option(help="What you saw.")] = "",
    as_json: output.AsJson = False,
) -> None:
    """Take an episode off the queue. Only a sound one is still exported."""
    from deskgym.cli.lifetime import ask

    ask(lambda gym: gym.review(episode, finding.value, note))
    output.either(
        as_json, {"episode": episode, "finding": finding.value}, f"Marked {episode}: {finding.value}."
    )


@app.command()
def prune(
    days: Annotated[float, Option("--older-than", help="In days.")], as_json: output.AsJson = False
) -> None:
    """Delete old traces. Their scores stay, but can't be exported or graded again."""
    from deskgym.cli.lifetime import ask

    gone = ask(lambda gym: gym.prune(days))
    output.either(as_json, gone.model_dump(), f"Deleted {gone.traces:,} traces, {gone.bytes / 1e6:,.1f} MB.")
