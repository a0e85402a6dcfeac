from deskgym import agents
from deskgym.agents.builtin import FirstNearMiss


def test_the_reference_passes_while_idling_and_a_near_miss_fail(play):
    results = [play(agent) for agent in (agents.load("reference"), agents.load("idle"), FirstNearMiss())]
    assert [(result.verdict.reward, result.note) for result in results] == [(1, None), (0, None), (0, None)]


def test_the_random_agent_repeats_itself_for_the_same_rollout_only(play, monkeypatch):
    monkeypatch.setattr(agents.builtin, "_RANDOM_STEPS", 4)
    results = [play(agents.load("random"), rollout, keep_traces=True) for rollout in (0, 0, 1)]
    first, again, other = ([step.action for step in result.trace] for result in results)
    assert first == again != other
    assert {result.verdict.status for result in results} == {"failed"}
