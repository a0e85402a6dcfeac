import pytest

from apps.simulation.voicing import faithful

SCRIPTED = "I can't start before 2:30 PM. Ask Mona for PO-4711."


def test_other_words_for_the_same_facts_are_kept():
    assert faithful("Not before 2:30 PM, I'm afraid, and Mona has PO-4711.", SCRIPTED)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("2:30", "2:00"),
        ("PM", "AM"),
        ("Mona", "her"),
        ("can't", "can"),
        ("before", "after"),
        ("4711", "4711 or 5"),
        (SCRIPTED, ""),
    ],
)
def test_a_text_that_loses_or_adds_a_fact_is_not(old, new):
    assert not faithful(SCRIPTED.replace(old, new), SCRIPTED)
