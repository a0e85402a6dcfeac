"""A worker: a node and a browser of its own, which play the rollouts of planned runs."""

import asyncio
import logging
import os
import time

from celery import Celery

from deskgym import agents, aio
from deskgym.agents.base import Agent
from deskgym.client.api import Api
from deskgym.client.embedded import Address, EmbeddedServer
from deskgym.consuming import consume
from deskgym.errors import AtCapacity, DeskgymError, Outage
from deskgym.loop import LoopThread
from deskgym.runs import plans
from deskgym.runs.workers import side_by_side
from deskgym.spec.runs import JOB, QUEUE, Settings

logger = logging.getLogger("deskgym.worker")
REMEMBERED_RUNS = 100
TURN_SECONDS = 3
PAUSE_SECONDS = 2
"""After an error, so that a sick worker leaves the run's next tries to the others."""


class Worker:
    def __init__(self, address: Address | None = None) -> None:
        self._address = address
        self._gym: aio.Gym | None = None
        self._keeper: asyncio.Task[None] | None = None
        self._opening = asyncio.Lock()
        self._agents: dict[tuple[str, bool], Agent] = {}
        self._settings: dict[str, Settings] = {}

    async def start(self) -> None:
        await self.gym()
        self._keeper = asyncio.create_task(self._keep_up())

    async def gym(self) -> aio.Gym:
        """A server of our own is started again if it has died."""
        async with self._opening:
            server = self._gym and self._gym._server
            if self._gym and server and server.process.poll() is not None:
                logger.error("The worker's server has stopped, and is started again.")
                dead, self._gym = self._gym, None
                await dead.close()
            self._gym = self._gym or await self._open()
            return self._gym

    async def _open(self) -> aio.Gym:
        if os.environ.get("DESKGYM_URL"):
            return await aio.connect()
        server = await EmbeddedServer.start(self._address, log_to_stderr=self._address is not None)
        return aio.Gym(Api(server.control_url, server.token), server.token, server)

    async def _keep_up(self) -> None:
        """So that its health and metrics answer while no job comes."""
        while True:
            await asyncio.sleep(PAUSE_SECONDS)
            try:
                await self.gym()
            except Outage as outage:
                logger.error("%s", outage)

    async def play_next(self, run: str) -> bool:
        """Whether a rollout was waiting."""
        gym = await self.gym()
        settings = await self._settings_of(gym, run)
        result = await plans.play_next(gym, run, settings, lambda: self._agent(settings))
        if result:
            verdict = result.verdict
            about = {"episode": result.id, "run": run, "status": verdict.status, "error": verdict.error}
            said = " ".join(filter(None, [verdict.status, verdict.error]))
            logger.info("%s on seed %s: %s", verdict.task, verdict.seed, said, extra=about)
            await asyncio.sleep(PAUSE_SECONDS * (verdict.status == "errored"))
        return result is not None

    async def play_a_while(self, run: str) -> None:
        """Celery hands a thread its next job too slowly for rollouts that take a moment."""
        began = time.monotonic()
        while await self.play_next(run) and time.monotonic() < began + TURN_SECONDS:
            pass

    async def play_out(self, run: str, concurrency: int) -> None:
        """With no broker: until the run is over, whoever else plays it."""

        async def work() -> None:
            while True:
                try:
                    if await self.play_next(run):
                        continue
                    if (await plans.status((await self.gym())._api, run)).over:
                        return
                except Outage as outage:
                    if not isinstance(outage, AtCapacity) and not (self._gym and self._gym._server):
                        raise
                    logger.error("%s", outage)
                    await asyncio.sleep(PAUSE_SECONDS)
                await asyncio.sleep(plans.POLL_SECONDS)

        await side_by_side(work, concurrency)

    async def _settings_of(self, gym: aio.Gym, run: str) -> Settings:
        """They never change, and the status that holds them counts all of the run's rollouts."""
        if (settings := self._settings.get(run)) is None:
            settings = (await plans.status(gym._api, run)).settings
            if len(self._settings) >= REMEMBERED_RUNS:
                self._settings.clear()
            self._settings[run] = settings
        return settings

    def _agent(self, settings: Settings) -> Agent:
        key = settings.agent, settings.screenshots
        if key not in self._agents:
            self._agents[key] = agents.load(settings.agent, screenshots=settings.screenshots)
        return self._agents[key]

    async def close(self) -> None:
        if self._keeper:
            self._keeper.cancel()
        await asyncio.gather(*(agent.close() for agent in self._agents.values()))
        if self._gym:
            await self._gym.close()


def serve(broker: str, concurrency: int, address: Address) -> None:
    """Take jobs from Celery until told to stop. Rollouts that are under way then finish first."""
    loop, worker = LoopThread(), Worker(address)
    app = Celery("deskgym", broker=broker, set_as_current=False, fixups=[])

    # A job is acknowledged as it begins, so Redis's visibility timeout can't hand out a long one again.
    @app.task(name=JOB, ignore_result=True, acks_late=False)
    def rollout(run: str) -> None:
        try:
            loop.run(worker.play_a_while(run))
        except DeskgymError as error:
            logger.error("A job of run %s was dropped: %s", run, error, extra={"run": run})
            time.sleep(PAUSE_SECONDS)

    try:
        loop.run(worker.start())
        logger.info("Ready to play %s rollouts at once.", concurrency)
        consume(app, QUEUE, concurrency, prefetch=1)
    finally:
        loop.close(worker.close())
