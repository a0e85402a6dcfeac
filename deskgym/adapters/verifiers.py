"""The verifiers taskset `deskgym-v1`. Its id and options are public, and its Python names are not.

verifiers' tool servers and harnesses start a process for each rollout. Here the agent of `openai:MODEL`
plays in the runner's own process, and calls the model through verifiers, which records the trace.
"""

import math
import os
from collections.abc import Iterator
from contextlib import AsyncExitStack, suppress
from copy import copy
from typing import Any, Literal, Self

import openai
from pydantic import Field, PrivateAttr, model_validator

import deskgym
from deskgym import aio
from deskgym.adapters import needs_extra
from deskgym.adapters.splits import FIRST_TRAINING_SEED, in_split
from deskgym.agents.base import Attempt
from deskgym.agents.chat import Chat
from deskgym.errors import BadInput, EpisodeEnded, Outage
from deskgym.spec import chat
from deskgym.spec.actions import Finish
from deskgym.spec.control import Reward, Seed
from deskgym.spec.task import Mode, Partition
from deskgym.spec.verdict import Verdict

with needs_extra("verifiers"):
    import verifiers.v1 as vf

_MEASURED = ("held-out", "regression")


class DeskTaskConfig(vf.TaskConfig):
    mode: Mode = "browser"
    """How the model reaches the workplace: by its pages, or by its API."""
    observe: Literal["tree", "screenshot", "both", "marks"] = "tree"
    """What the model is shown of each page."""
    reward: Reward = "sparse"
    """`sparse`, `dense`, or weights over the components."""
    judge: str | None = None
    """deskgym's rubric judge: `openai:MODEL`, `local` or `none`."""
    policy: str = ""
    """The release of the model under test, which calibrations belong to. Else the run's model."""
    checkpoint: str = ""
    """A name for the model under test, in deskgym's ledger."""
    lineage: str = ""
    """The line of training whose curriculum decides the splits, and which these episodes steer."""
    step_limit: int | None = Field(None, ge=1)
    """In place of each task's own."""


class DeskTasksetConfig(vf.TasksetConfig):
    split: Partition = "train"
    """The partition whose families are played."""
    patterns: list[str] = []
    """Only families whose ids match one of these, such as `crm.*`."""
    seeds: int = Field(10, ge=1, le=100_000)
    """Instances of each family."""
    first_seed: Seed | None = None
    """Else 10,000 for train and parked, and 0 for held-out and regression."""
    task: DeskTaskConfig = DeskTaskConfig()


class DeskData(vf.TaskData):
    """This is written to traces, so it names an instance and says nothing of it."""

    family: str
    version: str
    seed: int
    split: Partition


class DeskState(vf.State):
    _attempt: Attempt | None = PrivateAttr(None)
    _finish: Finish = PrivateAttr(Finish())


class DeskTask(vf.Task[DeskData, DeskState, DeskTaskConfig]):
    gym: aio.Gym | None = None

    async def setup(self, trace: vf.Trace) -> None:
        if self.gym is None:
            raise BadInput("These tasks run in their own env: leave --env.id unset.")
        agent = trace.agent.config
        options = self.config.model_dump(exclude=set(vf.TaskConfig.model_fields))
        options["policy"] = options["policy"] or agent.model
        options["purpose"] = "gate" if self.data.split in _MEASURED else "policy"
        episode = await self.gym.episode(self.data.family, self.data.seed, **options)
        trace.state._attempt = Attempt(self.gym, episode, 0, agent.timeout.rollout or math.inf)
        trace.info["deskgym_episode"] = episode.id
        # The browser starts before the model's time does.
        await episode.observe()

    async def finalize(self, trace: vf.Trace) -> None:
        """Also after one of verifiers' own limits, which is graded on the state reached."""
        attempt, finish = _attempt(trace), trace.state._finish
        ending: Literal["agent", "time_limit"] = "time_limit" if trace.is_timeout else "agent"
        await attempt.episode.finish(finish.answer, finish.outcome, usage=attempt.usage, ending=ending)
        _verdict(trace)

    @vf.reward
    async def verdict(self, trace: vf.Trace) -> float | None:
        return _verdict(trace).reward

    @vf.metric
    async def components(self, trace: vf.Trace) -> dict[str, float]:
        """Numbers alone: the reason why a check failed names the right value."""
        return _verdict(trace).components


