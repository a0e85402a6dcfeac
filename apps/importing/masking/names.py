"""Stand-ins for the words that name people, companies and places. One word always gets the same one."""

import re
from collections.abc import Iterable, Sequence
from itertools import count

from apps.importing.masking import words
from apps.importing.masking.memory import Memory
from apps.importing.masking.words import TOKEN, UNSPACED, fold, listed

MAX_WORDS = 8
MIN_INSIDE = 5
AFFILIATION = re.compile(r"\s(?:[-–|@]|at|from|via)\s|[(\[]")


class Names:
    def __init__(self, memory: Memory, in_use: Iterable[str], keep: Iterable[str]) -> None:
        """No stand-in is one of the folded words `in_use`, so that none can be taken for an original."""
        self.memory = memory
        self.kept = {fold(word) for phrase in keep for word in (phrase, *phrase.split())}
        self.starts: set[str] = set()
        self.unspaced: set[str] = set()
        self._taken = {*in_use, *(fold(value.partition(":")[2]) for value in memory.values())}

    def find(self, key: str) -> tuple[str, str] | None:
        """The kind and the stand-in of a folded word or phrase."""
        kind, _, stand_in = (self.memory.get(f"word {key}") or "").partition(":")
        return (kind, stand_in) if kind and key not in self.kept else None

    def inside(self, key: str) -> tuple[slice, tuple[str, str]] | None:
        """A known name that a longer folded word holds, as a handle or a channel's name does."""
        if not MIN_INSIDE < len(key) < 60:
            return None
        for start in range(len(key) - MIN_INSIDE + 1):
            ends = (
                range(len(key), start + MIN_INSIDE - 1, -1) if key[start : start + 3] in self.starts else ()
            )
            for part in (slice(start, end) for end in ends):
                found = self.find(key[part])
                if found and key not in self.kept and not (_is_ordinary(key[part]) or _is_ordinary(key)):
                    return part, found
        return None

    def assign(self, text: str, kind: str, stand_in: str) -> str:
        for key in words.spellings(text):
            self.memory.put(f"word {key}", f"{kind}:{stand_in}")
            self.starts.add(key[:3])
        if UNSPACED.search(text) and len(text) > 1:
            self.unspaced.add(text)
        return (self.find(fold(text)) or ("", text))[1]

    def word(self, text: str, kind: str, stock: Sequence[str] = ()) -> str:
        key = fold(text)
        if key in self.kept or (len(key) < 2 and not UNSPACED.search(text)):
            return text
        found = next(filter(None, map(self.find, sorted(words.spellings(text)))), None)
        return self.assign(text, *(found or (kind, self.fresh(key, stock))))

    def fresh(self, key: str, stock: Sequence[str] = ()) -> str:
        start, invented = self.memory.draw(key), words.invented()
        tries = [
            each[(start + step * 7) % len(each)] for each in (stock, invented) if each for step in range(60)
        ]
        doubled = (f"{tries[-1]}-{invented[(start + step) % len(invented)]}" for step in count())
        free = next(each for options in (tries, doubled) for each in options if fold(each) not in self._taken)
        self._taken.add(fold(free))
        return free

    def person(self, given: str, family: str = "") -> str:
        """Each part of a name has its own stand-in, so that `Ann` and `Ms Lee` agree with `Ann Lee`."""
        firsts = [self._part(word, words.given_names_like(word)) for word in _name_words(given)]
        lasts = [self._part(word, words.surnames()) for word in _name_words(family)]
        stand_in = " ".join([*firsts[:1], *lasts[-1:]])
        if firsts and lasts:
            first, last = _name_words(given)[0], _name_words(family)[-1]
            self.assign(first + last, "person", stand_in)
            if len(last) > 2 and not _is_ordinary(handle := first[0] + last) and not words.is_name(handle):
                self.assign(handle, "person", firsts[0][0] + lasts[-1])
        return stand_in

    def party(self, name: str) -> str:
        """A sender's or an owner's name, which may be a company's. It gives a person's stand-in, if any."""
        name, *others = AFFILIATION.split(name.strip("'\" "))
        for other in others:
            self.company(other)
        family, comma, given = name.partition(",")
        parts = _name_words(f"{given} {family}" if comma else name)
        folded = {fold(word) for word in name.split()}
        is_person = bool(parts) and words.is_given_name(parts[0]) and len(parts) == 2
        if folded & listed("roles") - {"do"} or (folded & listed("trades", "legal") and not is_person):
            self.company(name)
            return ""
        return self.person(" ".join(parts[:-1]), parts[-1]) if parts[1:] else self.person("".join(parts))

    def company(self, name: str) -> str:
        """Its trade and its legal form stay, as in `Alderwick Logistics Ltd`."""
        parts = TOKEN.findall(name)[:MAX_WORDS]
        if parts[1:] and fold(parts[0]) == "the":
            del parts[0]
        while parts[1:] and (fold(parts[-1]) in listed("legal") or parts[-1] in list("SABV")):
            parts.pop()
        core = list(parts)
        while core and fold(core[-1]) in listed("trades", "roles"):
            core.pop()
        if not core or "".join(core).isdigit():
            return ""
        odd = [each for each in core if len(each) > 2 and each.isalpha() and not _is_ordinary(each)]
        if odd and not self.find(fold("".join(core))):
            head = " ".join(self.word(each, "company") if each in odd else each for each in core)
        else:
            head = self.word("".join(core), "company")
            for each in odd:
                self.assign(each, "company", head)
        whole = " ".join([head, *parts[len(core) :]])
        # A domain runs the words together.
        self.memory.put(f"label {fold(''.join(parts))}", f"company:{whole}")
        self.memory.put(f"label {fold(''.join(core))}", f"company:{head}")
        return whole

    def _part(self, word: str, stock: Sequence[str]) -> str:
        pieces = [piece for piece in word.split("-") if fold(piece)]
        return "-".join(self.word(piece, "person", stock) for piece in pieces)


def _is_ordinary(word: str) -> bool:
    return words.is_english(word) or words.is_public(word)


def _name_words(name: str) -> list[str]:
    """Without titles, initials and particles, unless that is all there is."""
    every = [word.strip(".,'\"") for word in name.split()[:MAX_WORDS] if any(map(str.isalpha, word))]
    every = [word for word in every if len(fold(word)) > 1 or UNSPACED.search(word)]
    every = [word for word in every if fold(word) not in listed("titles")]
    return [word for word in every if word not in listed("particles")] or every
