"""Company files: the pinned one, which never changes, and the prepared cache that episodes copy."""

import hashlib
import inspect
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import cache
from pathlib import Path

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import connections
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from filelock import FileLock

from apps.episodes import journal
from apps.episodes.binding import opened
from apps.episodes.router import WORLD_LABELS
from apps.workplace import fulltext
from apps.workplace.models import State
from apps.workplace.transactions import WORLD, writing


class MissingCompany(LookupError):
    pass


def create(fill: Callable[[], None], *, salt: str, now: datetime) -> str:
    """Build and pin a company, and give its digest. `fill` writes its rows."""
    with scratch() as path:
        write_empty(path)
        with opened(path):
            State.objects.create(now=now, salt=salt)
            with writing("setup"):
                fill()
            digest = digest_of_bound()
            _execute("VACUUM")
        pin(path, digest)
    return digest


def write_empty(path: Path, applied: set[tuple[str, str]] | None = None) -> None:
    """The world's tables, as they are now or as the `applied` migrations left them."""
    known = {key for key in MigrationLoader(None).disk_migrations if key[0] in WORLD_LABELS}
    wanted = known if applied is None else {key for key in applied if key[0] in WORLD_LABELS}
    if wanted - known:
        raise ValueError("it comes from a later release of deskgym")
    if wanted == known:
        shutil.copyfile(cached(f"empty-{schema_version()}.sqlite", _write_tables), path)
    else:
        _write_tables(path, [*{app: (app, name) for app, name in sorted(wanted)}.values()])


@contextmanager
def revising(digest: str) -> Iterator[Callable[[], str]]:
    """Bind a migrated copy of a pinned company. What it yields pins the copy, and gives its digest."""

    def keep() -> str:
        revised = digest_of_bound()
        _execute("VACUUM")
        pin(path, revised)
        return revised

    with scratch() as path:
        copy_pinned(digest, path)
        with opened(path):
            _migrate()
            # A stream of its own, so that new ids meet neither the company's nor an earlier revision's.
            State.objects.update(salt=f"revision of {digest}", draws={})
            yield keep


def is_pinned(digest: str) -> bool:
    return default_storage.exists(_pinned(digest))


def pin(path: Path, digest: str) -> None:
    if not is_pinned(digest):
        with path.open("rb") as content:
            default_storage.save(_pinned(digest), File(content))


@cache
def share(digest: str) -> None:
    """A company that this data folder built before it had shared storage goes there too."""
    if (own := settings.HOME / "storage" / _pinned(digest)).exists():
        pin(own, digest)


def unpin(digest: str) -> None:
    """Only for a company that nothing refers to."""
    default_storage.delete(_pinned(digest))
    for path in (settings.HOME / "cache").glob(f"prepared-{digest}-*"):
        path.unlink(missing_ok=True)


def prepared(digest: str) -> Path:
    """The pinned file, migrated first and then given triggers and indexes: a migration would drop them."""

    def prepare(path: Path) -> None:
        copy_pinned(digest, path)
        with opened(path):
            _migrate()
            _execute(*_additions(), "ANALYZE", "VACUUM", "PRAGMA journal_mode=WAL")

    return cached(f"prepared-{digest}-{schema_version()}.sqlite", prepare)


def copy_pinned(digest: str, path: Path) -> None:
    if not default_storage.exists(_pinned(digest)):
        raise MissingCompany(f"The file of company {digest} is not in this data folder.")
    with default_storage.open(_pinned(digest)) as source, path.open("wb") as target:
        shutil.copyfileobj(source, target)


def cached(name: str, write: Callable[[Path], None]) -> Path:
    """A file that is written once, whole or not at all, however many processes want it."""
    path: Path = settings.HOME / "cache" / name
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{path}.lock"):
            if not path.exists():
                with scratch() as draft:
                    write(draft)
                    draft.replace(path)
    return path


@contextmanager
def scratch() -> Iterator[Path]:
    """A path for a short-lived file, on the same disk as the data folder."""
    parent = settings.HOME / "scratch"
    parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=parent) as folder:
        yield Path(folder) / "world.sqlite"


@cache
def schema_version() -> str:
    migrations = MigrationLoader(None).disk_migrations
    sources = [
        inspect.getsource(sys.modules[migrations[key].__module__])
        for key in sorted(migrations)
        if key[0] in WORLD_LABELS
    ]
    return hashlib.sha256("".join([*sources, *_additions()]).encode()).hexdigest()[:12]


def _pinned(digest: str) -> str:
    return f"companies/{digest}.sqlite"


def _additions() -> list[str]:
    indexes = [sql for model in journal.journalled() for sql in fulltext.index_statements(model)]
    return [*indexes, *journal.statements()]


def _write_tables(path: Path, targets: list[tuple[str, str]] | None = None) -> None:
    path.touch()
    with opened(path):
        _migrate(targets)


def _migrate(targets: list[tuple[str, str]] | None = None) -> None:
    executor = MigrationExecutor(connections[WORLD])
    latest = [node for node in executor.loader.graph.leaf_nodes() if node[0] in WORLD_LABELS]
    executor.migrate(latest if targets is None else targets)


def _execute(*statements: str) -> None:
    with connections[WORLD].cursor() as cursor:
        for statement in statements:
            cursor.execute(statement)


def digest_of_bound() -> str:
    """By the file's own tables and columns, so that a later release finds the same."""
    tables = {}
    digest = hashlib.sha256(State.objects.values_list("now", flat=True).get().isoformat().encode())
    introspection = connections[WORLD].introspection
    with connections[WORLD].cursor() as cursor:
        # Files with the same rows in different tables are not interchangeable.
        for table in sorted(introspection.table_names(cursor)):
            names = sorted(column.name for column in introspection.get_table_description(cursor, table))
            digest.update(ascii((table, names)).encode())
            tables[table] = names
        for model in (each for each in journal.journalled() if each._meta.db_table in tables):
            known = (field.column for field in model._meta.concrete_fields)
            columns = ", ".join(sorted(f'"{name}"' for name in known if name in tables[model._meta.db_table]))
            cursor.execute(f'SELECT {columns} FROM "{model._meta.db_table}" ORDER BY id')
            digest.update(ascii(cursor.fetchall()).encode())
    return digest.hexdigest()[:32]
