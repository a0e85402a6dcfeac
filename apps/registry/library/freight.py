"""Pack a task with its companies, and take in one that was packed elsewhere."""

import gzip
import io
import zlib
from collections.abc import Sequence
from pathlib import Path

from django.db import DatabaseError

from apps.episodes import companies, foreign
from apps.registry import instances
from apps.registry.errors import BadInput
from apps.registry.library import shelf
from apps.registry.library.models import StoredTask
from deskgym.spec.task import Company
from deskgym.spec.taskfile import MAX_VARIANTS, Parcel, TaskFile
from graders.validation import BadTask
from seeds import catalogue
from seeds.filed import Filed, variant_of

MAX_COMPANY = 200 * 2**20
REFUSALS = (BadInput, BadTask)


def file_of(id: str, seeds: Sequence[int] = (0,)) -> TaskFile:
    """A published task as it is. Of a family in code, the instances of `seeds` become the variants."""
    family = catalogue.find(id)
    if isinstance(family, Filed):
        return family.file
    if family.summary.continuous:
        raise BadInput(f"{id} is a simulation in code, which a task file can't hold.")
    if not 0 < len(seeds) <= MAX_VARIANTS:
        raise BadInput(f"A task file has 1 to {MAX_VARIANTS} variants, so give that many seeds.")
    variants = [variant_of(instances.load(instances.key_for(id, seed))) for seed in seeds]
    return TaskFile(
        **family.summary.model_dump(exclude={"version", "partition", "continuous"}), variants=variants
    )


def pack(file: TaskFile) -> Parcel:
    packed = {}
    for digest in {variant.company.digest for variant in file.variants}:
        with companies.scratch() as path:
            companies.copy_pinned(digest, path)
            packed[digest] = gzip.compress(path.read_bytes(), compresslevel=6, mtime=0)
    return Parcel(task=file, companies=packed)


def unpack(parcel: Parcel, *, by: str = "") -> StoredTask:
    """If the task is refused, its companies are not kept either."""
    shelf.check_id(parcel.task.id)
    taken = []
    try:
        for company in (variant.company for variant in parcel.task.variants):
            if not companies.is_pinned(company.digest):
                _take_in(company, parcel.companies.get(company.digest))
                taken.append(company.digest)
        return shelf.publish(parcel.task, by=by)
    except Exception:
        for digest in taken:
            companies.unpin(digest)
        raise


def _take_in(company: Company, packed: bytes | None) -> None:
    name = f"companies/{company.digest}.sqlite.gz"
    if packed is None:
        raise BadInput(f"The company {company.name} is not in this data folder, and {name} is missing.")
    with companies.scratch() as path:
        try:
            _unzip(packed, path)
            foreign.take_in(path, company.digest)
        except (OSError, EOFError, ValueError, zlib.error) as error:
            raise BadInput(f"{name} is no company file: {str(error).rstrip('.')}.") from None
    try:
        companies.prepared(company.digest)
    except (DatabaseError, LookupError) as error:
        companies.unpin(company.digest)
        raise BadInput(f"{name} does not fit this release of deskgym: {error}.") from None


def _unzip(packed: bytes, path: Path) -> None:
    with gzip.open(io.BytesIO(packed)) as source, path.open("wb") as target:
        while chunk := source.read(2**20):
            if not target.tell() and not chunk.startswith(b"SQLite format 3\0"):
                raise ValueError("it is not SQLite")
            if target.tell() + len(chunk) > MAX_COMPANY:
                raise ValueError(f"it unpacks to over {MAX_COMPANY // 2**20} MB")
            target.write(chunk)
