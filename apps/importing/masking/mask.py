"""Any text, with its stand-ins. Every text is studied before one is masked, so that order doesn't matter."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from datetime import date, timedelta

from apps.importing.masking import cues, dates, numbers, places, words
from apps.importing.masking.addresses import Addresses
from apps.importing.masking.names import MAX_WORDS
from apps.importing.masking.words import TOKEN, fold, listed

_HOST = r"(?:[\w-]{1,63}\.){1,8}"
_EMAIL = re.compile(rf"(?<![\w.+-])\w[\w.+'%=-]{{0,99}}(?:@| ?[\[(]at[\])] ?){_HOST}[^\W\d_]{{2,24}}")
_URL = re.compile(
    r"(?i)(\b[a-z]{3,8}://|\bwww\.)(?:[^\s/@]{1,99}@)?([\w.-]*\w)((?:[:/?#][^\s<>\"]*[^\s<>\".,;:!?)\]])?)"
)
_DOMAIN = rf"(?<![\w.-])()({_HOST}(?:%s))\b(?!\.\w)((?:/[^\s<>\"]*[^\s<>\".,;:!?)\]])?)"
_GAP = re.compile(r"[^\w\U000f0000-\U0010ffff]{0,4}|_")
_VERB_GOES_ON = re.compile(r" (?:I|you|we|he|she|it|they|the|this|that|these|them|us|me|my|our|your|as|be)\b")
# What has been replaced is held by one private character, so that no later pattern replaces it again.
_HELD = 0xF0000

Found = tuple[str, str] | None
"""The kind and the stand-in. With no kind, the text is settled but is no replacement to report."""


class Mask:
    def __init__(self, addresses: Addresses, moved_by: timedelta, near: date, date_order: str) -> None:
        self.addresses, self.names = addresses, addresses.names
        self.numbers = numbers.Numbers(addresses.memory)
        self.moved_by, self.near, self.date_order = moved_by, near, date_order
        self.replaced: Counter[tuple[str, str, str]] = Counter()
        self.left: set[str] = set()
        self._held: list[str] = []
        self._day = near
        self._domain = re.compile(_DOMAIN % "|".join(sorted(listed("endings"))))

    def study(self, texts: Iterable[str]) -> None:
        rests = [self._shapes(text, self.near) for text in dict.fromkeys(texts)]
        for rest in rests:
            cues.study(self.names, rest)
        for rest in rests:
            self._held = []
            cues.study_capitals(self.names, self._words(rest, but="person"))
        self.replaced.clear()
        self.left.clear()

    def text(self, text: str, written: date | None = None) -> str:
        rest = self._words(self._shapes(text, written or self.near))
        for token in TOKEN.finditer(rest):
            doubtful = token[0].istitle() and len(token[0]) > 2 and not words.is_everyday(token[0])
            if doubtful and not words.is_public(token[0]) and not cues.is_contraction(rest, token):
                self.left.add(token[0])
        return self._released(rest)

    def name(self, text: str) -> str:
        """Text that is known to be a name, so that it needs no capitals."""
        return " ".join(self._released(self._words(self._shapes(text, self.near), sure=True)).split())

    def note(self, kind: str, original: str, stand_in: str) -> str:
        if kind and original != stand_in:
            self.replaced[kind, " ".join(original.split()), " ".join(stand_in.split())] += 1
        return stand_in

    def _hold(self, original: str, kind: str, stand_in: str) -> str:
        self._held.append(self.note(kind, original, stand_in))
        return chr(_HELD + len(self._held) - 1)

    def _released(self, text: str) -> str:
        return re.sub("[\U000f0000-\U0010ffff]", lambda held: self._held[ord(held[0]) - _HELD], text)

    def _sub(self, pattern: re.Pattern[str], text: str, find: Callable[[re.Match[str]], Found]) -> str:
        def replace(match: re.Match[str]) -> str:
            found = ("", match[0]) if fold(match[0]) in self.names.kept else find(match)
            return self._hold(match[0], *found) if found else match[0]

        return pattern.sub(replace, text)

    def _shapes(self, text: str, written: date) -> str:
        """Replace all that is known by its shape."""
        self._held, self._day, digits = [], written, self.numbers
        text = self._sub(_EMAIL, words.tidy(text), self._email)
        text = self._sub(self._domain, self._sub(_URL, text, self._link), self._link)
        if not any(map(str.isdecimal, text)):
            return text
        text = self._sub(numbers.IBAN, text, lambda match: ("number", digits.iban(match[0])))
        text = self._sub(numbers.CARD, text, lambda match: ("card", digits.card(match[0])))
        text = self._streets(text)
        for pattern in dates.PATTERNS:
            text = self._sub(pattern, text, self._date)
        text = self._sub(numbers.PHONE, text, lambda match: ("phone", digits.phone(match[0])))
        text = self._sub(numbers.HARMLESS, text, lambda match: ("", match[0]))
        text = self._sub(numbers.IP, text, lambda match: ("number", digits.ip(match[0])))
        text = self._sub(
            places.POSTCODE, text, lambda match: ("place", places.postcode(self.names, match[0]))
        )
        text = numbers.LABELLED.sub(
            lambda match: match[1] + self._hold(match[2], "number", digits.other(match[2])), text
        )
        return self._sub(numbers.LONG, text, lambda match: digits.long(match[0], _before(match, 40)))

    def _email(self, match: re.Match[str]) -> Found:
        named = cues.BEFORE_ADDRESS.search(_before(match, 80))
        address = re.sub(r" ?[\[(]at[\])] ?", "@", match[0])
        return "email", self.addresses.address(address, cues.person(self.names, named[1]) if named else "")

    def _link(self, match: re.Match[str]) -> Found:
        """A path can hold a name or a key, so none is kept."""
        path = f"/{self.names.memory.draw(f'path {match[3]}'):05x}" if match[3] else ""
        return "link", f"{match[1]}{self.addresses.domain(match[2])}{path}"

    def _date(self, match: re.Match[str]) -> Found:
        if moved := dates.moved(match, self.moved_by, self._day, self.date_order):
            return "date", moved
        if "a" not in match.re.groupindex or max(int(match["a"]), int(match["b"])) > 12:
            return None
        self.left.add(match[0])
        return "", match[0]

    def _streets(self, text: str) -> str:
        pieces, at = [], 0
        while match := places.STREET.search(text, at):
            pieces += [
                text[at : match.start()],
                self._hold(match[0], "place", places.street(self.names, match["street"])),
            ]
            at = match.end()
            if after := places.AFTER_STREET.match(text, at):
                if not words.is_everyday(after["town"]):
                    places.town(
                        self.names, re.sub(r"(?<=\w{3})\..*| [A-Z]{1,2}(?:\d.*)?$", "", after["town"])
                    )
                for code in (name for name in ("code", "last") if after[name]):
                    stand_in = places.postcode(self.names, after[code])
                    pieces += [text[at : after.start(code)], self._hold(after[code], "place", stand_in)]
                    at = after.end(code)
        return "".join([*pieces, text[at:]])

    def _words(self, text: str, *, sure: bool = False, but: str = "") -> str:
        """Replace the longest known phrase at each word."""
        if words.UNSPACED.search(text):
            for name in sorted(self.names.unspaced, key=lambda each: (-len(each), each)):
                if name in text and (known := self.names.find(fold(name))):
                    text = text.replace(name, self._hold(name, *known))
        tokens, pieces, at = list(TOKEN.finditer(text)), [], 0
        keys = [fold(token[0]) for token in tokens]
        for place, token in enumerate(tokens):
            if token.start() < at:
                continue
            last, key = place, keys[place]
            if sure or not token[0].islower() or len(key) < 3 or key[:3] in self.names.starts:
                limit = min(place + MAX_WORDS, len(tokens)) - 1
                while last < limit and _GAP.fullmatch(text, tokens[last].end(), tokens[last + 1].start()):
                    last += 1
            for end in range(last, place - 1, -1):
                found = self.names.find("".join(keys[place : end + 1]))
                if found and found[0] != but and (sure or _is_meant(text, tokens[place : end + 1])):
                    said = text[token.start() : tokens[end].end()]
                    pieces += [
                        text[at : token.start()],
                        self._hold(said, found[0], _cased(found[1], said, sure)),
                    ]
                    at = tokens[end].end()
                    break
            else:
                if glued := self._plural(token[0]) or (not but and self._glued(key)):
                    pieces += [text[at : token.start()], self._hold(token[0], "name", glued)]
                    at = token.end()
        return "".join([*pieces, text[at:]])

    def _plural(self, word: str) -> str | None:
        """As in `the Bakers`."""
        if not word.istitle() or not word.endswith("s") or words.is_everyday(word) or words.is_public(word):
            return None
        found = self.names.find(fold(word[:-1])) if fold(word) not in self.names.kept else None
        if not found or found[0] != "person":
            return None
        return found[1] + ("es" if found[1].endswith("s") else "s")

    def _glued(self, key: str) -> str | None:
        if not (held := self.names.inside(key)):
            return None
        part, (_, stand_in) = held
        rest = key[part.stop :]
        known = self.names.find(rest) if len(rest) > 2 and not words.is_everyday(rest) else None
        return key[: part.start] + fold(stand_in) + (fold(known[1]) if known else self._glued(rest) or rest)


def _before(match: re.Match[str], length: int) -> str:
    return match.string[max(match.start() - length, 0) : match.start()]


def _is_meant(text: str, tokens: list[re.Match[str]]) -> bool:
    """Someone called Will takes nothing from `we will` or `Will you`."""
    first, said = tokens[0], "".join(token[0] for token in tokens)
    if tokens[1:]:
        return (
            not all(words.is_everyday(token[0]) for token in tokens)
            or len(said) > 8
            or tokens[-1][0].istitle()
        )
    if cues.is_contraction(text, first):
        return False
    if not words.is_everyday(said) and len(said) > 2:
        return True
    is_verb = cues.starts_sentence(text, first.start()) and _VERB_GOES_ON.match(text, first.end())
    return not said.islower() and not is_verb


def _cased(stand_in: str, like: str, sure: bool) -> str:
    if sure or len(like) < 4 or like[0].isdecimal():
        return stand_in
    return stand_in.upper() if like.isupper() else stand_in.lower() if like.islower() else stand_in
