"""Street addresses and postcodes."""

import re

from apps.importing.masking import words
from apps.importing.masking.names import MAX_WORDS, Names
from apps.importing.masking.words import TOKEN, fold
from seeds.stock import stock

_WORD = r"[A-ZÀ-Þ][\w'’.-]{0,30}"
_GAP = r"(?: | ?\n[> ]{0,8})"
_WAYS = (
    "Street|St|Avenue|Ave|Road|Rd|Boulevard|Blvd|Lane|Ln|Drive|Dr|Court|Ct|Place|Pl|Square|Sq|Way"
    "|Terrace|Parkway|Pkwy|Highway|Hwy|Close|Crescent|Circle|Row|Mews|Gardens|Grove|Plaza|Trail|Walk"
    "|Wharf|Quay|Alley|Loop|Hill|Park"
)
_UNIT = r"(?:\.?,? (?i:suite|ste|apt|apartment|unit|floor|flat|#)\.? ?#?\d{1,5}[A-Z]?\b)?"
_TOWN = rf"(?P<town>{_WORD}(?: {_WORD}){{0,2}})"
_POSTCODE = r"[A-Z]{1,2}\d[A-Z\d]? \d[ABD-HJLNP-UW-Z]{2}|[A-Z]\d[A-Z] \d[A-Z]\d"
STREET = re.compile(
    rf"(?P<street>\b\d{{1,6}}[A-Za-z]?,?{_GAP}(?:(?:{_WORD}|\d{{1,3}}(?:st|nd|rd|th)){_GAP}){{1,4}}"
    rf"(?:{_WAYS}|{_WAYS.upper()}|street|road|avenue|lane)\b(?: [NS][EW]\b)?"
    r"|\b\d{1,6} (?:[a-z]{3,20} ){1,2}(?:street|road|avenue|lane|boulevard)\b"
    rf"|\b(?:{_WORD} (?:Stra(?:ß|ss)e|Str\.|Weg|Platz|Allee)|[A-ZÄÖÜ][\w-]{{1,30}}?"
    r"(?i:stra(?:ß|ss)e|str\.|weg|platz|allee|gasse|straat|laan|gracht|gatan|vej)) \d{1,4}[a-z]?\b"
    rf"|\b\d{{1,4}},? (?i:rue|avenue|boulevard|chemin|quai|impasse) (?:(?:de|du|des|la|le) |[ld]['’]){{0,2}}"
    rf"{_WORD}"
    rf"|\b(?:Calle|Avenida|Rua|Viale|Piazza|ul\.) (?:(?:de|del|la|da) ){{0,2}}"
    rf"{_WORD}(?: {_WORD})?,? \d{{1,4}}\b"
    rf"|\b(?i:P\.? ?O\.? Box|Postfach) \d{{1,8}}\b){_UNIT}"
)
# After a street: a postcode and a town, or a town that a postcode or the end of the sentence follows.
AFTER_STREET = re.compile(
    rf"\.?(?:, ?\n?| ?\n)[> ]{{0,8}}(?:(?P<code>\d{{4,5}}) |(?={_WORD}(?: {_WORD}){{0,2}}"
    rf"(?:(?<=\.)|,| \d{{4,5}}\b| (?:{_POSTCODE})|$))){_TOWN}(?:,? (?P<last>\d{{4,5}})\b)?",
    re.MULTILINE,
)
POSTCODE = re.compile(
    rf"\b(?:{_POSTCODE})\b"
    rf"|(?:(?<=, [A-Z]{{2}} )|(?<=[a-z] [A-Z]{{2}} )(?<!PO )(?<!ID ))\d{{5}}(?:-\d{{4}})?\b"
)


def street(names: Names, text: str) -> str:
    parts = TOKEN.findall(text)[:MAX_WORDS]
    streets = stock("company/places")["streets"]
    named = [part for part in parts if part.isalpha() and not re.fullmatch(_WAYS, part, re.IGNORECASE)]
    # By its number and its first word, so that `12 Elm St` agrees with `12 Elm Street`.
    key = fold("".join([*[part for part in parts if part.isdecimal()][:1], *named[:1]]))
    number, which = divmod(names.memory.draw(f"street {key}"), len(streets))
    stand_in = f"{number % 900 + 10} {streets[which]}"
    for part in named:
        if len(part) > 3 and not words.is_english(part) and not words.is_public(part):
            names.word(part, "place")
    return names.assign("".join(parts), "place", stand_in) if parts[1:] else stand_in


def town(names: Names, text: str) -> str:
    return names.word("".join(TOKEN.findall(text)[:MAX_WORDS]), "place")


def postcode(names: Names, text: str) -> str:
    stand_in = str(10_000 + names.memory.draw(f"postcode {fold(text.partition('-')[0])}") % 89_999)
    if len(fold(text)) > 4 and not text.isdecimal():
        names.assign(text, "place", stand_in)
    return stand_in
