from random import Random

import pytest

from graders.judging import wording
from graders.judging.wording import Sample, Wording

FIRST_FORMAT = (
    '{"format": 1, "bias": -1.0, "weights": {"^ hi": 1.0, "apolo-": 0.5, "0": 0.25, "we\'re": 2.0}}'
)


def test_a_model_stored_in_the_first_format_scores_as_it_did():
    stored = Wording.model_validate_json(FIRST_FORMAT)
    assert stored.chance("HI Ana, we’re late on 12. Apologies, apologies!") == pytest.approx(
        0.93991, abs=1e-5
    )
    assert stored.chance("") == pytest.approx(0.26894, abs=1e-5)


def test_a_text_is_never_guessed_by_a_model_that_saw_a_copy_of_it():
    dice = Random(0)
    noise = [Sample("".join(dice.choices("abcdefgh", k=9)), n % 2 == 0) for n in range(60)]
    copies = [each._replace(text=f"{each.text} {n}") for n in range(5) for each in noise]
    model, guesses = wording.fit(copies)
    assert all((model.chance(each.text) > 0.5) == each.met for each in copies)
    assert sum(guess == each.met for guess, each in zip(guesses, copies, strict=True)) < 0.7 * len(copies)
