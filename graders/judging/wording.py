"""A logistic regression on the words of a text. It is stored as plain numbers, and read with no library."""

import math
import re
import unicodedata
from collections.abc import Sequence
from hashlib import sha256
from itertools import pairwise
from typing import Literal, NamedTuple

from deskgym.spec.base import Document

FOLDS = 5
MOST_TERMS = 20_000
STEM = 5


class Sample(NamedTuple):
    text: str
    met: bool
    weight: float = 1


class Wording(Document):
    format: Literal[1] = 1
    """It covers `terms` too: another way to cut a text needs another number."""
    bias: float
    weights: dict[str, float]

    def chance(self, text: str) -> float:
        odds = self.bias + math.fsum(self.weights.get(term, 0) for term in terms(text))
        return (1 + math.tanh(odds / 2)) / 2


def terms(text: str) -> set[str]:
    """Words, their stems and their pairs. Each counts once, so repeating one gains nothing."""
    words = _words(text)
    return {*words, *(f"{word[:STEM]}-" for word in words), *map(" ".join, pairwise(["^", *words]))}


def gist(text: str) -> str:
    """The same for texts that differ only in case, spacing or numbers."""
    return sha256(" ".join(_words(text)).encode()).hexdigest()


def fit(samples: Sequence[Sample]) -> tuple[Wording, list[bool]]:
    """The model, and for each sample the guess of one that saw neither it nor any copy of it."""
    # It takes a second to import, which a server that only scores should not pay.
    import numpy as np
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import PredefinedSplit
    from threadpoolctl import threadpool_limits

    texts, labels, weights = zip(*samples, strict=True)
    met, weight = np.array(labels), np.array(weights, dtype=float)
    vectorizer = CountVectorizer(analyzer=lambda text: ["^", *terms(text)], max_features=MOST_TERMS)
    table = vectorizer.fit_transform(texts)

    def trained(rows: np.ndarray) -> tuple[np.ndarray, float]:
        words, good = table[rows], met[rows]
        # Both kinds weigh the same, since both count the same in agreement.
        shares = [weight[rows] * kind / weight[rows][kind].sum() for kind in (good, ~good)]
        # Each term is scaled by how lopsided it is. Without that, a few poor texts are learned by heart.
        prior = 1 / min(good.sum(), (~good).sum())
        scale = np.log((words.T @ shares[0] + prior) / (words.T @ shares[1] + prior))
        balanced = (shares[0] + shares[1]) * len(rows) / 2
        found = LogisticRegression(max_iter=500).fit(words.multiply(scale).tocsr(), good, balanced)
        return found.coef_[0] * scale, float(found.intercept_[0])

    guesses = np.zeros(len(samples), dtype=bool)
    # Threads only slow a model this small, on cores that the browsers need.
    with threadpool_limits(1):
        for seen, held_back in PredefinedSplit(_folds(samples)).split():
            slopes, bias = trained(seen)
            guesses[held_back] = table[held_back] @ slopes + bias > 0
        slopes, bias = trained(np.arange(len(samples)))
    learned = dict(zip(vectorizer.get_feature_names_out(), slopes.round(5).tolist(), strict=True))
    # Every text was given this term, so that texts with no words still make a table.
    learned.pop("^", None)
    return Wording(bias=bias, weights=learned), guesses.tolist()


def _folds(samples: Sequence[Sample]) -> list[int]:
    """Copies share a fold, and the rarer kind is dealt out first, so that each fold has some."""
    gists, folds = [gist(each.text) for each in samples], dict[str, int]()
    usual = 2 * sum(each.met for each in samples) > len(samples)
    for _, key in sorted(zip((each.met == usual for each in samples), gists, strict=True)):
        folds.setdefault(key, len(folds) % FOLDS)
    return [folds[key] for key in gists]


def _words(text: str) -> list[str]:
    plain = re.sub(r"\d+", "0", unicodedata.normalize("NFKC", text).casefold().replace("’", "'"))
    return re.findall(r"\w[\w']{0,39}|[!?]", plain)
