"""What the files say, before anything is replaced. It is never stored."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any, NamedTuple, Self

from apps.calendar.details import Details
from apps.importing.masking.words import listed
from apps.inbox.addresses import Address
from deskgym.spec.importing import Skipped

PROSE = ("name", "subject", "title", "department", "next_step", "description")


class Attached(NamedTuple):
    """An attachment's name, parted into words so that `AnnLee_offer.pdf` can be masked as any text is."""

    words: str
    ending: str

    @classmethod
    def named(cls, name: str) -> Self:
        stem, dot, ending = name.rpartition(".")
        if not dot or ending.lower() not in listed("files"):
            stem, dot, ending = name, "", ""
        return cls(re.sub(r"[_/\\]+|(?<=[a-zß-ÿ])(?=[A-ZÀ-Þ])", " ", stem).strip(), dot + ending)


@dataclass(frozen=True, kw_only=True)
class Letter:
    where: str
    key: str
    answers: list[str]
    """The keys of the messages before it, the nearest first."""
    thread: str
    sender: Address
    readers: dict[str, list[Address]]
    delivered_to: list[Address]
    subject: str
    text: str
    quoted: str
    attachments: list[Attached]
    at: datetime | None
    automatic: bool

    @property
    def parties(self) -> list[Address]:
        return [self.sender, *(each for kind in self.readers.values() for each in kind), *self.delivered_to]


class Attendee(NamedTuple):
    who: Address
    optional: bool
    response: str


@dataclass(frozen=True, kw_only=True)
class Meeting:
    where: str
    uid: str
    details: Details
    host: Address | None
    guests: list[Attendee]
    skips: set[date]
    replaces: date | None

    @property
    def parties(self) -> list[Address]:
        return [*filter(None, [self.host]), *(guest.who for guest in self.guests)]


@dataclass(frozen=True)
class Record:
    where: str
    kind: str
    values: dict[str, Any]
    """By the names in `fixtures/importing/columns.yaml`. An empty cell has no entry."""


@dataclass
class Batch:
    letters: list[Letter] = field(default_factory=list)
    meetings: list[Meeting] = field(default_factory=list)
    records: list[Record] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def skip(self, where: str, why: str) -> None:
        self.skipped.append(Skipped(where=where, why=why[:400]))

    def parties(self) -> Iterator[Address]:
        for items in (self.letters, self.meetings):
            for item in items:
                yield from item.parties

    def prose(self) -> Iterator[str]:
        for letter in self.letters:
            yield from (letter.subject, letter.text, letter.quoted)
            # A file's name often has no capitals.
            yield from (text for each in letter.attachments for text in (each.words, each.words.title()))
        for meeting in self.meetings:
            yield from (meeting.details.title, meeting.details.location, meeting.details.description)
        for record in self.records:
            yield from (record.values[field] for field in PROSE if field in record.values)
