"""Play "Run the territory" from Python, with a strategy of your own or with one of the baselines."""

from typing import TYPE_CHECKING, cast

from deskgym.errors import AgentError, BadInput
from deskgym.territory.baselines import BASELINES, Overview, Strategy

if TYPE_CHECKING:
    from deskgym.aio import Episode

__all__ = ["BASELINES", "TASK", "play"]

TASK = "territory.run-the-territory"
WEEK_MINUTES = 7 * 24 * 60


async def play(episode: "Episode", strategy: Strategy) -> list[float]:
    """Play a tool-mode episode to its end, and give each week's reward.

    Each week, `strategy` gets the result of `get_territory`, and gives the arguments of `manage_territory`.
    """
    if (episode.task, episode.mode) != (TASK, "tools"):
        raise BadInput(f"A strategy plays {TASK} in tool mode, not {episode.task} in {episode.mode} mode.")
    rewards: list[float] = []

    async def step(**action: object) -> object:
        taken = await episode.step(action)
        rewards[-1] += taken.reward or 0
        if taken.observation.error and not taken.done:
            raise AgentError(f"Week {len(rewards)} was refused: {taken.observation.error}")
        return taken.observation.result

    while not episode.done:
        rewards.append(0)
        seen = await step(type="call", tool="get_territory")
        if not episode.done and (decisions := strategy(cast(Overview, seen))):
            await step(type="call", tool="manage_territory", arguments=decisions)
        if not episode.done:
            await step(type="wait", minutes=WEEK_MINUTES)
    return rewards
