"""`deskgym sample`, `rescore`, `coverage` and `export`."""

from collections import Counter
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from deskgym.cli import choices, output
from deskgym.cli.tasks import Patterns

if TYPE_CHECKING:
    from deskgym.aio import Gym
    from deskgym.spec.ledger import Coverage, Rescored

_LARGEST_CHANGES = 20


class Format(StrEnum):
    sft = "sft"
    groups = "groups"
    pairs = "pairs"


def sample(
    patterns: Patterns = None,
    *,
    prompts: int = 64,
    rollouts: int = 8,
    lineage: choices.Lineage = "default",
    checkpoint: Annotated[str, Option(help="The model that will play them.")] = "",
    judge: choices.Judge = None,
    rubric: Annotated[
        bool | None, Option(help="Draw tasks with a rubric? By default, only with a judge.")
    ] = None,
    seed: Annotated[int | None, Option(help="Makes the draw repeatable.")] = None,
    as_json: output.AsJson = False,
) -> None:
    """Draw prompts from the training band. Their families count as trained on."""
    from deskgym.cli.names import ask

    groups = ask(
        lambda gym: gym.sample(
            *patterns or [],
            prompts=prompts,
            rollouts=rollouts,
            lineage=lineage,
            checkpoint=checkpoint,
            judge=judge,
            rubric=rubric,
            seed=seed,
        ),
        lineage=lineage,
        checkpoint=checkpoint,
    )
    rows = [(each.task, each.seed, each.rollouts, each.partition) for each in groups]
    output.listing(as_json, groups, ("Task", "Seed", "Rollouts", "Partition"), rows)


def rescore(
    patterns: Patterns = None,
    everything: Annotated[bool, Option("--all", help="Also tasks whose version has not changed.")] = False,
    dry_run: Annotated[bool, Option("--dry-run", help="Say what would flip, and store nothing.")] = False,
    as_json: output.AsJson = False,
) -> None:
    """Grade stored episodes again after a grader is mended, and list the verdicts that flip."""
    from deskgym import terminal
    from deskgym.cli.lifetime import ask

    def tell(so_far: "Rescored") -> None:
        if so_far.more_after:
            terminal.stderr.print(f"{so_far.regraded:,} graded again so far", style="dim")

    found = ask(
        lambda gym: gym.rescore(*patterns or [], everything=everything, dry_run=dry_run, progress=tell)
    )
    if as_json:
        output.document(found.model_dump(mode="json", exclude={"more_after"}))
    else:
        for flip in found.flipped:
            output.stdout.print(
                f"{flip.episode}  {flip.task}  seed {flip.seed}  {flip.before} → {flip.after}"
            )
            for reason in flip.reasons:
                output.stdout.print(output.marked("no", reason))
        _show_changed_rewards(found)
        for episodes, fate in (
            (found.invalidated, "invalid, and need new rollouts"),
            (found.skipped, "skipped"),
        ):
            for (task, why), count in Counter((each.task, each.why) for each in episodes).items():
                output.stdout.print(f"{task}: {count:,} of its scores are {fate}. {why}")
        summary = f"{found.regraded:,} graded again, {len(found.flipped):,} flipped, "
        summary += f"{len(found.rewards):,} with a new reward, " if found.rewards else ""
        summary += f"{len(found.invalidated):,} invalidated.{' Nothing was stored.' * dry_run}"
        output.stdout.print(summary, style="bold")
    if found.skipped:
        raise typer.Exit(output.ERRORED)


def _show_changed_rewards(found: "Rescored") -> None:
    from deskgym.runs.means import signed

    for each in sorted(found.rewards, key=lambda each: -abs(each.after - each.before))[:_LARGEST_CHANGES]:
        change = f"{signed(each.before)} → {signed(each.after)}"
        output.stdout.print(f"{each.episode}  {each.task}  seed {each.seed}  reward {change}")
    if (more := len(found.rewards) - _LARGEST_CHANGES) > 0:
        output.stdout.print(f"And {more:,} smaller changes of reward. --json lists them all.")


def coverage(
    patterns: Patterns = None,
    checkpoint: choices.OnlyCheckpoint = None,
    play: Annotated[
        bool, Option("--play", help="First play the solutions that have not been traced.")
    ] = False,
    as_json: output.AsJson = False,
) -> None:
    """Tasks and pass rates by workflow, and the pages and services that no task exercises."""
    from deskgym.cli.lifetime import ask

    async def measure(gym: "Gym") -> "Coverage":
        found = await gym.coverage(*patterns or [], checkpoint=checkpoint)
        if play and found.untraced:
            await _play_solutions(gym, found.untraced)
            return await gym.coverage(*patterns or [], checkpoint=checkpoint)
        return found

    found = ask(measure)
    if as_json:
        output.document(found.model_dump(mode="json"))
        return
    rows = [(w.workflow, w.tasks, w.played, w.rollouts, output.share(w.pass_rate)) for w in found.workflows]
    output.table(("Workflow", "Tasks", "Played", "Rollouts", "Pass rate"), rows)
    if found.untraced:
        output.stdout.print(
            f"\n{len(found.untraced)} tasks' solutions have not been traced. --play traces them."
        )
    if len(found.untraced) < sum(each.tasks for each in found.workflows):
        for kind, unused, total in (
            ("pages and forms", found.unexercised_pages, found.pages),
            ("services", found.unexercised_services, found.services),
        ):
            output.stdout.print(f"\nNo traced task exercises {len(unused)} of {total} {kind}", style="bold")
            output.stdout.print("\n".join(f"  {name}" for name in unused))


async def _play_solutions(gym: "Gym", ids: list[str]) -> None:
    from deskgym.cli import playing
    from deskgym.runs.runner import Job
    from deskgym.spec.runs import Settings

    jobs = [Job(task.id, task.version, 0) for task in await gym.tasks(*ids)]
    await playing.play_solutions(gym, "reference", jobs, Settings(sight="none", judge="none"))


def export(
    patterns: Patterns = None,
    *,
    out: Annotated[Path, Option(help="The JSONL file to write.")],
    format: Annotated[
        Format, Option(help="Passes, all rollouts of each prompt, or its best and worst.")
    ] = Format.sft,
    partition: choices.Partition = choices.Partition.train,
    checkpoint: choices.OnlyCheckpoint = None,
    lineage: choices.OnlyLineage = None,
    images: Annotated[bool, Option("--images", help="Add screenshots, in a folder beside the file.")] = False,
    as_json: output.AsJson = False,
) -> None:
    """Write episodes as training data for TRL. Their families count as trained on."""
    from deskgym.cli.lifetime import ask

    choices.require_writable(out)
    count = ask(
        lambda gym: gym.export(
            out,
            *patterns or [],
            format=format.value,
            partition=partition.value,
            checkpoint=checkpoint,
            lineage=lineage,
            images=images,
        )
    )
    needs = f"graded, unpruned episodes of tasks that are now in {partition.value}, at their present versions"
    needs += ", with rewards that differ on one seed" if format is Format.pairs else ""
    hint = "" if count else f" An export needs {needs}."
    output.either(as_json, {"lines": count, "out": str(out)}, f"Wrote {count:,} lines to {out}.{hint}")
