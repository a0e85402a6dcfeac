"""`deskgym/Desk-v0`, which importing this module registers with Gymnasium."""

import io
import json
import os
import string
import threading
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Unpack, get_args

import deskgym
from deskgym.adapters import needs_extra
from deskgym.aio.gym import EpisodeOptions
from deskgym.browser.origin import path_of
from deskgym.browser.session import Sight
from deskgym.client.api import checked
from deskgym.errors import BadInput, Outage
from deskgym.spec import chat
from deskgym.spec.actions import Finish, Observation, parse_action
from deskgym.spec.base import unknown
from deskgym.spec.control import EpisodeInfo, Viewport

with needs_extra("gymnasium"):
    import gymnasium
    import numpy as np
    from gymnasium import spaces
    from PIL import Image

__all__ = ["DeskEnv"]

_SEEDS = 2**31


class _AnyText(spaces.Space[str]):
    """Gymnasium's `Text` needs an alphabet and a length, and pages keep to neither."""

    @property
    def is_np_flattenable(self) -> bool:
        return False

    def sample(self, mask: Any = None, probability: Any = None) -> str:
        return "".join(self.np_random.choice(list(string.ascii_letters), size=12))

    def contains(self, x: Any) -> bool:
        return isinstance(x, str)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _AnyText)

    def __repr__(self) -> str:
        return "AnyText()"


class _Gyms:
    """The environments of one process share a server and a browser, until the last of them closes."""

    def __init__(self) -> None:
        self.forget()

    def forget(self) -> None:
        self._lock = threading.Lock()
        self._open: dict[tuple[str | None, str | None], tuple[deskgym.Gym, set[int]]] = {}

    def join(self, user: object, url: str | None, token: str | None) -> deskgym.Gym:
        with self._lock:
            if (url, token) not in self._open:
                self._open[url, token] = deskgym.connect(url, token) if url else deskgym.launch(), set()
            gym, users = self._open[url, token]
            users.add(id(user))
            return gym

    def leave(self, user: object) -> None:
        with self._lock:
            for address, (gym, users) in list(self._open.items()):
                users.discard(id(user))
                if not users:
                    del self._open[address]
                    gym.close()


_gyms = _Gyms()
# A gym's threads do not survive the fork that starts a vector environment's worker.
os.register_at_fork(after_in_child=_gyms.forget)


