"""`deskgym audit`."""

import sys
from contextlib import AsyncExitStack, redirect_stdout
from itertools import count, groupby, product
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from deskgym.cli import choices, output
from deskgym.cli.tasks import Patterns

if TYPE_CHECKING:
    from deskgym.runs.audit import Findings


def audit(
    patterns: Patterns = None,
    *,
    seeds: Annotated[str, Option(help="Such as 3, 0-4 or 0-4,9.")] = "0",
    agent: Annotated[str | None, Option(help="Set this agent to score without doing the work.")] = None,
    mode: choices.ByMode = choices.Mode.browser,
    concurrency: Annotated[int, Option(min=1, max=64, help="Tasks at once.")] = 2,
    verbose: Annotated[bool, Option("--verbose", help="List the probes that held, too.")] = False,
    as_json: output.AsJson = False,
) -> None:
    """Prove that graders pass sound work and fail the rest. Exits with 1 on a hole."""
    from deskgym import agents, terminal
    from deskgym.cli import lifetime
    from deskgym.runs import audit as auditing

    numbers = choices.seeds(seeds)
    with redirect_stdout(sys.stderr):
        adversary = auditing.Adversary(agents.load(agent), mode.value) if agent else None

    async def prove() -> "Findings":
        async with AsyncExitStack() as stack:
            if adversary:
                stack.push_async_callback(adversary.agent.close)
            gym = await stack.enter_async_context(lifetime.gym())
            instances = list(product([task.id for task in await gym.tasks(*patterns or [])], numbers))
            advance, places = stack.enter_context(terminal.bar("Auditing", len(instances))), count(1)

            def done(id: str, seed: int, found: "Findings") -> None:
                place, result = next(places), f"probes: {len(found.results)}, holes: {len(found.holes)}"
                terminal.stderr.print(f"[{place}/{len(instances)}] {id}  seed {seed}  {result}", style="dim")
                advance("Auditing", place, len(instances))

            return await auditing.audit(
                gym, instances, concurrency=concurrency, adversary=adversary, done=done
            )

    findings = lifetime.complete(prove())
    if as_json:
        scored = [{"episode": id, **verdict.model_dump(mode="json")} for id, verdict in findings.scored]
        results = [probe.model_dump() for probe in findings.results]
        output.document(
            {"ok": not findings.holes, "results": results} | ({"scored": scored} if agent else {})
        )
    else:
        _tell(findings, verbose=verbose)
    if findings.holes:
        raise typer.Exit(output.BELOW_THRESHOLD)


def _tell(findings: "Findings", *, verbose: bool) -> None:
    shown = findings.results if verbose else findings.holes
    for (task, seed), probes in groupby(shown, key=lambda probe: (probe.task, probe.seed)):
        output.stdout.print(f"\n{task}  seed {seed}", style="bold")
        for probe in probes:
            expected = f"{'Must pass' if probe.should_pass else 'Must fail'}: {probe.probe}. {probe.hole}"
            output.stdout.print(output.marked("ok" if probe.ok else "no", expected.strip()))
    for id, verdict in findings.scored:
        label = f"the adversary earned {verdict.reward:.2f} in episode {id}"
        lines = [
            *verdict.lines(),
            *(("did", change.text) for change in verdict.changes if change.standing != "stray"),
        ]
        output.stdout.print("", output.verdict_text(verdict, lines, label), sep="\n")
    instances = len({(probe.task, probe.seed) for probe in findings.results})
    holes = {0: "no holes", 1: "1 hole"}.get(len(findings.holes), f"{len(findings.holes)} holes")
    output.stdout.print(
        f"\n{len(findings.results):,} probes of {instances} task instance{'s' * (instances != 1)}: {holes}.",
        style="bold",
    )
