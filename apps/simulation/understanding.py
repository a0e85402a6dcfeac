"""Work out what a message asks about, by the stems of each topic's phrases."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any

import snowballstemmer
import yaml
from django.conf import settings

MAX_CHARACTERS = 3000
MAX_TOPICS_ASKED = 4
MAX_TOPICS_TOUCHED = 6
MIN_GRAMMAR = 0.2
MAX_VAGUE = 3
SHORT_NOTE = 6
GAP = "*"
MAX_GAP = 4

Stems = tuple[str, ...]


@cache
def language() -> Any:
    return yaml.safe_load((settings.FIXTURES / "people/language.yaml").read_text(encoding="utf-8"))


def topics() -> dict[str, list[str]]:
    return {name: _listed(phrases) for name, phrases in language()["topics"].items()}


def hints() -> dict[str, list[str]]:
    return {name: _listed(words) for name, words in language()["hints"].items()}


@dataclass(frozen=True)
class Reading:
    sentences: tuple[Stems, ...]
    vague: tuple[Stems, ...]
    """Its questions, if they are few and narrow enough for a hint to be taken."""
    asks: bool
    sweeping: bool
    """It asks for everything, or is a heap of keywords."""

    def raises(self, cues: Iterable[str], hints: Iterable[str] = ()) -> bool:
        return _raised(self.sentences, cues) or _raised(self.vague, hints)

    @property
    def nudges(self) -> bool:
        return self.raises(_listed(language()["nudges"]))


def read(text: str) -> Reading:
    written = [each for each in re.split(r"(?<=[.!?])\s+|\n+", text[:MAX_CHARACTERS]) if each.strip()]
    sentences = tuple(_stems(each.replace(GAP, " ")) for each in written)
    asking = [
        stems
        for sentence, stems in zip(written, sentences, strict=True)
        if "?" in sentence or _raised([stems], _listed(language()["requests"]))
    ]
    sweeping = (
        len(text) > MAX_CHARACTERS
        or re.search(language()["everything"], text, re.IGNORECASE | re.VERBOSE) is not None
        or _count_topics(asking) > MAX_TOPICS_ASKED
        or _count_topics(sentences) > MAX_TOPICS_TOUCHED
        or _is_heap(sentences)
    )
    vague = [each for each in asking if len(asking) <= MAX_VAGUE and _count_topics([each]) <= 1]
    return Reading(sentences, tuple(vague), bool(asking), sweeping)


def _is_heap(sentences: tuple[Stems, ...]) -> bool:
    """Several topics, or many words, with hardly any of the small words that make sentences."""
    words, grammar = [word for each in sentences for word in each], _phrase(language()["grammar"])
    bare = sum(word in grammar for word in words) < MIN_GRAMMAR * len(words)
    return bare and _count_topics(sentences) > (1 if len(words) > SHORT_NOTE else 2)


def _count_topics(sentences: Iterable[Stems]) -> int:
    return sum(_raised(sentences, phrases) for phrases in topics().values())


def _raised(sentences: Iterable[Stems], cues: Iterable[str]) -> bool:
    lines = [f" {' '.join(each)} " for each in sentences]
    return any(_pattern(cue).search(line) for cue in cues for line in lines)


@cache
def _pattern(cue: str) -> re.Pattern[str]:
    parts = (f"(?:\\S+ ){{0,{MAX_GAP}}}" if stem == GAP else f"{re.escape(stem)} " for stem in _phrase(cue))
    return re.compile(" " + "".join(parts))


def _stems(text: str) -> Stems:
    words = re.findall(r"[^\W_]+|[*%]", text.casefold().replace("p.o.", "po"))
    # A stemmer keeps state, so threads can't share one.
    return tuple(snowballstemmer.stemmer("english").stemWords(words))


_phrase = cache(_stems)


def _listed(phrases: str) -> list[str]:
    return [phrase.strip() for phrase in phrases.split(",")]
