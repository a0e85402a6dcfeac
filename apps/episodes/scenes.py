"""A throwaway copy of a company, for generating a task or for grading a stored journal."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime

from apps.episodes import binding, companies
from apps.episodes.files import set_scene
from apps.workplace.models import State
from deskgym.spec import Entry


@contextmanager
def scene(
    digest: str, *, salt: str, start: datetime | None = None, entries: Sequence[Entry] = ()
) -> Iterator[None]:
    """Bind the company with `entries` played onto it, and the clock at the last of them."""
    with companies.scratch() as path:
        shutil.copyfile(companies.prepared(digest), path)
        with binding.opened(path):
            opening = start or State.objects.get().now
            set_scene(start=max([opening, *(entry.at for entry in entries)]), salt=salt, setup=entries)
            yield
