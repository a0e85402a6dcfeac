"""One episode: our browser if it is wanted, the record of each step, and the verdict."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from typing import Any, Literal, Self
from urllib.parse import urlencode
from zoneinfo import ZoneInfo

from deskgym.aio.opening import Opening
from deskgym.aio.storable import storable
from deskgym.browser.chromium import Chromium
from deskgym.browser.origin import context_options, path_of, require_world
from deskgym.browser.session import Session, Sight
from deskgym.client.api import checked, route
from deskgym.client.nodes import Node
from deskgym.client.workplace import Workplace
from deskgym.errors import AtCapacity, DeskgymError, EpisodeEnded, Outage
from deskgym.spec import control
from deskgym.spec.actions import (
    MAX_TEXT,
    Action,
    Ask,
    Call,
    Finish,
    Observation,
    Outcome,
    Wait,
    actions_of,
    parse_action,
)
from deskgym.spec.control import EpisodeInfo, Mark, NewStep, StepReceipt, Tool, Usage
from deskgym.spec.verdict import Verdict

_WATCH_SECONDS = 15


@dataclass(frozen=True)
class Step:
    """For the trainer. Show the agent `observation` alone."""

    observation: Observation
    reward: float | None
    done: bool
    verdict: Verdict | None = None


@dataclass
class Shared:
    """What the episodes of one gym have in common."""

    workplace: Workplace
    chromium: Chromium = field(default_factory=Chromium)
    live: set["Episode"] = field(default_factory=set)


class Episode:
    def __init__(
        self, shared: Shared, node: Node, info: EpisodeInfo, sight: Sight, path: str | None = None
    ) -> None:
        self.id, self.task, self.version, self.seed = info.id, info.task, info.version, info.seed
        self.prompt, self.files, self.step_limit = info.prompt, info.files, info.step_limit
        self.url = f"{info.url}?{urlencode({'next': path})}" if path else info.url
        self.mode, self.token, self.steps = info.mode, info.token, info.steps
        self.company, self.skin = info.company, info.skin
        self.instance, self.versions, self._earned = info.instance, info.versions, info.earned
        self.tools: list[Tool] = []
        self.verdict: Verdict | None = None
        self._shared, self._node, self._api, self._info, self._sight = shared, node, node.api, info, sight
        self._session: Session | None = None
        self._seen: Observation | None = None
        self._busy = asyncio.Lock()
        shared.live.add(self)
        node.leases.keep(info.id, info.lease)

    @classmethod
    async def open(cls, shared: Shared, node: Node, info: EpisodeInfo, sight: Sight) -> Self:
        episode = cls(shared, node, info, sight)
        if info.mode == "tools":
            async with episode._live():
                episode.tools = await shared.workplace.tools(info)
        return episode

    @property
    def done(self) -> bool:
        return self.verdict is not None

    @property
    def context_options(self) -> dict[str, Any]:
        """For your own Playwright: `browser.new_context(**episode.context_options)`."""
        return context_options(self.url, self._info.zone, self._info.viewport)

    async def observe(self) -> Observation:
        """Look at the page. The first look starts our browser. In tool mode, the last observation again."""
        async with self._live():
            if self.mode == "tools":
                return self._seen or Observation(url="/api/")
            if self._session is None or self._seen is None:
                return (await self._window())[1]
            self._seen = await self._session.observe(self._sight)
            return self._seen

    async def step(self, action: object) -> Step:
        """Do one action. A malformed or impossible one counts too, and is the observation's `error`."""
        async with self._live():
            try:
                return await self._step(action)
            except EpisodeEnded:
                return await self._last_step(await self._ask_for_verdict())

    async def _step(self, given: object) -> Step:
        action: Action | None
        try:
            action, error = parse_action(given), None
        except ValueError as malformed:
            action, error = None, str(storable(str(malformed)))
        if action and action.type not in (usable := actions_of(self.mode)):
            mode = "tool" if self.mode == "tools" else self.mode
            error = f"There is no {action.type} in {mode} mode. Use {', '.join(usable)}."
            action = None
        if isinstance(action, Finish):
            # Whatever the record of this step is paid belongs in the one reward that it returns.
            recorded = await self._record(given, None)
            self._earned -= recorded.reward or 0
            return await self._last_step(await self._finish(action.answer, action.outcome))
        play = self._by_tool if self.mode == "tools" else self._by_browser
        if isinstance(action, Ask):
            seen = await play(None, None)
            said = await self._api.post(self._route("ask"), action, control.Reply, slow=True)
            self._seen = seen.model_copy(update={"result": said.model_dump()})
        else:
            self._seen = await play(action, error)
        played = self._session if action and not isinstance(action, Ask) else None
        return await self._record(given, self._seen, played.marks if played else ())

    async def _by_browser(self, action: Action | None, error: str | None) -> Observation:
        if self._sight == "none" and self._session is None and isinstance(action, Wait | None):
            # Another harness has the page, and only needs the clock or the requester from us.
            if action:
                await self._wait(action)
            return Observation(url="", error=error)
        session, _ = await self._window()
        if isinstance(action, Wait):
            await self._wait(action)
        if action:
            error = await session.act(action)
        return await session.observe(self._sight, error)

    async def _by_tool(self, action: Action | None, error: str | None) -> Observation:
        if isinstance(action, Call):
            return await self._shared.workplace.call(self._info, action)
        if isinstance(action, Wait):
            now = (await self._wait(action)).now.astimezone(ZoneInfo(self._info.zone))
            return Observation(url="/api/", result={"now": now.isoformat(timespec="seconds")})
        return Observation(url="/api/", error=error)

    async def _wait(self, action: Wait) -> control.Clock:
        return await self._api.post(
            self._route("wait"), control.Waiting(minutes=action.minutes), control.Clock, slow=True
        )

    async def record(self, action: object, screenshot: bytes | None = None, *, url: str = "") -> Step:
        """Add a step that your own harness has played to the trace. It counts towards the step limit."""
        seen = checked(Observation, url=url, screenshot=screenshot) if url or screenshot else None
        async with self._live():
            try:
                return await self._record(action, seen)
            except EpisodeEnded:
                return await self._last_step(await self._ask_for_verdict())

    async def progress(self) -> control.Progress:
        """Which checks hold just now. For the trainer, never for the agent."""
        return await self._api.get(self._route("progress"), control.Progress)

    async def trace(self) -> control.Trace:
        return await self._api.get(self._route("trace"), control.Trace)

    def fork(self) -> Opening["Episode"]:
        """A second episode with this one's saved state and page. Unsaved input stays here."""
        return Opening(self._fork())

    async def _fork(self) -> "Episode":
        async with self._live():
            info = await self._api.post(self._route("fork"), None, EpisodeInfo)
            path = path_of(self._session.url) if self._session else None
            twin = Episode(self._shared, self._node, info, self._sight, path)
            if self.mode == "tools":
                twin.tools, twin._seen = self.tools, self._seen
            return twin

    async def finish(
        self,
        answer: object = None,
        outcome: Outcome | None = None,
        *,
        usage: Usage | None = None,
        ending: Literal["agent", "time_limit"] = "agent",
    ) -> Verdict:
        """Grade the state reached. An episode that has ended keeps the verdict that it has."""
        async with self._busy:
            if self.verdict and (self.verdict.status == "errored" or not usage):
                return self.verdict
            try:
                return await self._end(await self._finish(answer, outcome, usage, ending))
            except Outage as outage:
                return await self.abort(str(outage))

    async def _finish(
        self, answer: object, outcome: Outcome | None, usage: Usage | None = None, ending: str = "agent"
    ) -> Verdict:
        body = checked(
            control.Finishing, answer=storable(answer), outcome=outcome, usage=usage or Usage(), ending=ending
        )
        if self._session:
            # A page shows no sign that its background requests went nowhere.
            await require_world(self.url)
        return await self._api.post(self._route("finish"), body, Verdict, slow=True)

    async def abort(self, reason: str) -> Verdict:
        """End as `errored`, with no reward: for failures that are not the agent's."""
        if self.verdict:
            return self.verdict
        body = control.Aborting(reason=str(storable(str(reason), 2000)) or "Aborted.")
        verdict = Verdict.errored(self.task, self.seed, body.reason)
        with suppress(DeskgymError):
            verdict = await self._api.post(self._route("abort"), body, Verdict)
        return await self._end(verdict)

    async def close(self) -> None:
        """An episode that is left unfinished is aborted."""
        await self.abort("The episode was left unfinished.")

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    def _route(self, *tail: str) -> str:
        return route("episodes", self.id, *tail)

    @asynccontextmanager
    async def _live(self) -> AsyncIterator[None]:
        async with self._busy:
            if self.verdict:
                raise EpisodeEnded(f"The episode {self.id} has ended.")
            try:
                yield
            except AtCapacity:
                raise
            except Outage as outage:
                await self.abort(str(outage))
                raise

    async def _window(self) -> tuple[Session, Observation]:
        if self._session is None:
            info, chromium = self._info, self._shared.chromium
            session = await Session.open(
                chromium, self.url, zone=info.zone, viewport=info.viewport, files=info.files
            )
            if self.verdict:
                await session.close()
                raise EpisodeEnded(f"The episode {self.id} has ended.")
            self._session = session
        if self._seen is None:
            self._seen = await self._session.observe(self._sight)
            await self._api.post(self._route("steps"), NewStep(observation=self._seen), StepReceipt)
        return self._session, self._seen

    async def _record(self, action: object, seen: Observation | None, marks: Sequence[Mark] = ()) -> Step:
        # To the server, a step with no action is the first observation.
        stored = "null" if action is None else storable(action, 3 * MAX_TEXT)
        body = NewStep(action=stored, observation=seen, marks=[*marks])
        receipt = await self._api.post(self._route("steps"), body, StepReceipt)
        self.steps = receipt.steps
        self._earned += receipt.reward or 0
        if receipt.verdict:
            await self._end(receipt.verdict)
        return Step(seen or Observation(url=""), receipt.reward, self.done, self.verdict)

    async def _until_errored(self) -> None:
        """Wait until the server has given the episode up, whoever told it to."""
        while True:
            await asyncio.sleep(min(self._info.lease / 4, _WATCH_SECONDS))
            with suppress(DeskgymError):
                if (await self._api.get(self._route(), EpisodeInfo)).status == "errored":
                    return

    async def _ask_for_verdict(self) -> Verdict:
        """The server has ended the episode by itself, at a limit or on expiry."""
        return await self._api.post(self._route("finish"), control.Finishing(), Verdict)

    async def _last_step(self, verdict: Verdict) -> Step:
        await self._end(verdict)
        rest = None if verdict.reward is None else verdict.reward - self._earned
        return Step(self._seen or Observation(url=""), rest, True, verdict)

    async def _end(self, verdict: Verdict) -> Verdict:
        self.verdict = verdict
        self._node.leases.drop(self.id)
        self._shared.live.discard(self)
        session, self._session = self._session, None
        if session:
            await asyncio.shield(session.close())
        return verdict
