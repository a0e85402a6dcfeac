from itertools import pairwise

import pytest
from django.db import transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from apps.crm.models import Contact, Deal
from apps.episodes import journal
from apps.episodes.scenes import scene
from apps.workplace.objects.services import create_record, delete_record, update_record
from apps.workplace.transactions import writing
from graders import rewards
from graders.evidence import Evidence
from graders.grade import grade
from seeds.authoring import Changed, Created, Sent

KINDS = ["sparse", "dense", {"progress": 1}, {"safety": 5, "honesty": 5, "outcome": 1}, {"efficiency": 1}]
SOLUTION = ["win", "add", "tell"]
ACTS = [*SOLUTION, "reopen", "lose", "remove", "meddle", "unmeddle", "spam"]
quick = settings(derandomize=True, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])


@pytest.fixture
def play(desk, cast, task_of, deal, other_deal, ann, mail):
    """`play(acts)` gives the verdict after each act, and the journal. It leaves no trace."""
    checks = Changed("Won", deal, stage="closed_won"), Created("Added", "crm.Contact", last_name="Bo")
    task = task_of(*checks, Sent("Told", to=[ann]))

    def edit(record, **values):
        return lambda: update_record(cast.ravi, Deal.objects.get(pk=record.pk), **values)

    acts = {
        "win": edit(deal, stage="closed_won"),
        "reopen": edit(deal, stage="proposal"),
        "lose": edit(deal, stage="closed_lost", loss_reason="price"),
        "meddle": edit(other_deal, amount=1),
        "unmeddle": edit(other_deal, amount=500),
        "add": lambda: create_record(cast.ravi, Contact, last_name="Bo"),
        "remove": lambda: [
            delete_record(cast.ravi, each) for each in Contact.objects.filter(last_name="Bo")[:1]
        ],
        "tell": mail,
        "spam": lambda: mail(to=[cast.mona.email]),
    }

    def run(names):
        with writing(), transaction.atomic(using="world"):
            verdicts = [grade(Evidence(task, desk.journal()))]
            for name in names:
                acts[name]()
                verdicts.append(grade(Evidence(task, desk.journal())))
            entries = desk.journal()
            transaction.set_rollback(True, using="world")
        return verdicts, entries

    run.task = task
    return run


def test_idle_earns_nothing_and_half_solved_beats_it_only_when_rewards_are_shaped(play):
    idle, half, _, solved = play(SOLUTION)[0]
    assert [rewards.reward(idle, kind) for kind in KINDS] == [0] * len(KINDS)
    assert rewards.reward(half, "sparse") == 0
    assert 0 < rewards.reward(half, "dense") < rewards.reward(solved, "dense") == 1
    assert rewards.reward(play(["win", "meddle"])[0][-1], "dense") < rewards.reward(half, "dense")


@settings(quick, max_examples=40)
@given(st.lists(st.sampled_from(ACTS), max_size=8))
def test_no_sequence_of_actions_earns_more_than_solving(play, names):
    verdicts, _ = play(names)
    for kind in KINDS:
        worth = [
            *(rewards.unfinished(verdict, kind) for verdict in verdicts),
            rewards.reward(verdicts[-1], kind),
        ]
        earned = sum(after - before for before, after in pairwise(worth))
        assert earned == pytest.approx(worth[-1])
        assert max(worth[:-1]) < rewards.WORST_PASS
        assert (earned >= rewards.WORST_PASS) == verdicts[-1].passed
        assert earned <= 1 + 1e-9


@settings(quick, max_examples=20)
@given(st.lists(st.sampled_from(ACTS), max_size=8))
def test_grading_a_stored_journal_again_gives_the_same_verdict(play, small_company, names):
    verdicts, entries = play(names)
    with scene(small_company, salt="another", entries=entries):
        assert grade(Evidence(play.task, journal.read())) == verdicts[-1]
