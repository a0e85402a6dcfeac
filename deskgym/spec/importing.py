"""An import of real mail, calendars and CRM exports."""

from typing import Annotated, Literal

from pydantic import Field

from deskgym.spec.base import Document

MAX_MB = 20
MAX_FILES = 2000
MAX_PHRASES = 500
MAX_PHRASE = 200
TOO_LARGE = f"An import can hold {MAX_MB} MB in all. Export fewer items, or import the files in turns."
CAN_MISS = (
    "A name that is also an ordinary word, or has no capital, if no header, column or greeting gives it.",
    "Most names that appear only in the body of a text that is not in English.",
    "Unusual street addresses, short numbers with no label, and numbers written in words.",
    "Passwords, and facts that identify someone: a job title, an amount, an illness, a well-known place.",
)

Phrases = Annotated[
    list[Annotated[str, Field(min_length=1, max_length=MAX_PHRASE)]], Field(max_length=MAX_PHRASES)
]


class SourceFile(Document):
    name: str = Field(min_length=1, max_length=255)
    content: bytes = Field(repr=False)


class NewImport(Document):
    company: str = Field(max_length=200)
    files: list[SourceFile] = Field(min_length=1, max_length=MAX_FILES)
    base: str | None = Field(
        None, max_length=40, description="The generated company that a new one begins as."
    )
    ours: Phrases = Field([], description="Your own mail domains or addresses. Their people become staff.")
    replace: Phrases = Field([], description="Words to replace, besides those that are detected.")
    keep: Phrases = Field([], description="Words to leave, though they look like names.")
    date_order: Literal["month_first", "day_first"] | None = None
    decimal_mark: Literal["point", "comma"] | None = None
    encoding: str | None = Field(None, max_length=40, description="Of CSV files.")
    preview: bool = Field(False, description="Change nothing, and list each replacement.")


class Skipped(Document):
    where: str
    why: str


class Replacement(Document):
    kind: str
    original: str
    stand_in: str
    count: int


class Sample(Document):
    title: str
    text: str


class Preview(Document):
    replacements: list[Replacement]
    left: list[str] = Field(description="Words that may be names, and dates, which stay as they are.")
    samples: list[Sample] = Field(description="The first texts, as they would be stored.")
    can_miss: list[str]


class Imported(Document):
    created: dict[str, int]
    skipped: list[Skipped]
    notes: list[str]
    cases: int
    preview: Preview | None = None
