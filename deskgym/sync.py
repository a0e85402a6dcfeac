"""The blocking SDK: `deskgym.aio` on a thread of its own. The methods are documented there."""

import atexit
from collections.abc import Callable, Coroutine, Sequence
from functools import wraps
from pathlib import Path
from typing import Any, Concatenate, Literal, ParamSpec, Self, TypeVar, Unpack

from deskgym import aio
from deskgym.aio.gym import EpisodeOptions
from deskgym.loop import LoopThread
from deskgym.spec.actions import Observation, Outcome
from deskgym.spec.control import Progress, Trace, Usage
from deskgym.spec.verdict import Verdict

_P = ParamSpec("_P")
_T = TypeVar("_T")


class Episode:
    def __init__(self, loop: LoopThread, episode: aio.Episode) -> None:
        self._loop, self._episode = loop, episode
        self.id, self.task, self.version, self.seed = episode.id, episode.task, episode.version, episode.seed
        self.prompt, self.url, self.files = episode.prompt, episode.url, episode.files
        self.step_limit, self.mode = episode.step_limit, episode.mode
        self.tools, self.token = episode.tools, episode.token
        self.company, self.skin = episode.company, episode.skin
        self.instance, self.versions = episode.instance, episode.versions

    @property
    def steps(self) -> int:
        return self._episode.steps

    @property
    def done(self) -> bool:
        return self._episode.done

    @property
    def verdict(self) -> Verdict | None:
        return self._episode.verdict

    @property
    def context_options(self) -> dict[str, Any]:
        return self._episode.context_options

    def observe(self) -> Observation:
        return self._loop.run(self._episode.observe())

    def step(self, action: object) -> aio.Step:
        return self._loop.run(self._episode.step(action))

    def record(self, action: object, screenshot: bytes | None = None, *, url: str = "") -> aio.Step:
        return self._loop.run(self._episode.record(action, screenshot, url=url))

    def progress(self) -> Progress:
        return self._loop.run(self._episode.progress())

    def trace(self) -> Trace:
        return self._loop.run(self._episode.trace())

    def fork(self) -> "Episode":
        return Episode(self._loop, self._loop.run(self._episode.fork()))

    def finish(
        self,
        answer: object = None,
        outcome: Outcome | None = None,
        *,
        usage: Usage | None = None,
        ending: Literal["agent", "time_limit"] = "agent",
    ) -> Verdict:
        return self._loop.run(self._episode.finish(answer, outcome, usage=usage, ending=ending))

    def abort(self, reason: str) -> Verdict:
        return self._loop.run(self._episode.abort(reason))

    def close(self) -> None:
        if not self.done:
            self._loop.run(self._episode.close())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _blocking(
    method: Callable[Concatenate[aio.Gym, _P], Coroutine[Any, Any, _T]],
) -> Callable[Concatenate["Gym", _P], _T]:
    @wraps(method)
    def call(gym: "Gym", /, *args: _P.args, **kwargs: _P.kwargs) -> _T:
        return gym._loop.run(method(gym._gym, *args, **kwargs))

    return call


class Gym:
    def __init__(self, opening: Coroutine[Any, Any, aio.Gym]) -> None:
        self._loop = LoopThread()
        try:
            self._gym = self._loop.run(opening)
        except BaseException:
            self._loop.close()
            raise
        self.url, self.token = self._gym.url, self._gym.token
        atexit.register(self.close)

    tasks = _blocking(aio.Gym.tasks)
    task = _blocking(aio.Gym.task)
    run = _blocking(aio.Gym.run)
    sample = _blocking(aio.Gym.sample)
    suite = _blocking(aio.Gym.suite)
    place = _blocking(aio.Gym.place)
    rules = _blocking(aio.Gym.rules)
    moves = _blocking(aio.Gym.moves)
    ledger = _blocking(aio.Gym.ledger)
    add_benchmark = _blocking(aio.Gym.add_benchmark)
    review_queue = _blocking(aio.Gym.review_queue)
    review = _blocking(aio.Gym.review)
    trace = _blocking(aio.Gym.trace)
    rescore = _blocking(aio.Gym.rescore)
    gate = _blocking(aio.Gym.gate)
    coverage = _blocking(aio.Gym.coverage)
    export = _blocking(aio.Gym.export)
    prune = _blocking(aio.Gym.prune)
    fit_surrogate = _blocking(aio.Gym.fit_surrogate)
    surrogates = _blocking(aio.Gym.surrogates)
    awaited_outcomes = _blocking(aio.Gym.awaited_outcomes)
    add_outcomes = _blocking(aio.Gym.add_outcomes)

    def episode(self, task: str, seed: int = 0, **options: Unpack[EpisodeOptions]) -> Episode:
        return Episode(self._loop, self._loop.run(self._gym.episode(task, seed, **options)))

    def close(self) -> None:
        atexit.unregister(self.close)
        self._loop.close(last=self._gym.close())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def launch(*, home: str | Path | None = None) -> Gym:
    """Start a server of our own on free loopback ports. It never outlives this process."""
    return Gym(aio.launch(home=home))


def connect(url: str | Sequence[str] | None = None, token: str | None = None) -> Gym:
    """Use one running server, or several. The defaults are `DESKGYM_URL` and `DESKGYM_TOKEN`."""
    return Gym(aio.connect(url, token))
