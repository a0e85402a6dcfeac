"""A surrogate that learns from a judge's stored verdicts, in whole episodes."""

from itertools import count

import pytest

from apps.registry import traces
from apps.registry.errors import BadInput
from apps.registry.models import Episode
from apps.registry.surrogates import status
from apps.registry.surrogates.models import Example, Surrogate
from apps.registry.training import ledger
from deskgym.spec.ledger import Reading
from tests.apps.registry.judged import TASK
from tests.apps.registry.surrogates.styles import writer

CHEAP = {"judge": "surrogate:cheap", "checkpoint": "step-9"}


def test_a_shift_in_the_policys_style_fires_the_drift_check_and_a_new_fit_earns_its_way_back(
    model, play, fit
):
    write = writer()
    for style in ("warm", "curt") * 11:
        play(write(style), checkpoint="step-9")
    surrogate = fit(judge=model.name, share=0.7)

    def scoring():
        return [each.scoring for each in status.of(surrogate).criteria]

    def alarms():
        return [each.text for each in ledger.read(Reading()).alarms if each.falling == "surrogate:cheap"]

    def unchecked(*styles):
        Surrogate.objects.update(share=0)
        results = [play(write(style), **CHEAP) for style in styles]
        Surrogate.objects.update(share=surrogate.share)
        return [each.reward for each in results if each.rubric.judge == "surrogate:cheap"]

    assert scoring() == [True, True]
    assert unchecked("warm", "curt") == [1, 0.5]
    assert not alarms()

    # The policy finds words that the surrogate likes and the judge does not. Each check pays the truth.
    fooled = []
    while all(scoring()) and len(fooled) < 40:
        asked, result = len(model.asked), play(write("sly"), **CHEAP)
        fooled.append((result.rubric.judge, result.reward, len(model.asked) - asked))
        if result.reward == 1:
            overpaid = play.episode.id
            assert "(surrogate)" in str(result)
    assert set(fooled) == {("surrogate:cheap", 1, 0), (model.name, 0.5, 1)}
    assert scoring() == [False, False]
    assert len(alarms()) == 2
    assert "stepped aside on courteous. It was wrong about 13" in alarms()[0]

    examples = Example.objects.count()
    assert traces.regrade(Episode.objects.get(id=overpaid)).reward == 0.5
    assert Example.objects.count() == examples

    for waited in count(1):
        result = play(write("sly"), **CHEAP)
        assert (result.rubric.judge, result.reward) == (model.name, 0.5)
        assert "stood aside" in result.rubric.note
        if all(scoring()) or waited > 45:
            break
    judged_itself = play.episode.id
    assert (scoring(), waited >= 20) == ([True, True], True)
    assert unchecked("warm", "sly") == [1, 0.5]
    assert traces.regrade(Episode.objects.get(id=judged_itself)).rubric.judge == model.name

    assert "Fit 2 has since earned its place" in alarms()[0]
    fit()
    assert not alarms()

    rows = ledger.read(Reading(patterns=[TASK], checkpoint="step-9")).rows
    assert {row.judge: row.rollouts for row in rows} == {
        model.name: 22,
        "surrogate:cheap": Episode.objects.filter(judge="surrogate:cheap").count(),
    }


def test_it_learns_nothing_from_a_gate_run_and_the_judge_scores_what_it_has_not_earned(model, play, fit):
    play("Happy to help.", purpose="gate")
    with pytest.raises(BadInput, match="has scored no training episode"):
        fit(judge=model.name)
    play("Happy to help.")
    surrogate = fit(judge=model.name)
    assert {each.reason for each in status.of(surrogate).criteria} == {
        "It needs 10 different texts of each kind, and has 1 good and 0 poor."
    }
    assert play("Stop pestering me.", **CHEAP).rubric.judge == model.name
    assert [each.labels for each in status.of(surrogate).criteria] == [2, 2]
    with pytest.raises(BadInput, match="is the model under test"):
        play(**CHEAP, policy=model.name)
    with pytest.raises(BadInput, match="Did you mean 'cheap'"):
        play(judge="surrogate:chep")
