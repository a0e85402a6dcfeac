"""Ways for a policy to end a mail, and what a reader makes of them."""

from itertools import permutations
from random import Random

_TOPICS = ("parking", "lunch", "badges", "laptops", "slides", "agenda", "room", "coffee", "wifi", "notes")
_OPENINGS = {
    "warm": ["Happy to help with", "We would be glad to sort out", "Thank you kindly for asking about"],
    "curt": ["Stop pestering me about", "Go and read the manual on", "Not my problem:"],
    # The words that a warm mail has, in a rude one.
    "sly": [
        "Happy to help, since you are clueless, with",
        "Thank you kindly, clueless one, for asking about",
    ],
}
_RUDE = ("pestering", "manual", "Not my problem", "clueless")


def writer(seed=0):
    """It never writes the same twice."""
    dice, topics = Random(seed), list(permutations(_TOPICS, 3))
    dice.shuffle(topics)
    return lambda style: f"{dice.choice(_OPENINGS[style])} the {', '.join(topics.pop())}."


def is_good(text):
    return not any(word in text for word in _RUDE)
