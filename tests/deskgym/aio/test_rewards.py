import pytest

from deskgym.errors import BadInput
from deskgym.spec.references import Replay

TASK = "crm.new-account"


def test_dense_step_rewards_add_up_to_the_verdicts_across_a_fork(gym):
    *steps, last, finish = gym.task(TASK).solutions[-1].actions
    replay, rewards = Replay(), []
    with gym.episode(TASK, mode="tools", reward="dense") as episode:
        for action in steps:
            step = episode.step(replay.resolve(action))
            replay.note(action, step.observation)
            rewards.append(step.reward)
        with episode.fork() as twin:
            rest = [twin.step(replay.resolve(action)).reward for action in (last, finish)]
        assert episode.step(finish).reward == 0
    assert [reward for reward in rewards if reward] == [0.2]
    assert rest == pytest.approx([0.2, 0.6])
    assert (episode.verdict.reward, twin.verdict.reward) == (0.2, 1)


@pytest.mark.parametrize("reward", ["densest", {}, {"speed": 1}, {"outcome": 0}])
def test_an_unknown_reward_is_refused(gym, reward):
    with pytest.raises(BadInput, match="reward"):
        gym.episode(TASK, reward=reward)
