"""What the runner asks of an agent."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field

from deskgym.aio import Episode, Gym
from deskgym.aio.storable import storable
from deskgym.browser.session import Sight
from deskgym.errors import BadInput
from deskgym.spec.actions import Finish, parse_action
from deskgym.spec.control import Usage
from deskgym.spec.task import Mode


@dataclass
class Attempt:
    """One episode being played. What an agent writes here survives its time limit."""

    gym: Gym
    episode: Episode
    rollout: int
    seconds: float
    usage: Usage = field(default_factory=Usage)
    note: str | None = None


class Agent(ABC):
    sight: Sight = "tree"
    uses_our_browser = True
    """If so, the browser is opened before the agent's time starts."""
    scripted = False
    """If so, its episodes say nothing of how hard a task is."""
    modes: tuple[Mode, ...] = ("browser", "tools")
    """The first is the one that it plays in unless it is told."""

    def require(self, mode: str, sight: Sight) -> None:
        """Refuse, before any episode, what this agent could not play."""
        if mode not in self.modes:
            raise BadInput(f"This agent can't play in {mode} mode. Use --mode {self.modes[0]}.")
        if self.sight == "screenshot" and (mode == "tools" or sight in ("tree", "none")):
            raise BadInput(
                "This agent works from screenshots. Use browser mode, and observe screenshot or both."
            )

    @abstractmethod
    async def play(self, attempt: Attempt) -> Finish:
        """Act until done. Cancellation means that time is up, or that the episode was given up."""

    async def close(self) -> None:  # noqa: B027
        """Release what the agent's episodes shared."""


def as_finish(returned: object) -> Finish:
    """Users' agents give an answer, or a whole `finish` action when they have an outcome to report."""
    try:
        action = parse_action(returned)
    except ValueError:
        action = None
    return action if isinstance(action, Finish) else Finish(answer=storable(returned))