def _attempt(trace: vf.Trace) -> Attempt:
    attempt: Attempt | None = trace.state._attempt
    if attempt is None or trace.stop_condition == "setup_timeout":
        raise Outage("The episode did not begin.")
    return attempt


def _verdict(trace: vf.Trace) -> Verdict:
    """Raising is how a trace is marked as failed, and left without a reward."""
    verdict = _attempt(trace).episode.verdict
    if verdict is None or verdict.reward is None:
        raise Outage(f"The episode errored: {verdict.error if verdict else 'it was not graded in time.'}")
    return verdict


class DeskTaskset(vf.Taskset[DeskTask, DeskTasksetConfig]):
    def load(self) -> Iterator[DeskTask]:
        """Every family comes once before any comes again, so that a short run is a broad one."""
        config = self.config
        with deskgym.connect() if os.environ.get("DESKGYM_URL") else deskgym.launch() as gym:
            families = in_split(gym.tasks(*config.patterns, lineage=config.task.lineage), config.split)
        if not families:
            raise BadInput(
                f"The split {config.split} has no family in {config.patterns or 'this catalogue'}."
            )
        first = config.first_seed
        if first is None:
            first = 0 if config.split in _MEASURED else FIRST_TRAINING_SEED
        instructions = chat.opening(config.task.mode, "", {})[0]["content"]
        for seed in range(first, first + config.seeds):
            for family in families:
                data = DeskData(
                    id=f"{family.id}/{seed}",
                    name=family.id,
                    # Wording a request builds its instance, which waits until the rollout.
                    prompt="",
                    system_prompt=instructions,
                    family=family.id,
                    version=family.version,
                    seed=seed,
                    split=config.split,
                )
                yield DeskTask(data, config.task)


class DeskHarness(vf.Harness[vf.HarnessConfig]):
    APPENDS_SYSTEM_PROMPT = True
    EXECUTES_CODE = False
    NEEDS_CONTAINER = False

    async def launch(
        self,
        ctx: vf.ModelContext,
        trace: vf.Trace,
        runtime: vf.Runtime,
        endpoint: str,
        secret: str,
        mcp_urls: dict[str, str],
        data: DeskData,
    ) -> vf.ProgramResult:
        attempt = _attempt(trace)
        http = openai.DefaultAsyncHttpxClient(trust_env=False)
        async with openai.AsyncOpenAI(base_url=endpoint, api_key=secret, http_client=http) as client:
            agent = Chat(ctx.model, screenshots=True, client=client, instructions=data.system_prompt)
            with suppress(EpisodeEnded):
                trace.state._finish = await agent.play(attempt)
                await attempt.episode.record(trace.state._finish)
        return vf.ProgramResult(exit_code=0, stdout="", stderr="")

    async def cleanup(self, trace: vf.Trace, runtime: vf.Runtime) -> None:
        if attempt := trace.state._attempt:
            error = trace.last_error
            await attempt.episode.abort(error.message if error else "The rollout was cancelled.")


class DeskEnvConfig(vf.EnvConfig):
    # verifiers' default is a cloud sandbox. Ours would stand empty, so none is rented.
    agent: vf.AgentConfig = vf.AgentConfig(runtime=vf.SubprocessConfig())

    @model_validator(mode="after")
    def _runs_our_harness_here(self) -> Self:
        if self.agent.harness and self.agent.harness.id != self.taskset.id:
            raise BadInput("Only this taskset's harness has its tools: leave --env.agent.harness.id unset.")
        if not isinstance(self.agent.runtime, vf.SubprocessConfig):
            raise BadInput("Rollouts run in this process: leave --env.agent.runtime.type unset.")
        return self


class DeskEnv(vf.Env[DeskEnvConfig]):
    """One gym, and so one server and one browser, for all of a worker's rollouts."""

    def __init__(self, config: DeskEnvConfig) -> None:
        super().__init__(config)
        self._opened = AsyncExitStack()

    async def start(self) -> None:
        opening = aio.connect() if os.environ.get("DESKGYM_URL") else aio.launch()
        self._gym = await self._opened.enter_async_context(opening)

    async def stop(self) -> None:
        await self._opened.aclose()

    async def run(self, task: DeskTask, agents: Any) -> None:
        playable = copy(task)
        playable.gym = self._gym
        await agents.agent.run(playable)
