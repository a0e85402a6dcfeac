import asyncio

import httpx
import pytest

from deskgym.agents.base import Agent
from deskgym.spec.actions import Finish


class Busy(Agent):
    """Works on, unaware that somebody else has ended its episode."""

    uses_our_browser = False
    returned = False

    def __init__(self, ending, body, seconds):
        self.ending, self.body, self.seconds = ending, body, seconds

    async def play(self, attempt):
        async with httpx.AsyncClient(**attempt.gym._api.settings) as http:
            reply = await http.post(f"episodes/{attempt.episode.id}/{self.ending}", json=self.body)
        reply.raise_for_status()
        await asyncio.sleep(self.seconds)
        self.returned = True
        return Finish()


@pytest.mark.parametrize("mode", ["tools", "browser"])
def test_an_agent_whose_episode_is_given_up_is_stopped_and_is_not_said_to_be_out_of_time(play, mode):
    agent = Busy("abort", {"reason": "Called off."}, seconds=60)
    result = play(agent, mode=mode, lease=4, retries=0)
    assert (result.verdict.status, result.verdict.error, result.note) == ("errored", "Called off.", None)
    assert not agent.returned


def test_an_agent_whose_episode_is_graded_is_left_to_end_by_itself(play):
    agent = Busy("finish", {}, seconds=2.5)
    result = play(agent, mode="tools", lease=4)
    assert (result.verdict.status, agent.returned) == ("failed", True)
