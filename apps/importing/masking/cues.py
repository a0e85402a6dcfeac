"""Names that only running text gives: after a greeting or a title, before `Ltd`, or being no word."""

import re

from apps.importing.masking import words
from apps.importing.masking.names import Names
from apps.importing.masking.words import TOKEN, fold, listed

_WORD = r"[^\W\d_a-z][^\W\d_]{0,30}(?:['’-][^\W\d_a-z][^\W\d_]{0,30})?"
_NAME = rf"({_WORD}(?: (?:[A-Z]\.? |(?:van|von|de|der|da|di) ){{0,2}}{_WORD})?)"
_PEOPLE = [
    re.compile(pattern, re.MULTILINE)
    for pattern in (
        rf"\b(?i:hi|hello|hey|dear|hallo|liebe|lieber|bonjour|hola|ciao"
        rf"|good (?:morning|afternoon)),? {_NAME}",
        r"^[> ]{0,8}(?i:hi|hello|hey|dear) ([a-z]{3,20})[,!]",
        rf"\b(?i:my name is|colleagues?,?|attn:?|on behalf of|signed by|ask for"
        rf"|(?:speak|spoke) (?:to|with)) {_NAME}",
        rf"(?i:regards|thanks|thank you|sincerely|cheers|best|wishes|yours|grüße|cordialement"
        r"|saludos|^--)[,.!]? ?"
        rf"(?:\n[> ]{{0,8}}){{1,3}}{_NAME} ?$",
        rf"^[> ]{{0,8}}(?i:thanks|regards|cheers|best), {_NAME}[.!]?$",
        rf"^[> *]{{0,8}}(?:From|To|Cc|Name):[* ]{{1,3}}\"?{_NAME}",
    )
]
_TITLED = re.compile(rf"\b(?:Mr|Mrs|Ms|Miss|Mx|Dr|Prof|Herrn?|Frau|Mme|Monsieur|Madame|Sra?)\.? {_NAME}")
_COMPANY = re.compile(
    rf"\b((?:{_WORD} (?:& )?){{0,3}}{_WORD}),? "
    r"(?:Inc|LLC|LLP|Ltd|Limited|Corp|Corporation|GmbH|AG|PLC|plc|Pty|BV"
    r"|B\.V|S\.A|SARL|& Co|& Sons|Holdings)\b"
)
BEFORE_ADDRESS = re.compile(rf"\b{_NAME}\"? ?[<(\[](?:mailto:)?\s?$")
_SENTENCE_START = re.compile(r"(?:^|[.!?:\n])[\s>\"'“(*•-]*$")
_CONTRACTION = re.compile(r"['’]t\b")


def starts_sentence(text: str, place: int) -> bool:
    return bool(_SENTENCE_START.search(("x" if place > 12 else "") + text[max(place - 12, 0) : place]))


def is_contraction(text: str, token: re.Match[str]) -> bool:
    """`Don't` is nobody's name."""
    return bool(_CONTRACTION.match(text, token.end()))


def person(names: Names, name: str, *, titled: bool = False) -> str:
    parts = name.split()
    while parts and not _may_be_name(parts[0]):
        del parts[0]
    if parts[1:] and not (_may_be_name(parts[-1]) and _may_be_surname(parts[-1])):
        del parts[1:]
    if not parts or (words.is_everyday(parts[0]) and not (titled or words.is_name(parts[0]))):
        return ""
    if parts[1:] or titled:
        return names.person(" ".join(parts[:-1]), parts[-1])
    return names.person(parts[0])


def study(names: Names, text: str) -> None:
    for match in _COMPANY.finditer(text):
        parts = match[1].split()
        while parts and fold(parts[0]) in listed("no_names"):
            del parts[0]
        names.company(" ".join(parts))
    for match in _TITLED.finditer(text):
        person(names, match[1], titled=True)
    for pattern in _PEOPLE:
        for match in pattern.finditer(text):
            if not names.find(fold(match[1])):
                person(names, match[1])


def study_capitals(names: Names, text: str) -> None:
    """`text` has lost the companies and places that are known. In English, what is no word is a name."""
    english, tokens = words.reads_as_english(text), list(TOKEN.finditer(text))
    for token, following in zip(tokens, [*tokens[1:], None], strict=False):
        word = token[0]
        if len(word) < 3 or is_contraction(text, token):
            continue
        beside = following[0] if following and text[token.end() : following.start()] == " " else ""
        if not word[0].isupper():
            if english and _is_full_name(word, beside):
                names.person(word, beside)
            continue
        known, rare = names.find(fold(word)), not words.is_everyday(word) and not words.is_public(word)
        surname = beside[:1].isupper() and _may_be_name(beside) and not words.is_public(beside)
        if word.isupper() and len(word) < 5 and not known and not _is_full_name(word, beside):
            continue
        if words.is_given_name(word) or (known and known[0] == "person" and not words.is_surname(word)):
            if surname and _may_be_surname(beside) and not names.find(fold(beside)):
                names.person(word, beside)
            elif rare:
                names.person(word)
        elif known or not rare:
            continue
        elif words.is_surname(word) and not (words.is_english(word) and starts_sentence(text, token.start())):
            names.person("", word)
        elif english and not all(map(words.is_english, re.findall(r".[^A-Z]+|.+", word))):
            names.word(word, "name")
            if surname and beside.istitle() and not words.is_everyday(beside):
                names.person("", beside)


def _is_full_name(given: str, family: str) -> bool:
    """Beyond doubt, so that it needs no capitals."""
    if not words.is_surname(family) or words.is_everyday(family):
        return False
    return words.is_given_name(given) and not words.is_english(given) and not words.is_public(given)


def _may_be_name(word: str) -> bool:
    return fold(word) not in listed("no_names", "roles", "titles", "trades", "legal") and word[0].isalpha()


def _may_be_surname(word: str) -> bool:
    return word[0].isupper() and (words.is_surname(word) or not words.is_everyday(word))
