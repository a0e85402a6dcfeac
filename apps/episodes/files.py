"""An episode's file: a private copy of its company, from start to clean-up."""

import re
import secrets
import shutil
import sqlite3
from collections.abc import Iterable
from contextlib import AbstractContextManager, closing
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Self

from django.conf import settings

from apps.episodes import binding, companies, journal
from apps.episodes.models import Header, Report
from apps.workplace.models import State
from apps.workplace.transactions import state, writing
from deskgym.spec import Entry

ID = re.compile(r"[0-9a-f]{16}")
_RECORDED = "-studio"


def folder() -> Path:
    path: Path = settings.HOME / "episodes"
    return path


def set_scene(*, start: datetime, salt: str, setup: Iterable[Entry] = ()) -> None:
    """Turn a bound copy of a company into the opening state of a task."""
    State.objects.update(now=start, salt=salt, draws={}, step=0)
    journal.play(setup)
    State.objects.update(step=1)


@dataclass(frozen=True)
class EpisodeFile:
    id: str

    @classmethod
    def copy_of(cls, digest: str) -> Self:
        file = cls._fresh()
        try:
            shutil.copyfile(companies.prepared(digest), file.path)
        except OSError:
            file.delete()
            raise
        return file

    @classmethod
    def _fresh(cls) -> Self:
        folder().mkdir(parents=True, exist_ok=True)
        return cls(secrets.token_hex(8))

    @property
    def path(self) -> Path:
        return folder() / f"{self.id}.sqlite"

    def bound(self) -> AbstractContextManager[None]:
        return binding.bound(self.path)

    def admit(self, *, persona: int, skin: str, mode: str, request_limit: int) -> str:
        """Let a browser in as `persona`, and give the ticket that its entry URL carries."""
        with self.bound():
            Header.objects.create(persona=persona, skin=skin, mode=mode, request_limit=request_limit)
            return self._rekey()

    def record_for(self, studio: str) -> None:
        """Give its pages the recorder, which reports to that origin alone. A fork does not inherit it."""
        Path(f"{self.path}{_RECORDED}").write_text(studio)

    @property
    def recorded_for(self) -> str:
        try:
            return Path(f"{self.path}{_RECORDED}").read_text()
        except FileNotFoundError:
            return ""

    def fork(self) -> tuple[Self, str]:
        """A twin and its ticket. SQLite's backup sees the write-ahead log, which a file copy would miss."""
        twin = self._fresh()
        source_uri = f"{self.path.as_uri()}?mode=rw"
        with (
            closing(sqlite3.connect(source_uri, uri=True)) as source,
            closing(sqlite3.connect(twin.path)) as target,
        ):
            source.backup(target)
        with twin.bound():
            return twin, twin._rekey()

    def end(self, answer: object = None, outcome: str | None = None) -> None:
        """Refuse every later write. SQLite's write lock lets one that is under way finish first."""
        with self.bound(), writing("agent"):
            if not state().ended:
                Report.objects.create(answer=answer, outcome=outcome or "")
                State.objects.update(ended=True)

    def delete(self) -> None:
        self.discard()
        binding.release_deleted()

    def discard(self) -> None:
        """Its connection stays open, for a caller that has it bound."""
        for suffix in ("", "-wal", "-shm", _RECORDED):
            Path(f"{self.path}{suffix}").unlink(missing_ok=True)

    def _rekey(self) -> str:
        secret = secrets.token_hex(16)
        Header.objects.update(secret=secret, page_token=secrets.token_hex(16))
        return f"{self.id}{secret}"
