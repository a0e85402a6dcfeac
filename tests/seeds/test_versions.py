"""A version changes with what the agent meets and how it is graded, and with nothing else."""

import importlib.util
import sys
from itertools import count

import pytest

from seeds.authoring import versions

SOURCE = '''
from deskgym.authoring import Changed, Task, factories, family, moves, rubric

PROMPTS = ["Promote {contact}."]
OTHER_PROMPTS = ["Demote {contact}."]


def someone_to_promote(rep):
    return factories.ContactFactory(account__owner=rep)


@family("mine.promotion", owner="me", workflow="records", tier=1, apps=["crm"])
def promotion(world):
    """Change a title."""
    rep = world.someone("sales_rep")
    contact = someone_to_promote(rep)
    opening = [*moves.records.open_record(contact)]
    return Task(
        persona=rep,
        prompt=world.wording(PROMPTS, contact=contact),
        checks=[Changed("Promoted", contact, title="Head")],
        rubric=rubric("tone.yaml"),
        solution=[*opening, *moves.records.edit(contact, title="Head")],
        near_misses=[],
    )
'''
TONE = "criteria:\n  - {id: kind, text: It is kind., weight: 1}\n"
NAMES = (f"versioned_{number}" for number in count())


@pytest.fixture
def version(tmp_path_factory, monkeypatch):
    def of(source=SOURCE, tone=TONE):
        folder, name = tmp_path_factory.mktemp("family"), next(NAMES)
        (folder / "tone.yaml").write_text(tone)
        (folder / "mine.py").write_text(source)
        spec = importlib.util.spec_from_file_location(name, folder / "mine.py")
        monkeypatch.setitem(sys.modules, name, module := importlib.util.module_from_spec(spec))
        spec.loader.exec_module(module)
        return module.promotion.summary.version

    return of


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Promote {contact}.", "Please promote {contact}."),
        ("account__owner=rep", "account__owner=rep, title='Aide'"),
        ('contact, title="Head")],\n        rubric', 'contact, title="Chief")],\n        rubric'),
        ("    return Task(", "    _ = [factories.ContactFactory() for _ in range(2)]\n    return Task("),
        ("    return Task(", "    world.policy('refunds')\n    return Task("),
        ("near_misses=[],", "near_misses=[], step_limit=5,"),
    ],
)
def test_the_prompt_setup_and_checks_change_it(version, old, new):
    assert old in SOURCE
    assert version(SOURCE.replace(old, new)) != version()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Demote", "Dismiss"),
        ("Change a title.", "Give a contact a new title."),
        ('owner="me"', 'owner="you"'),
        ("    return Task(", "    # A comment.\n\n    return Task(  "),
        ("opening", "first_moves"),
        ('rep = world.someone("sales_rep")', "rep: object = world.someone('sales_rep')"),
        ("[*moves.records.open_record(contact)]", "[*moves.tools.look_up(contact)]"),
        ("[*opening, ", "[*opening, *opening, "),
    ],
)
def test_comments_owners_solutions_and_neighbours_do_not(version, old, new):
    assert old in SOURCE
    assert version(SOURCE.replace(old, new)) == version()


def test_a_rubric_changes_it_but_not_a_comment_in_the_rubric(version):
    assert version(tone=TONE.replace("weight: 1", "weight: 2")) != version()
    assert version(tone=f"# Ours.\n{TONE}") == version()


def test_the_grader_changes_it(version, monkeypatch, tmp_path):
    (tmp_path / "graders").mkdir()
    monkeypatch.setattr(versions, "SERVER_ROOT", tmp_path)
    found = []
    for code in ("LIMIT = 1", '"""Limits."""\nLIMIT = 1  # One.', "LIMIT = 2"):
        (tmp_path / "graders/limits.py").write_text(code)
        versions._grader.cache_clear()
        found.append(version())
    versions._grader.cache_clear()
    assert found[0] == found[1] != found[2]
