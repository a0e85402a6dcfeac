import re
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils.html import strip_tags

from apps.registry import models
from apps.registry.surrogates.models import Surrogate
from apps.registry.training import curriculum, ledger
from apps.studio.dashboards import charts
from deskgym.spec.ledger import Reading
from graders.judging.rubrics import shared_criteria, version_of
from tests.apps.studio.scored import HELD_OUT, OTHER, TRAIN, earn, forget_all, new_run, score

PAGES = ["", "pass-rates/", "held-out/", "calibration/", "coverage/", "rewards/"]


@pytest.fixture
def read(signed_in):
    """`read(page)` is a dashboard's words, with a space for each tag."""
    forget_all()
    client = signed_in()

    def words(page, **query):
        answer = client.get(f"/studio/dashboards/{page}", query)
        assert answer.status_code == 200
        words.html = answer.text
        return " ".join(strip_tags(answer.text.replace("<", " <")).split())

    return words


def calibrate(id, kappa, *, policy="v1", version=None):
    named = {"criterion": id, "version": version or version_of(shared_criteria()[id])}
    named["standing"] = "calibrated" if kappa >= 0.6 else "unreliable"
    figures = dict.fromkeys(["precision", "recall", "length_bias"])
    figures |= {"labels": 50, "kappa": {"value": kappa, "low": kappa - 0.1, "high": kappa + 0.1}}
    models.Calibration.objects.create(judge="local", policy=policy, figures=figures | named, **named)


@pytest.mark.parametrize(
    ("page", "command"),
    list(
        zip(
            PAGES,
            ["run --suite smoke", "run --agent", "run --agent", "calibrate", "coverage --play", "run"],
            strict=True,
        )
    ),
)
def test_an_empty_dashboard_names_the_command_that_fills_it(read, page, command):
    assert f"deskgym {command}" in read(page)


def test_live_runs_come_first_and_errors_are_no_failures(read):
    playing, done, audit = new_run("older"), new_run("newer"), new_run("auditor", purpose="audit")
    score(TRAIN, 3, 1, errored=4, live=2, run=playing)
    score(TRAIN, 1, 0, run=done, ago=timedelta(hours=3))
    score(TRAIN, 1, 5, run=audit, valid=False)
    said = read("", span="hour")
    assert "Live now 2 episodes Passed 3 in the last hour Failed 1 in the last hour Errored 4" in said
    assert "older Policy 2 live 1 10 75% 30% to 95% auditor Audit Just now 1 6 newer" in said
    assert f'href="/studio/episodes/?run={playing.id}"' in read.html
    assert "Passed 4 in the last 24 hours" in read("", span="day")


def test_the_period_widens_to_reach_the_last_episode(read):
    score(TRAIN, 2, 0, ago=timedelta(days=3))
    assert "Passed 2 in the last 30 days" in read("")


def test_runs_refresh_unless_paused(read):
    read("")
    assert "hx-trigger" in read.html
    read("", paused="on")
    assert "hx-trigger" not in read.html


def test_pass_rates_are_the_ledgers_and_are_drawn_to_scale(read):
    for checkpoint, passed in (("step-9", 2), ("step-10", 6)):
        score(TRAIN, passed, 8 - passed, errored=1, checkpoint=checkpoint)
        score(OTHER, passed, 8 - passed, checkpoint=checkpoint)
    said, totals = read("pass-rates/"), ledger.read(Reading()).totals
    assert (
        " ".join(f"{t.checkpoint} Train {t.pass_rate:.0%} {t.low:.0%} to {t.high:.0%} 16 1" for t in totals)
        in said
    )
    assert 'points="25.0,75.0 75.0,25.0"' in read.html


def test_the_band_is_the_lineages_own(read):
    score(TRAIN, 6, 4)
    score(OTHER, 0, 10)
    score(HELD_OUT, 5, 5, purpose="gate")
    assert re.search("Below the band 1 .* Within the band 1 .* Above the band 0", read("pass-rates/"))
    curriculum.set_rules("main", {"retire_above": 0.5})
    assert re.search("2% to 50%.* Within the band 0 .* Above the band 1", read("pass-rates/"))
    assert 'y="50.00%" height="48.00%"' in read.html


def test_other_lineages_modes_and_judges_are_kept_apart(read):
    score(TRAIN, 1, 9, lineage="other")
    score(TRAIN, 2, 8, mode="tools")
    score(TRAIN, 3, 7, judge="local")
    score(TRAIN, 4, 6)
    asked = [{"lineage": "other"}, {"way": "tools none"}, {"way": "browser local"}, {}]
    rates = [re.search(r"step-1 Train (\d+)%", read("pass-rates/", **each))[1] for each in asked]
    assert rates == ["10", "20", "30", "40"]


def test_one_task_can_be_charted_alone(read):
    score(TRAIN, 1, 9)
    score(OTHER, 9, 1)
    assert "step-1 Train 90%" in read("pass-rates/", task=OTHER)


def test_held_out_is_set_against_train_with_the_alarm(read):
    for checkpoint, train, held in (("a", 20, 70), ("b", 60, 30)):
        score(TRAIN, train, 100 - train, checkpoint=checkpoint)
        score(HELD_OUT, held, 100 - held, checkpoint=checkpoint, lineage="", purpose="gate")
    said = read("held-out/")
    assert "Gap +30 points, at b" in said
    assert "train rose from 20% to 60% while held-out fell from 70% to 30%" in said


