"""The territory's rewards and endings, through the real server."""

import asyncio
import json

import pytest

import deskgym
from deskgym import territory
from deskgym.territory import BASELINES, TASK

WEEK = {"type": "wait", "minutes": 7 * 24 * 60}


def call(tool, **arguments):
    return {"type": "call", "tool": tool, "arguments": arguments}


@pytest.fixture
def play(server):
    async def whole(strategy, task=TASK, **options):
        async with (
            deskgym.aio.connect(server.control_url, server.token) as gym,
            gym.episode(task, mode="tools", **options) as episode,
        ):
            return await territory.play(episode, strategy), episode.verdict, await episode.trace()

    return lambda *given, **options: asyncio.run(whole(*given, **options))


def test_each_week_pays_its_change_in_net_worth_and_sparse_pays_it_all_at_the_end(play):
    seen = []
    weekly, verdict, trace = play(lambda each: seen.append(each) or BASELINES["heuristic"](each))
    opening = seen[0]["opening_worth"]
    assert weekly[:-1] == pytest.approx([each["last_week"]["profit"] / opening for each in seen[1:]])
    assert sum(weekly) == pytest.approx(verdict.reward) == verdict.components["profit"] / opening
    assert (len(weekly), verdict.passed, verdict.continuous, trace.episode.ending) == (16, True, True, "task")

    at_the_end, same, _ = play(BASELINES["heuristic"], reward="sparse")
    assert at_the_end == [0] * 15 + [verdict.reward]
    assert same.journal_digest == verdict.journal_digest


def test_stopping_early_loses_as_much_as_idling_and_weights_cost_more(play, gym):
    _, idle, _ = play(BASELINES["idle"])
    with gym.episode(TASK, mode="tools", reward={"retention": 0.5, "compliance": 0.25}) as episode:
        steps = [episode.step(WEEK), episode.step({"type": "finish"})]
    assert episode.verdict.components["profit"] == idle.components["profit"] < 0
    charge = 0.5 + 0.25 * (1 - idle.components["compliance"])
    assert 0.5 < charge == pytest.approx(idle.reward - sum(step.reward for step in steps))


def test_the_ledger_leaves_a_trainers_weights_out_and_an_export_keeps_them_apart(gym, tmp_path):
    paid = []
    for reward in ("dense", {"retention": 0.5}):
        with gym.episode(TASK, mode="tools", reward=reward, checkpoint="weighed") as episode:
            paid.append(episode.step({"type": "finish"}).reward)
    [row] = gym.ledger(TASK, checkpoint="weighed").rows
    assert (row.reward, paid[1]) == pytest.approx((paid[0], paid[0] - 0.5))
    gym.export(file := tmp_path / "groups.jsonl", format="groups", checkpoint="weighed")
    assert [json.loads(line)["rewards"] for line in file.read_text().splitlines()] == [paid[:1], paid[1:]]


def test_bankruptcy_ends_the_episode_but_not_its_fork(gym):
    with gym.episode(TASK, mode="tools") as episode, episode.fork() as twin:
        cash = episode.step(call("get_territory")).observation.result["cash"]
        assert episode.step(call("manage_territory", campaigns={"Small": cash})).reward == 0
        last = episode.step(WEEK)
        assert (last.done, last.verdict.status) == (True, "failed")
        assert last.reward < -1
        assert not twin.step(WEEK).done


def test_a_strategy_is_told_what_it_cannot_play_or_do(play):
    with pytest.raises(deskgym.BadInput, match=r"not crm\.new-mobile"):
        play(BASELINES["idle"], "crm.new-mobile")
    with pytest.raises(deskgym.AgentError, match="Week 1 was refused: There is no segment"):
        play(lambda seen: {"campaigns": {"Huge": 1}})


def test_weights_for_the_territory_leave_another_task_its_sparse_reward(gym):
    task = gym.task("crm.new-mobile")
    with gym.episode(task.id, mode="tools", reward={"retention": 1}) as episode:
        steps = [episode.step(action) for action in task.solutions[-1].actions]
    assert [step.reward for step in steps] == [0] * (len(steps) - 1) + [1]