class DeskEnv(gymnasium.Env[dict[str, Any], Any]):
    """Nothing starts until the first `reset`. Any other keyword is an option of `gym.episode`."""

    metadata = {"render_modes": ["rgb_array"], "render_fps": 1}

    def __init__(
        self,
        task: str | Sequence[str] = (),
        *,
        url: str | None = None,
        token: str | None = None,
        render_mode: str | None = None,
        **options: Unpack[EpisodeOptions],
    ) -> None:
        for name in options.keys() - EpisodeOptions.__annotations__.keys():
            raise BadInput(unknown("option", name, ["task", *EpisodeOptions.__annotations__]))
        sight = options.get("observe", "both")
        if sight not in get_args(Sight):
            raise BadInput(unknown("observation", sight, get_args(Sight)))
        if render_mode not in (None, "rgb_array"):
            raise BadInput(unknown("render mode", render_mode, ["rgb_array"]))
        self.render_mode = render_mode
        self._patterns = [task] if isinstance(task, str) else list(task)
        self._address, self._options = (url or os.environ.get("DESKGYM_URL"), token), options
        self._tasks: list[str] = []
        self._episode: deskgym.Episode | None = None
        self._screenshot: bytes | None = None

        parts: dict[str, spaces.Space[Any]] = {
            key: _AnyText() for key in ("prompt", "url", "result", "error")
        }
        in_browser = options.get("mode") != "tools"
        if in_browser and sight in ("tree", "both", "marks"):
            parts["tree"] = _AnyText()
        if in_browser and sight in ("screenshot", "both", "marks"):
            size = _viewport(options.get("viewport", Viewport()))
            parts["screenshot"] = spaces.Box(0, 255, (size.height, size.width, 3), np.uint8)
        self._parts = list(parts)
        self.observation_space, self.action_space = spaces.Dict(parts), _AnyText()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Any], dict[str, Any]]:
        super().reset(seed=seed)
        options = options or {}
        for name in options.keys() - {"task"}:
            raise BadInput(unknown("option of reset", name, ["task"]))
        self._leave_episode()
        gym = _gyms.join(self, *self._address)
        task = options.get("task") or self._draw(gym)
        instance = int(self.np_random.integers(_SEEDS)) if seed is None else seed % _SEEDS
        self._episode = episode = gym.episode(task, instance, **self._options)
        info = {"episode_id": episode.id, "task": episode.task, "seed": episode.seed}
        tools = {"tools": [tool.model_dump() for tool in episode.tools]} if episode.mode == "tools" else {}
        return self._observation(episode, episode.observe()), info | tools

    def _draw(self, gym: deskgym.Gym) -> str:
        if not self._tasks:
            listed = gym.tasks(*self._patterns, lineage=self._options.get("lineage", ""))
            self._tasks = [task.id for task in listed if self._patterns or task.partition == "train"]
        if not self._tasks:
            raise BadInput("No task is in the train partition. Name some with task=.")
        return self._tasks[self.np_random.integers(len(self._tasks))]

    def step(self, action: Any) -> tuple[dict[str, Any], float, bool, bool, dict[str, Any]]:
        """`action` is JSON text or a dictionary. Gymnasium can't say "errored", so that raises `Outage`."""
        if self._episode is None:
            raise gymnasium.error.ResetNeeded("Call reset before step.")
        if isinstance(action, str):
            with suppress(ValueError, RecursionError):
                action = json.loads(action)
        step = self._episode.step(action)
        if step.verdict and step.verdict.status == "errored":
            raise Outage(f"The episode {self._episode.id} errored, and has no reward: {step.verdict.error}")
        assert step.reward is not None
        finished = step.done and (_is_finish(action) or _came_to_its_end(self._episode))
        info = {"verdict": step.verdict, "is_success": step.verdict.passed} if step.verdict else {}
        seen = self._observation(self._episode, step.observation)
        return seen, float(step.reward), finished, step.done and not finished, info

    def _observation(self, episode: deskgym.Episode, seen: Observation) -> dict[str, Any]:
        self._screenshot = seen.screenshot or self._screenshot
        whole = {
            "prompt": chat.request(episode.mode, episode.prompt, episode.files),
            # The port differs from server to server, and a seed must fix the observation.
            "url": path_of(seen.url),
            "tree": seen.tree or "",
            "screenshot": self._pixels(),
            "result": "" if seen.result is None else json.dumps(seen.result, ensure_ascii=False),
            "error": seen.error or "",
        }
        return {key: whole[key] for key in self._parts}

    def _pixels(self) -> Any:
        return np.array(Image.open(io.BytesIO(self._screenshot)).convert("RGB")) if self._screenshot else None

    def render(self) -> Any:
        if self.render_mode and "screenshot" not in self._parts:
            raise BadInput('Rendering needs screenshots: use browser mode, and observe="both".')
        return self._pixels() if self.render_mode else None

    def _leave_episode(self) -> None:
        episode, self._episode, self._screenshot = self._episode, None, None
        if episode:
            episode.close()

    def close(self) -> None:
        try:
            self._leave_episode()
        finally:
            _gyms.leave(self)


def _viewport(given: Any) -> Viewport:
    if isinstance(given, tuple | list):
        given = zip(("width", "height"), given, strict=False)
    return checked(Viewport, **dict(given))


def _came_to_its_end(episode: deskgym.Episode) -> bool:
    """A continuous task ends by itself, and that is no truncation."""
    if not (episode.verdict and episode.verdict.continuous):
        return False
    own = episode._episode
    return episode._loop.run(own._api.get(own._route(), EpisodeInfo)).ending == "task"


def _is_finish(action: object) -> bool:
    try:
        return isinstance(parse_action(action), Finish)
    except ValueError:
        return False


gymnasium.register("deskgym/Desk-v0", entry_point=f"{__name__}:DeskEnv")
