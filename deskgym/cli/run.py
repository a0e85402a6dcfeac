"""`deskgym run`."""

import sys
from contextlib import redirect_stdout
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Option

from deskgym.cli import choices, output
from deskgym.cli.tasks import Patterns
from deskgym.errors import BadInput

if TYPE_CHECKING:
    from deskgym.aio import Gym
    from deskgym.runs.results import Results
    from deskgym.spec import TaskSummary

_AGENTS = (
    "reference, idle, random, openai:MODEL, openai-computer:MODEL, anthropic-computer:MODEL, "
    "module:callable or cmd:COMMAND."
)
_EXPLAINED = 20


def run(
    patterns: Patterns = None,
    *,
    agent: Annotated[str, Option(help=_AGENTS)],
    seeds: Annotated[str | None, Option(help="Such as 3, 0-4 or 0-4,9.", show_default="0")] = None,
    suite: Annotated[str | None, Option(help="A frozen set of tasks and seeds: smoke.")] = None,
    partition: Annotated[
        list[choices.Partition] | None, Option(help="Only the tasks that are in it.")
    ] = None,
    rollouts: Annotated[int, Option(min=1, help="Episodes for each task and seed.")] = 1,
    concurrency: Annotated[int, Option(min=1, max=512, help="Episodes at once.")] = 2,
    mode: choices.ByMode = choices.Mode.browser,
    company: choices.Company = None,
    observe: choices.Shown = None,
    reward: Annotated[
        str, Option(help="sparse, dense, or weights such as outcome=3,efficiency=1.")
    ] = "sparse",
    judge: choices.Judge = None,
    voice: choices.Voice = None,
    policy: choices.Policy = "",
    self_judging: Annotated[
        bool, Option("--self-judging", help="Let the agent's model be its judge.")
    ] = False,
    checkpoint: Annotated[str, Option(help="A name for the model under test.")] = "",
    lineage: choices.Lineage = "",
    gate: Annotated[
        bool, Option("--gate", help="Only measure: held-out and regression, by default.")
    ] = False,
    timeout: Annotated[float, Option(help="Seconds until an episode is graded as it stands.")] = 600,
    retries: Annotated[int, Option(min=0, max=100, help="Further tries for an errored episode.")] = 0,
    shard: Annotated[str, Option(help="This machine's part of the episodes, such as 1/4.")] = "1/1",
    min_pass_rate: Annotated[float | None, Option(help="Exit with 1 below this, from 0 to 1.")] = None,
    junit: Annotated[Path | None, Option(help="Write JUnit XML here.")] = None,
    report: Annotated[Path | None, Option(help="Write an HTML report here.")] = None,
    as_json: output.AsJson = False,
) -> None:
    """Play tasks with an agent, and grade them."""
    from deskgym import agents, terminal
    from deskgym.cli import lifetime, playing
    from deskgym.runs.runner import Grading, Job, Settings

    numbers, part = choices.seeds(seeds or "0"), choices.shard(shard)
    if suite and seeds:
        raise BadInput("A suite has its own seeds, so leave --seeds out.")
    choices.require_seconds(timeout)
    if min_pass_rate is not None and not 0 <= min_pass_rate <= 1:
        raise BadInput("--min-pass-rate takes a number from 0 to 1, such as 0.9.")
    for path in filter(None, (junit, report)):
        choices.require_writable(path)
    with redirect_stdout(sys.stderr):
        player = agents.load(agent, screenshots=observe not in (None, choices.Observe.tree))
    sight: Any = observe.value if observe else "both" if report else player.sight
    player.require(mode.value, sight)
    grading = Grading(choices.reward(reward), judge, policy, self_judging)
    settings = Settings(
        concurrency,
        timeout,
        retries,
        sight,
        keep_traces=bool(report),
        mode=mode.value,
        voice=voice,
        company=company,
        grading=grading,
    )

    purpose = "scripted" if player.scripted else "gate" if gate else "policy"
    within = [each.value for each in partition or []]
    if not (within or patterns or suite) and (gate or lineage):
        within = ["held-out", "regression"] if gate else ["train", "parked"]

    async def play() -> "Results":
        try:
            async with lifetime.gym() as gym:
                tasks = await gym.tasks(*patterns or [], lineage=lineage)
                tasks = [task for task in tasks if task.partition in within or not within]
                if lineage and purpose == "policy":
                    _refuse_held_out(tasks)
                chosen = await _instances(gym, tasks, suite, numbers, rollouts)
                jobs = [Job(task, seed, player, n) for task, seed in chosen for n in range(rollouts)]
                return await playing.play(
                    gym, jobs[part], settings, agent, checkpoint, lineage=lineage, purpose=purpose
                )
        finally:
            await player.close()

    results = lifetime.complete(play())
    playing.write_files(results, report_file=report, junit_file=junit)
    console = terminal.stderr if as_json else output.stdout
    unpassed = [result for result in results.episodes if not result.verdict.passed]
    for result in unpassed[:_EXPLAINED]:
        console.print("", output.verdict_text(result.verdict, result.lines()), sep="\n")
    if len(unpassed) > _EXPLAINED:
        console.print(f"\nAnd {len(unpassed) - _EXPLAINED} more. --report and --junit explain them all.")
    console.print(f"\n{playing.summary(results)}", style="bold")
    if as_json:
        output.document(results.as_json())
    playing.exit_if_incomplete(results)
    if min_pass_rate is not None and results.pass_rate is not None and results.pass_rate < min_pass_rate:
        terminal.stderr.print(f"The pass rate is below {min_pass_rate:g}.")
        raise typer.Exit(output.BELOW_THRESHOLD)


def _refuse_held_out(tasks: "list[TaskSummary]") -> None:
    """Before any episode is played. The server would refuse it too, when its turn came."""
    if held := next((task for task in tasks if task.partition == "held-out"), None):
        raise BadInput(
            f"{held.id} is held out. Add --partition train to leave it out, or --gate to measure it."
        )


async def _instances(
    gym: "Gym", tasks: "list[TaskSummary]", suite: str | None, seeds: list[int], rollouts: int
) -> "list[tuple[TaskSummary, int]]":
    if len(tasks) * len(seeds) * rollouts > choices.MAX_EPISODES:
        raise BadInput(f"A run holds at most {choices.MAX_EPISODES:,} episodes.")
    members = await gym.suite(suite) if suite else None
    chosen = (
        [(t, m.seed) for t in tasks for m in members if m.task == t.id]
        if members
        else [*product(tasks, seeds)]
    )
    if not chosen:
        raise BadInput("No task fits all of the patterns, --partition and --suite.")
    return chosen
