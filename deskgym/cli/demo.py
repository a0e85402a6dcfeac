"""`deskgym demo`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from deskgym.cli import choices, output

if TYPE_CHECKING:
    from deskgym.runs.results import Results

# One for each app, each with a near miss that plays in the browser.
_SHOWN = ("crm.close-won-deal", "inbox.confirm-training", "calendar.move-one-occurrence")


def demo(
    report: Annotated[Path, typer.Option(help="Write the HTML report here.")] = Path("deskgym-report.html"),
    as_json: output.AsJson = False,
) -> None:
    """Play three tasks and one near miss in Chromium, and show their verdicts."""
    from deskgym.agents.builtin import FirstNearMiss
    from deskgym.cli import lifetime, playing
    from deskgym.runs.runner import Job
    from deskgym.spec.runs import Settings

    choices.require_writable(report)

    async def play() -> "Results":
        async with lifetime.gym() as gym:
            tasks = sorted(await gym.tasks(*_SHOWN), key=lambda task: _SHOWN.index(task.id))
            jobs = [Job(task.id, task.version, 0) for task in tasks]
            for task in tasks:
                if misses := [
                    miss for miss in (await gym.task(task.id)).near_misses if miss.mode == "browser"
                ]:
                    jobs.append(
                        Job(
                            task.id,
                            task.version,
                            0,
                            agent=FirstNearMiss(),
                            label=f"near miss: {misses[0].name}",
                        )
                    )
                    break
            return await playing.play_solutions(gym, "demo", jobs, Settings(sight="both"), traces=True)

    results = lifetime.complete(play())
    playing.write_files(results, report_file=report)
    if as_json:
        output.document(results.as_json())
    else:
        for result in results.episodes:
            output.stdout.print(
                "", output.verdict_text(result.verdict, result.lines(), result.label), sep="\n"
            )
    playing.exit_if_incomplete(results)
    if any(result.verdict.passed == bool(result.label) for result in results.episodes):
        raise typer.Exit(output.BELOW_THRESHOLD)
    if not as_json:
        _say_what_next(report, results.episodes[0].verdict.task)


def _say_what_next(report: Path, task: str) -> None:
    output.stdout.print("\nThe solutions passed, and the grader caught the near miss.\n")
    output.stdout.print("Try next", style="bold")
    for what, how in {
        "See every step": report.resolve().as_uri(),
        "Do a task yourself": f"deskgym episode start {task}",
        "List the tasks": "deskgym tasks list",
        "Measure a model": "deskgym run --agent openai:MODEL --seeds 0-2 --report report.html",
    }.items():
        output.stdout.print(f"  {what:<20}{how}")
