"""What `run` and `demo` share: progress while episodes play, and the files and summary afterwards."""

import asyncio
from collections.abc import Sequence
from pathlib import Path

import typer

from deskgym import terminal
from deskgym.aio import Gym
from deskgym.cli import output
from deskgym.errors import Outage
from deskgym.runs import junit, report
from deskgym.runs.results import Result, Results
from deskgym.runs.runner import Job, Runner, Settings


async def play(
    gym: Gym, jobs: Sequence[Job], settings: Settings, agent: str, checkpoint: str = "", **why: str
) -> Results:
    """`why` is the run's `lineage` and `purpose`."""
    results = Results(await gym.run(agent[:200], checkpoint, **why), agent, checkpoint)
    with terminal.bar("Playing", len(jobs)) as advance:

        def finished(result: Result) -> None:
            done = len(results.episodes)
            heading = output.verdict_text(result.verdict, [], result.label)
            terminal.stderr.print(f"[{done}/{len(jobs)}]", heading, style="dim")
            advance("Playing", done, len(jobs))

        try:
            await Runner(gym, results, settings).play(jobs, finished)
        except asyncio.CancelledError:
            results.interrupted = True
            terminal.stderr.print("Interrupted. The episodes that had finished are kept.")
    return results


def write_files(results: Results, *, report_file: Path | None, junit_file: Path | None = None) -> None:
    for path, render in ((junit_file, junit.render), (report_file, report.render)):
        if path:
            try:
                path.write_text(render(results), encoding="utf-8", errors="replace")
            except OSError as error:
                raise Outage(f"Run {results.run} is stored, but {path} is not: {error.strerror}.") from None
            terminal.stderr.print(f"Wrote {path}")


def summary(results: Results) -> str:
    counts = ", ".join(f"{results.count(status)} {status}" for status in ("passed", "failed", "errored"))
    rate = "" if results.pass_rate is None else f" Pass rate {results.pass_rate:.0%}."
    tokens = " Tokens: {:,} in, {:,} out.".format(*results.tokens) if any(results.tokens) else ""
    unjudged = f" {results.unjudged} passed with the rubric skipped: no --judge." if results.unjudged else ""
    return f"{len(results.episodes)} attempted: {counts}.{rate}{unjudged}{tokens}"


def exit_if_incomplete(results: Results) -> None:
    if results.interrupted:
        raise typer.Exit(output.INTERRUPTED)
    if results.count("errored"):
        raise typer.Exit(output.ERRORED)
