"""One row's change, as an episode's journal records it."""

from datetime import datetime
from typing import Literal

from deskgym.spec.base import Document

Actor = Literal["setup", "agent", "world"]
Columns = dict[str, str | int | float | None]
"""A row as SQLite holds it, by column name. Binary columns are in hexadecimal."""


class Entry(Document):
    """An insert has no `before`, and a delete has no `after`."""

    seq: int
    actor: Actor
    at: datetime
    step: int
    batch: int
    """Entries that were written in one transaction share a batch."""
    derived: bool = False
    """The workplace wrote this because of another entry, as it delivers a mail that was sent."""
    model: str
    pk: int
    before: Columns | None
    after: Columns | None
