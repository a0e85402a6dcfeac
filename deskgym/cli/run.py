"""`deskgym run`."""

import os
import sys
from contextlib import redirect_stdout
from itertools import product
from typing import TYPE_CHECKING, Annotated

from typer import Option

from deskgym.cli import choices, output
from deskgym.cli.tasks import Patterns
from deskgym.errors import BadInput

if TYPE_CHECKING:
    from deskgym.aio import Gym
    from deskgym.spec import TaskSummary
    from deskgym.spec.runs import Settings

_AGENTS = (
    "reference, idle, random, openai:MODEL, openai-computer:MODEL, anthropic-computer:MODEL, "
    "module:callable or cmd:COMMAND. For the territory, also heuristic and the other baselines."
)
_SHARED = ("DESKGYM_URL", "DESKGYM_DATABASE_URL")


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
    concurrency: choices.Concurrency = 2,
    mode: Annotated[
        choices.Mode | None,
        Option(help="How the agent reaches the workplace: by its pages, unless it can only use the API."),
    ] = None,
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
    retries: Annotated[
        int | None,
        Option(
            min=0,
            max=100,
            help="Further tries for an errored episode.",
            show_default="0, or 2 if distributed",
        ),
    ] = None,
    distributed: Annotated[
        bool, Option("--distributed", help="Have workers play it, or with no broker all cores.")
    ] = False,
    lease: Annotated[
        int | None,
        Option(
            min=1,
            max=86_400,
            help="Seconds until a silent player's episode is given up.",
            show_default="600, or 60",
        ),
    ] = None,
    shard: Annotated[str, Option(help="This machine's part of the episodes, such as 1/4.")] = "1/1",
    min_pass_rate: choices.MinPassRate = None,
    junit: choices.Junit = None,
    report: choices.Report = None,
    as_json: output.AsJson = False,
) -> None:
    """Play tasks with an agent, and grade them."""
    from deskgym import agents
    from deskgym.cli import lifetime, playing
    from deskgym.client.api import checked
    from deskgym.runs import plans
    from deskgym.runs.results import Results
    from deskgym.runs.runner import Job, Runner
    from deskgym.spec.runs import Settings

    numbers, part = choices.seeds(seeds or "0"), choices.shard(shard)
    if suite and seeds:
        raise BadInput("A suite has its own seeds, so leave --seeds out.")
    choices.require_seconds(timeout)
    if distributed and os.environ.get("DESKGYM_BROKER_URL") and not any(map(os.environ.get, _SHARED)):
        raise BadInput(f"Workers must share this run's registry. Set {' or '.join(_SHARED)}.")
    ending = playing.Ending(min_pass_rate, junit, report, as_json)
    screenshots = observe not in (None, choices.Observe.tree)
    with redirect_stdout(sys.stderr):
        player = agents.load(agent, screenshots=screenshots)
    settings = checked(
        Settings,
        agent=agent,
        screenshots=screenshots,
        sight=observe.value if observe else "both" if report else player.sight,
        seconds=timeout,
        retries=2 * distributed if retries is None else retries,
        lease=lease or (60 if distributed else 600),
        mode=mode.value if mode else player.modes[0],
        voice=voice or os.environ.get("DESKGYM_VOICE") or None,
        company=company,
        reward=choices.reward(reward),
        judge=judge or os.environ.get("DESKGYM_JUDGE") or None,
        policy=policy,
        self_judging=self_judging,
    )
    player.require(settings.mode, settings.sight)

    purpose = "scripted" if player.scripted else "gate" if gate else "policy"
    within = [each.value for each in partition or []]
    if not (within or patterns or suite) and (gate or lineage):
        within = ["held-out", "regression"] if gate else ["train", "parked"]

    async def play() -> Results:
        try:
            async with lifetime.gym() as gym:
                tasks = await gym.tasks(*patterns or [], lineage=lineage)
                tasks = [task for task in tasks if task.partition in within or not within]
                if lineage and purpose == "policy":
                    _refuse_held_out(tasks)
                chosen = await _instances(gym, tasks, suite, numbers, rollouts)
                if min_pass_rate and all(task.continuous for task, _ in chosen):
                    raise BadInput(playing.NO_PASS_RATE)
                every = [(t.id, t.version, seed, n) for t, seed in chosen for n in range(rollouts)][part]
                jobs = [Job(*each, place=place) for place, each in enumerate(every)]
                about = {"checkpoint": checkpoint, "lineage": lineage, "purpose": purpose}
                fair = await _without_surrogate(gym, settings) if gate else settings
                run = await plans.begin(gym._api, jobs, fair, distributed=distributed, **about)
                if distributed:
                    return await playing.see_through(gym, run, concurrency, traces=bool(report))
                results = Results(run.id, agent, checkpoint)
                runner = Runner(gym, results, player, fair, concurrency, bool(report))
                return await playing.play(runner, jobs, planned=True)
        finally:
            await player.close()

    ending.conclude(lifetime.complete(play()))


async def _without_surrogate(gym: "Gym", settings: "Settings") -> "Settings":
    """The server sees to this too, but can't tell a built-in agent's gate run from its other runs."""
    from deskgym.spec.surrogates import PREFIX

    if not (settings.judge or "").startswith(PREFIX):
        return settings
    real = {PREFIX + each.name: each.judge for each in await gym.surrogates()}
    return settings.model_copy(update={"judge": real.get(settings.judge or "", settings.judge)})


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
