"""A connection to one server, with one browser for all its episodes."""

import asyncio
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Self, TypedDict, Unpack, get_args

from deskgym.aio.episode import Episode, Shared
from deskgym.aio.opening import Opening
from deskgym.aio.surrogates import Surrogates
from deskgym.aio.training import Training
from deskgym.browser.session import Sight
from deskgym.client import nodes
from deskgym.client.api import Api, checked, route
from deskgym.client.embedded import EmbeddedServer
from deskgym.client.workplace import Workplace
from deskgym.errors import BadInput
from deskgym.spec.audit import Audit, Hack, Probe
from deskgym.spec.base import unknown
from deskgym.spec.control import NewEpisode, NewRun, Run, Viewport
from deskgym.spec.task import Task, TaskSummary

_LEASE_SECONDS = 600
_WAIT_SECONDS = 60


class EpisodeOptions(TypedDict, total=False):
    observe: Sight
    checkpoint: str
    run: str | None
    lineage: str
    purpose: str
    mode: str
    reward: str | Mapping[str, float]
    judge: str | None
    voice: str | None
    policy: str
    self_judging: bool
    company: str | None
    skin: str | None
    viewport: Viewport | tuple[int, int] | Mapping[str, int]
    step_limit: int | None
    lease: int
    wait: float
    rollout: int | None


class Gym(Training, Surrogates):
    def __init__(
        self, api: Api, token: str, server: EmbeddedServer | None = None, others: Sequence[Api] = ()
    ) -> None:
        self.url, self.token = api.url, token
        self._api, self._server = api, server
        self._nodes = [nodes.Node(each) for each in (api, *others)]
        self._shared = Shared(Workplace(trust_env=api.settings["trust_env"]))

    async def tasks(self, *patterns: str, lineage: str = "") -> list[TaskSummary]:
        """The tasks whose ids match any pattern, such as `crm.*`. No pattern gives all.

        With a `lineage`, each task's `partition` is where that lineage has moved it.
        """
        return await self._api.get("tasks", list[TaskSummary], pattern=list(patterns), lineage=lineage)

    async def task(
        self, task: str, seed: int = 0, *, skin: str | None = None, company: str | None = None
    ) -> Task:
        """One seed's whole task, with its checks and solutions. Never show it to an agent."""
        query = {"seed": seed} | {
            name: given for name, given in (("skin", skin), ("company", company)) if given
        }
        return await self._api.get(route("tasks", task), Task, builds=True, **query)

    async def run(
        self, agent: str, checkpoint: str = "", *, lineage: str = "", purpose: str = "policy"
    ) -> str:
        """Begin a run, and give the id that its episodes pass as `run`."""
        request = checked(NewRun, agent=agent, checkpoint=checkpoint, lineage=lineage, purpose=purpose)
        return (await self._api.post("runs", request, Run)).id

    def episode(self, task: str, seed: int = 0, **options: Unpack[EpisodeOptions]) -> Opening[Episode]:
        return Opening(self._episode(task, seed, options))

    async def _episode(self, task: str, seed: int, options: EpisodeOptions) -> Episode:
        sight = options.pop("observe", "both")
        if sight not in get_args(Sight):
            raise BadInput(unknown("observation", sight, get_args(Sight)))
        if isinstance(size := options.get("viewport"), tuple | list):
            options["viewport"] = dict(zip(("width", "height"), size, strict=False))
        options.setdefault("lease", _LEASE_SECONDS)
        options["judge"] = options.get("judge") or os.environ.get("DESKGYM_JUDGE") or None
        options["voice"] = options.get("voice") or os.environ.get("DESKGYM_VOICE") or None
        wait = options.pop("wait", _WAIT_SECONDS)
        if not isinstance(wait, int | float) or not wait >= 0:
            raise BadInput("`wait` takes a number of seconds, from 0.")
        request = checked(NewEpisode, task=task, seed=seed, **options)
        return await Episode.open(self._shared, *await nodes.start(self._nodes, request, wait), sight)

    async def _hacks(self) -> list[Hack]:
        return await self._api.get("hacks", list[Hack])

    async def _probes(self, episode: Episode) -> list[Probe]:
        """The audit's probes, derived from a finished episode that played its task's reference."""
        return (await self._api.post(route("episodes", episode.id, "audit"), None, Audit, slow=True)).results

    async def close(self) -> None:
        """Abort unfinished episodes, and stop the browser and any server that `launch` started."""
        try:
            await asyncio.gather(*(episode.close() for episode in list(self._shared.live)))
        finally:
            server, self._server = self._server, None
            await asyncio.gather(
                self._shared.chromium.close(),
                self._shared.workplace.close(),
                *(node.close() for node in self._nodes),
                *([server.stop()] if server else []),
            )

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()


def launch(*, home: str | Path | None = None) -> Opening[Gym]:
    """Start a server of our own on free loopback ports. It never outlives this process."""
    return Opening(_launch(Path(home).expanduser().resolve() if home else None))


async def _launch(home: Path | None) -> Gym:
    server = await EmbeddedServer.start(home=home)
    return Gym(Api(server.control_url, server.token), server.token, server)


def connect(url: str | Sequence[str] | None = None, token: str | None = None) -> Opening[Gym]:
    """Use a running server's control port. The defaults are `DESKGYM_URL` and `DESKGYM_TOKEN`.

    Episodes are spread over several URLs, in a list or with commas between them. These must share a registry.
    """
    return Opening(_connect(url or os.environ.get("DESKGYM_URL"), token or os.environ.get("DESKGYM_TOKEN")))


async def _connect(url: str | Sequence[str] | None, token: str | None) -> Gym:
    if not (urls := nodes.urls_in(url or "")) or not token:
        raise BadInput("A running server needs a URL and a token: set DESKGYM_URL and DESKGYM_TOKEN.")
    apis = [Api(each, token) for each in urls]
    try:
        first, *others = await nodes.answering_first(apis)
        await first.get("tasks", list[TaskSummary])
    except BaseException:
        await asyncio.gather(*(api.close() for api in apis))
        raise
    return Gym(first, token, others=others)
