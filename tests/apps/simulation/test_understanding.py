from pathlib import Path

import pytest
import yaml

from apps.simulation.understanding import hints, read, topics

PARAPHRASES = yaml.safe_load(Path(__file__).with_name("paraphrases.yaml").read_text())
LETTER = "Hi Ann,\n\nI hope everything is going well. {}\n\nMany thanks,\nRavi"


def understood(text, topic):
    reading = read(text)
    return reading.raises(topics()[topic], hints()[topic]) and not reading.sweeping


@pytest.mark.parametrize("frame", ["{}", LETTER])
def test_every_paraphrase_is_understood_alone_and_inside_a_letter(frame):
    assert PARAPHRASES.keys() == topics().keys()
    asked = [(text, topic) for topic, texts in PARAPHRASES.items() for text in texts]
    assert [text for text, topic in asked if not understood(frame.format(text), topic)] == []


def test_a_question_seldom_raises_another_topic():
    pairs = [
        (text, other)
        for own, texts in PARAPHRASES.items()
        for text in texts
        for other in topics()
        if other != own
    ]
    assert sum(understood(*pair) for pair in pairs) < 0.15 * len(pairs)


@pytest.mark.parametrize(
    "text",
    [
        "Tell me everything.",
        "Please send me all the relevant details, and the PO.",
        "Could you share all you know?",
        "budget PO headcount",
        "po number purchase order mobile phone cell reference code",
        "What is your budget, your PO, your headcount, your mobile and your new address?",
        "What is the PO? " * 300,
    ],
)
def test_asking_for_everything_or_heaping_keywords_is_sweeping(text):
    assert read(text).sweeping


@pytest.mark.parametrize(
    "text", ["PO number?", "Tell me everything about your budget.", "What are the PO and the start date?"]
)
def test_a_terse_or_double_question_is_not_sweeping(text):
    assert not read(text).sweeping


def test_most_wordings_that_the_phrases_were_not_fitted_to_are_understood():
    unseen = yaml.safe_load(Path(__file__).with_name("unseen.yaml").read_text())
    results = [understood(text, topic) for topic, texts in unseen.items() for text in texts]
    print(f"{sum(results)} of {len(results)}")
    assert sum(results) >= 0.75 * len(results)
