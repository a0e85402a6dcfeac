"""What `run`, `runs` and `demo` share: progress while episodes play, and the files and summary afterwards."""

import asyncio
import os
import sys
import time
from collections.abc import Awaitable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import typer

from deskgym import terminal
from deskgym.agents.builtin import Reference
from deskgym.aio import Gym
from deskgym.cli import choices, lifetime, output
from deskgym.cli.worker import child
from deskgym.errors import BadInput, EpisodeEnded, Outage
from deskgym.runs import junit, plans, report
from deskgym.runs.results import Result, Results
from deskgym.runs.runner import Job, Runner
from deskgym.spec.runs import Settings, Status

NO_PASS_RATE = "Continuous tasks have no pass rate for --min-pass-rate. deskgym gate compares their rewards."
_EXPLAINED = 20
_UNATTENDED_SECONDS = 20


async def play(runner: Runner, jobs: Sequence[Job], *, planned: bool = False) -> Results:
    results, signalled = runner.results, False
    with terminal.bar("Playing", len(jobs)) as advance:

        def finished(result: Result) -> None:
            done = len(results.episodes)
            heading = output.verdict_text(result.verdict, [], result.label)
            terminal.stderr.print(f"[{done}/{len(jobs)}]", heading, style="dim")
            advance("Playing", done, len(jobs))

        try:
            await runner.play(jobs, finished)
        except (asyncio.CancelledError, EpisodeEnded) as cause:
            results.interrupted, signalled = True, isinstance(cause, asyncio.CancelledError)
            terminal.stderr.print(f"{str(cause) or 'Interrupted.'} The episodes that had finished are kept.")
    if planned:
        await plans.leave(runner.gym._api, results.run, interrupted=signalled)
    return results


async def play_solutions(
    gym: Gym, name: str, jobs: Sequence[Job], settings: Settings, *, traces: bool = False
) -> Results:
    """They stay out of the ledger."""
    results = Results(await gym.run(name, purpose="audit"), name)
    return await play(Runner(gym, results, Reference(), settings, 2, traces), jobs)


async def watch(gym: Gym, run: str, *, traces: bool, players: Awaitable[None] | None = None) -> Results:
    """Follow a run that others play. It ends early if `players` raises."""
    said = ""
    moved_at: float | None = time.monotonic()
    with terminal.bar("Playing", 1) as advance:

        def show(now: Status) -> None:
            nonlocal said, moved_at
            advance(counts(now), now.ended, now.total)
            if said != (said := counts(now)):
                moved_at = time.monotonic()
                if not terminal.stderr.is_terminal:
                    terminal.stderr.print(said)
            elif moved_at and time.monotonic() - moved_at > _UNATTENDED_SECONDS:
                moved_at = None
                if not (players or now.playing):
                    terminal.stderr.print(_unattended(now))

        following = asyncio.ensure_future(plans.follow(gym._api, run, show))
        waits = {following, *([asyncio.ensure_future(players)] if players else [])}
        try:
            await asyncio.wait(waits, return_when=asyncio.FIRST_COMPLETED)
            if not (await plans.status(gym._api, run)).over:
                await asyncio.gather(*waits)
        except asyncio.CancelledError:
            terminal.stderr.print(
                "Interrupted." if players else f"Workers go on. See: deskgym runs watch {run}"
            )
        finally:
            for each in waits:
                each.cancel()
            await asyncio.gather(*waits, return_exceptions=True)
    return await plans.results(gym._api, run, traces=traces)


def _unattended(run: Status) -> str:
    if run.queued:
        return (
            "No worker is playing this run. Each may be busy. If not, check that the broker is up, "
            "and that a `deskgym worker` has this server's DESKGYM_BROKER_URL and DESKGYM_DATABASE_URL."
        )
    return f"Nobody is playing this run. If its command has stopped: deskgym runs resume {run.id}"


async def see_through(gym: Gym, run: Status, concurrency: int, *, traces: bool) -> Results:
    """With no broker, processes of ours play it: one for each core, if it is distributed."""
    if run.queued:
        terminal.stderr.print(f"Run {run.id} is queued for `deskgym worker`.")
        return await watch(gym, run.id, traces=traces)
    count = min(_cores() if run.distributed else 1, run.total - run.ended)
    command = ["deskgym", "worker", "--run", run.id, "--concurrency", str(concurrency)]
    with ExitStack() as stack:
        workers = [stack.enter_context(child(command)) for _ in range(count)]
        results = await watch(gym, run.id, traces=traces, players=lifetime.until_exit(*workers))
    await plans.leave(gym._api, run.id, interrupted=results.interrupted)
    return results


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def counts(run: Status) -> str:
    names = ("passed", "failed", "errored", "playing", "waiting")
    found = ", ".join(f"{getattr(run, name):,} {name}" for name in names if getattr(run, name))
    return f"{found or 'empty'}{', cancelled' * run.cancelled}"


@dataclass(frozen=True)
class Ending:
    """What is to become of a run's results. It is checked before the run."""

    min_pass_rate: float | None
    junit: Path | None
    report: Path | None
    as_json: bool

    def __post_init__(self) -> None:
        if self.min_pass_rate is not None and not 0 <= self.min_pass_rate <= 1:
            raise BadInput("--min-pass-rate takes a number from 0 to 1, such as 0.9.")
        for path in filter(None, (self.junit, self.report)):
            choices.require_writable(path)

    def conclude(self, results: Results) -> None:
        write_files(results, report_file=self.report, junit_file=self.junit)
        console = terminal.stderr if self.as_json else output.stdout
        unpassed = [result for result in results.episodes if not result.verdict.passed]
        for result in unpassed[:_EXPLAINED]:
            console.print("", output.verdict_text(result.verdict, result.lines()), sep="\n")
        if len(unpassed) > _EXPLAINED:
            console.print(f"\nAnd {len(unpassed) - _EXPLAINED} more. --report and --junit explain them all.")
        console.print(f"\n{summary(results)}", style="bold")
        if results.interrupted or results.count("errored"):
            terminal.stderr.print(f"To play what has not been graded: deskgym runs resume {results.run}")
        if self.as_json:
            output.document(results.as_json())
        exit_if_incomplete(results)
        if self.min_pass_rate and results.pass_rate is None and results.rewards:
            terminal.stderr.print(NO_PASS_RATE)
            raise typer.Exit(output.BAD_INPUT)
        if results.pass_rate is not None and results.pass_rate < (self.min_pass_rate or 0):
            terminal.stderr.print(f"The pass rate is below {self.min_pass_rate:g}.")
            raise typer.Exit(output.BELOW_THRESHOLD)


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
    rewards = "".join(f"\n{task}: mean reward {mean}." for task, mean in results.rewards.items())
    apart = ", without continuous tasks" if rewards else ""
    rate = "" if results.pass_rate is None else f" Pass rate {results.pass_rate:.0%}{apart}."
    tokens = " Tokens: {:,} in, {:,} out.".format(*results.tokens) if any(results.tokens) else ""
    unjudged = f" {results.unjudged} passed with the rubric skipped: no --judge." if results.unjudged else ""
    cheap = f" {results.by_surrogate} scored by a surrogate." if results.by_surrogate else ""
    return f"{len(results.episodes)} attempted: {counts}.{rate}{unjudged}{cheap}{tokens}{rewards}"


def exit_if_incomplete(results: Results) -> None:
    if results.interrupted:
        raise typer.Exit(output.INTERRUPTED)
    if results.count("errored"):
        raise typer.Exit(output.ERRORED)