def test_training_under_a_surrogate_is_set_against_held_out_under_its_judge_with_its_alarm(read):
    cheap = Surrogate.objects.create(name="cheap", source="judge", judge="local", share=0.1, threshold=0.7)
    cheap.heads.create(criterion="greets").drifts.create(text="It drifted.")
    score(TRAIN, 6, 4, judge="surrogate:cheap")
    score(TRAIN, 0, 9, judge="local")
    score(HELD_OUT, 3, 7, lineage="", purpose="gate", judge="local")
    said = read("held-out/", way="browser surrogate:cheap")
    assert "Gap +30 points" in said
    assert "It drifted. It is still aside." in said
    assert "greets Aside 0 It has not been fitted yet." in read("calibration/")


def test_a_continuous_task_shows_its_mean_reward_and_is_in_no_pass_rate(read):
    run = new_run("mixed")
    score(TRAIN, 1, 3, run=run)
    earn(OTHER, [-0.6, -0.5, -0.4], run=run)
    earn(OTHER, [1.4, 1.5, 1.6], checkpoint="step-2")
    assert "25% reward -0.50 5% to 70% -0.75 to -0.25" in read("")
    assert "step-1 Train 25%" in read("pass-rates/")
    assert (OTHER in read.html, "step-2" in read.html) == (False, False)
    assert "step-2 +1.50 +1.25 to +1.75 1,500 3 0 step-1 -0.50 -0.75 to -0.25 -500 3 0" in read("rewards/")
    assert 'points="25.0,83.33 75.0,16.67"' in read.html


def test_the_catalogue_gives_a_continuous_task_a_mean_reward(read, signed_in):
    earn(OTHER, [-0.6, -0.5, -0.4])
    assert "Reward -0.50 ± 0.25" in strip_tags(signed_in().get("/studio/tasks/").text)
    assert "-0.75 to -0.25" in signed_in().get(f"/studio/tasks/{OTHER}/").text


@pytest.mark.parametrize("rewards", [[0, 0], [-1.5, -1.4], [0.001], [2, -1.5], [400, 900]])
def test_a_reward_chart_holds_zero_and_every_mark(rewards):
    earn(OTHER, rewards, checkpoint="charted")
    chart = charts.rewards(ledger.read(Reading(checkpoint="charted")).rows)
    [mark] = chart.line.marks
    assert 0 <= mark.top <= mark.y <= mark.bottom <= 100
    assert (chart.zero, "0") in chart.up
    assert (mark.y < chart.zero, len(chart.up) <= 8) == (sum(rewards) > 0, True)


def test_calibration_shows_each_criterions_latest_standing(read):
    calibrate("apologizes", 0.9, policy="v0")
    calibrate("thanks", 0.2)
    calibrate("thanks", 0.8)
    calibrate("courteous", -0.1)
    calibrate("greets", 0.9, version="reworded")
    said = read("calibration/")
    assert "thanks Calibrated 0.80 0.70 to 0.90 50 Just now courteous Unreliable -0.10" in said
    assert all(each in said for each in ("greets Stale", "apologizes Stale", "next-step Unmeasured"))
    assert "apologizes Calibrated 0.90" in read("calibration/", subject="local v0")


def test_coverage_counts_what_models_played(read):
    score(TRAIN, 3, 1)
    score(OTHER, 1, 0, purpose="scripted")
    said = read("coverage/")
    assert "Tasks that a model has played 1 of" in said
    assert re.search(r"records \d+ 1 4 75%", said)


@pytest.mark.parametrize("page", [*PAGES, "../"])
def test_queries_stay_flat_and_names_stay_text(read, signed_in, page):
    client, url = signed_in(), f"/studio/dashboards/{page}".replace("dashboards/../", "")
    odd = dict.fromkeys(["span", "page", "lineage", "way", "checkpoint", "task", "subject"], "\0<x>")

    def queries_after(checkpoints):
        for n in checkpoints:
            named = {"checkpoint": f'"><i>{n}', "lineage": '"><i>'}
            for task in (TRAIN, OTHER, HELD_OUT):
                score(task, 1, 1, errored=1, live=1, run=new_run('"><i>', **named), **named)
            earn("crm.close-won-deal", [-0.5, 0.5], run=new_run('"><i>', **named), **named)
            calibrate("thanks", 0.7, policy=named["checkpoint"])
        client.get(url)
        with CaptureQueriesContext(connection) as made:
            answer = client.get(url, odd)
        assert answer.status_code == 200
        assert "<i>" not in answer.text
        assert "<x>" not in answer.text
        assert all(query["sql"].startswith("SELECT") for query in made)
        return len(made)

    assert queries_after([0]) == queries_after(range(1, 30))


def test_a_checkpoint_with_only_errors_has_no_rate(read):
    score(TRAIN, 0, 0, errored=3, run=new_run())
    assert "No rates for this checkpoint" in read("pass-rates/")
    assert "No checkpoint has both rates" in read("held-out/")
    assert read("").count("%") == read("").count("95% interval") == 1


@pytest.mark.parametrize("most", [0, 1, 5, 41, 999, 123_456])
def test_the_tallest_bar_fits_under_a_round_number(most):
    chart = charts.bars([("a", {"passed": most, "failed": most})])
    top = int(chart.up[-1][1].replace(",", ""))
    assert 2 * most <= top <= max(4, 4 * most)
    assert chart.bars[0].parts[1][2] == pytest.approx(100 - 200 * most / top, abs=0.01)


@pytest.mark.parametrize(
    ("role", "offered"),
    [("author", {"author", "import"}), ("reviewer", {"review"}), ("admin", {"author", "import", "review"})],
)
def test_home_offers_what_the_role_may_do(signed_in, role, offered):
    main = signed_in(role).get("/studio/").text.partition("<main>")[2]
    assert set(re.findall(r'href="/studio/(author|import|review)/"', main)) == offered
