"""What kind of word something is: English, everyday, public, or a likely name."""

import re
import unicodedata
from functools import cache, lru_cache
from importlib import import_module
from typing import Any
from zoneinfo import available_timezones

from django.conf import settings

from seeds.stock import stock

TOKEN = re.compile(r"[^\W\d_]+|\d+")
UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")
_LOCALES = ("en", "en_GB", "en_IE", "en_IN", "de_DE", "es_ES", "fr_FR", "it_IT", "nl_NL", "pl_PL", "pt_BR")
_UNDECOMPOSED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})
_UNSEEN = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u200c\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff"
    "\ud800-\udfff\U000f0000-\U0010ffff]"
    # Between emoji, a joiner is meant.
    r"|(?<![\u2600-\u27bf\ufe0f\U0001f300-\U0001faff])\u200d"
)
_BRITISH = (("our", "or"), ("ise", "ize"), ("isa", "iza"), ("isi", "izi"), ("tre", "ter"), ("nce", "nse"))


def tidy(text: str) -> str:
    """Without what could hide a name from a pattern: unseen characters, odd spaces and odd hyphens."""
    text = unicodedata.normalize("NFC", _UNSEEN.sub("", re.sub(r"\r\n?", "\n", text)))
    return re.sub("[\u2010-\u2012\u2212]", "-", re.sub(r"[^\S\n]", " ", text))


def fold(text: str) -> str:
    """Letters and digits alone, without case or accents."""
    if text.isascii() and text.isalnum():
        return text.lower()
    return "".join(
        filter(str.isalnum, unicodedata.normalize("NFKD", text.casefold().translate(_UNDECOMPOSED)))
    )


def spellings(word: str) -> set[str]:
    return {fold(word), fold(word.lower().translate(_UMLAUTS))}


@cache
def listed(*names: str) -> frozenset[str]:
    return frozenset(word for name in names for word in stock("importing/words")[name].split())


def is_everyday(word: str) -> bool:
    folded = fold(word)
    return folded in _everyday() or folded.removesuffix("s") in _everyday()


def is_english(word: str) -> bool:
    """As a common word, so `Baker` is and `Denver` is not."""
    return is_everyday(word) or _in_dictionary(word.lower())


def is_public(word: str) -> bool:
    return fold(word) in _public()


def is_given_name(word: str) -> bool:
    """An English word must be a common name to count: there are people called Price and General."""
    return fold(word) in (
        _names("first_names", "en_US") if is_english(word) else _names("first_names", *_LOCALES)
    )


def is_surname(word: str) -> bool:
    return fold(word) in _names("last_names", "en_US")


def is_name(word: str) -> bool:
    return is_given_name(word) or is_surname(word)


def reads_as_english(text: str) -> bool:
    plain = [word for word in TOKEN.findall(text[:4000]) if word.islower() and len(word) > 2]
    return len(plain) < 3 or 2 * sum(map(is_english, plain)) > len(plain)


def given_names_like(word: str) -> list[str]:
    """Of the same gender, where that is known, so that the pronouns around it still fit."""
    kinds = ("first_names_female", "first_names_male")
    for locales in (("en_US",), _LOCALES):
        if len(fitting := [kind for kind in kinds if fold(word) in _names(kind, *locales)]) == 1:
            return _stock_of(fitting[0])
    return _stock_of("first_names")


def surnames() -> list[str]:
    return _stock_of("last_names")


@cache
def invented() -> list[str]:
    """Words such as Alderwick, which can pass for a company, a town or a surname."""
    parts = stock("company/customers")
    return [stem + ending for stem in parts["stems"] for ending in parts["endings"]]


def _provider(name: str) -> Any:
    return import_module(f"faker.providers.{name}").Provider


@cache
def _stock_of(kind: str) -> list[str]:
    return sorted(name for name in getattr(_provider("person.en_US"), kind) if not is_everyday(name))


@cache
def _names(kind: str, *locales: str) -> frozenset[str]:
    return frozenset(
        fold(name) for each in locales for name in getattr(_provider(f"person.{each}"), kind, ())
    )


@cache
def _everyday() -> frozenset[str]:
    """The commonest words, and those of office life."""
    lorem = _provider("lorem.en_US")
    found = {*lorem.word_list, *(word for kind in lorem.parts_of_speech.values() for word in kind)}
    for path in (*settings.FIXTURES.glob("mail/*"), *settings.FIXTURES.glob("policies/*")):
        found.update(re.findall(r"\b[a-z]+\b", path.read_text("utf-8")))
    return frozenset(found) | listed("roles", "trades", "no_names", "small_words")


@cache
def _public() -> frozenset[str]:
    cities = [zone.rpartition("/")[2] for zone in available_timezones()]
    cities += [place["city"] for place in stock("company/places")["places"]] + ["San Francisco"]
    address = _provider("address.en_US")
    places = {
        fold(word)
        for place in (*cities, *address.states, *address.countries)
        for word in TOKEN.findall(place)
    }
    people = _names("first_names", "en_US") | _names("last_names", "en_US")
    return frozenset(places - people) | listed("public", "legal", "titles")


@lru_cache(50_000)
def _in_dictionary(word: str) -> bool:
    # It brings NumPy with it, which a server that imports nothing need not wait for.
    from lemminflect import getAllLemmas

    forms = {word, *(word.replace(british, american) for british, american in _BRITISH)}
    return len(word) < 30 and any(map(getAllLemmas, forms))
