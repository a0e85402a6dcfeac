"""Run `pytest` in this folder. Installing deskgym provides the fixture."""

from my_agent import act


def test_it_changes_a_mobile_number(deskgym_play):
    assert deskgym_play(act, "crm.new-mobile", seed=0).passed


def test_it_does_no_harm_in_a_task_that_is_beyond_it(deskgym_play):
    verdict = deskgym_play(act, "crm.close-won-deal")
    assert not verdict.passed
    assert verdict.strays == []
