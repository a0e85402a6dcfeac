"""One OpenEnv session: an episode at a time, played by `step` or by MCP."""

import asyncio
import json
import random
from importlib.metadata import version
from typing import Any, NoReturn, Self

from openenv.core.env_server.interfaces import Environment
from openenv.core.env_server.mcp_types import CallToolObservation, ListToolsObservation, Tool
from openenv.core.env_server.types import EnvironmentMetadata, Observation

from deskgym import aio
from deskgym.adapters.openenv.catalogue import Catalogue
from deskgym.adapters.openenv.messages import DeskAction, DeskObservation, DeskState, fields_of
from deskgym.adapters.splits import FIRST_TRAINING_SEED
from deskgym.errors import BadInput, EpisodeEnded, Outage
from deskgym.spec import actions, chat
from deskgym.spec.base import unknown

NAME = "deskgym"

# Anyone who reaches the port can reset, so the judge and the voice, which spend keys, are the server's.
_OPTIONS = (
    *("mode", "observe", "reward", "step_limit", "viewport", "company", "skin"),
    *("run", "checkpoint", "lineage", "purpose", "policy"),
)


class DeskEnvironment(Catalogue, Environment):
    """OpenEnv makes one for each HTTP request too, so making one starts nothing."""

    SUPPORTS_CONCURRENT_SESSIONS = True

    def __init__(self, gym: aio.Gym, loop: asyncio.AbstractEventLoop) -> None:
        Catalogue.__init__(self, gym)
        Environment.__init__(self)
        self.mcp_client = _Mcp(self)
        self._loop = loop
        self._episode: aio.Episode | None = None
        self._unpaid, self._reported_done = 0.0, False

    async def reset_async(
        self,
        seed: int | None = None,
        episode_id: str | None = None,
        task: str | None = None,
        split: str | None = None,
        index: int | None = None,
        **options: Any,
    ) -> DeskObservation:
        """`episode_id` is ignored, since our server names its episodes."""
        for name in options:
            if name not in _OPTIONS:
                raise BadInput(unknown("option", name, [*_OPTIONS, "task", "split", "index", "seed"]))
        seed = random.randrange(FIRST_TRAINING_SEED, 2**31) if seed is None else seed
        task = await self.choose(task, split, index, seed)
        if self._episode:
            await self._episode.close()
        options.setdefault("observe", "tree")
        self._episode, self._unpaid, self._reported_done = None, 0.0, False
        self._episode = episode = await self._gym.episode(task, seed, **options)
        tools = [tool.model_dump() for tool in episode.tools] or None
        return DeskObservation(
            prompt=_prompt(episode), available_tools=tools, **fields_of(await episode.observe())
        )

    async def step_async(self, action: DeskAction, timeout_s: float | None = None) -> Observation:
        given = dict(action.model_extra or {})
        if given.get("type") == "list_tools":
            return ListToolsObservation(tools=self.tools())
        episode, by_name = self._begun(), given.get("type") == "call_tool"
        if self._reported_done:
            raise EpisodeEnded(f"The episode {episode.id} has ended. Reset to begin another.")
        name = str(given.get("tool_name"))
        if episode.done:
            # It ended by MCP, which carries no reward. This step plays nothing, and pays what is owed.
            self._require_no_outage()
            seen = actions.Observation(url="")
        elif by_name:
            seen = await self.call(name, given.get("arguments", {}))
        else:
            seen = await self._play(given)
        paid = {"reward": self._unpaid, "done": episode.done}
        self._unpaid, self._reported_done = 0.0, episode.done
        if by_name:
            return CallToolObservation(tool_name=name, result=_as_tool_result(seen), **paid)
        return DeskObservation(prompt=_prompt(episode), **fields_of(seen), **paid)

    def tools(self) -> list[Tool]:
        """Tool mode's depend on the persona, so before a reset these are the browser's."""
        mode, own = (self._episode.mode, self._episode.tools) if self._episode else ("browser", [])
        functions = [tool["function"] for tool in chat.tools(mode, own, by_role=True)]
        return [
            Tool(name=each["name"], description=each["description"], input_schema=each["parameters"])
            for each in functions
        ]

    async def call(self, name: str, arguments: object) -> actions.Observation:
        return await self._play(chat.action(name, json.dumps(arguments), self._begun().mode))

    async def _play(self, action: object) -> actions.Observation:
        self._require_no_outage()
        step = await self._begun().step(action)
        self._require_no_outage()
        self._unpaid += step.reward or 0
        return step.observation

    def _begun(self) -> aio.Episode:
        if self._episode is None:
            raise BadInput("No episode has begun. Reset first, on the same connection to /ws.")
        return self._episode

    def _require_no_outage(self) -> None:
        """OpenEnv has no status `errored`, and trainers read a missing reward as 0."""
        verdict = self._begun().verdict
        if verdict and verdict.status == "errored":
            raise Outage(f"The episode errored, and has no reward: {verdict.error}")

    @property
    def state(self) -> DeskState:
        if not (episode := self._episode):
            return DeskState()
        verdict = episode.verdict and episode.verdict.model_dump(mode="json")
        return DeskState(
            episode_id=episode.id,
            step_count=episode.steps,
            task=episode.task,
            seed=episode.seed,
            verdict=verdict,
        )

    def get_metadata(self) -> EnvironmentMetadata:
        description = "A CRM, inbox and calendar workplace for browser and tool agents."
        return EnvironmentMetadata(name=NAME, description=description, version=version("deskgym"))

    def close(self) -> None:
        """OpenEnv calls this on the loop or off it, so it can't wait."""
        if self._episode:
            asyncio.run_coroutine_threadsafe(self._episode.close(), self._loop)

    def reset(self, *_: object, **__: object) -> NoReturn:
        raise TypeError("This environment is asynchronous: OpenEnv calls reset_async and step_async.")

    step = reset


class _Mcp:
    """What OpenEnv's `/mcp` asks of an environment's `mcp_client`. It shows no reward and no verdict."""

    def __init__(self, environment: DeskEnvironment) -> None:
        self._environment = environment

    async def list_tools(self) -> list[dict[str, Any]]:
        return [
            {"name": tool.name, "description": tool.description, "inputSchema": tool.input_schema}
            for tool in self._environment.tools()
        ]

    async def call_tool(self, name: str, arguments: object) -> dict[str, Any]:
        seen = await self._environment.call(str(name), arguments)
        return _as_tool_result(seen)

    def is_connected(self) -> bool:
        return True

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        """There is no connection to close."""


def _prompt(episode: aio.Episode) -> str:
    return chat.request(episode.mode, episode.prompt, episode.files)


def _as_tool_result(seen: actions.Observation) -> dict[str, Any]:
    """MCP's `content` for a model, and `data`, which is what OpenEnv's client returns."""
    data = fields_of(seen)
    texts = [chat.outcome(seen), *([chat.page(seen)] if seen.tree else [])]
    content = [{"type": "text", "text": text} for text in texts]
    if data["screenshot"]:
        content.append({"type": "image", "mimeType": "image/jpeg", "data": data["screenshot"]})
    return {"content": content, "isError": seen.error is not None, "data": data}
