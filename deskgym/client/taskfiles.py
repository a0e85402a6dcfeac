"""A task's folder: its YAML file, the schema beside it, and its companies under `companies/`."""

import json
from pathlib import Path

from deskgym.errors import BadInput
from deskgym.spec import taskfile
from deskgym.spec.taskfile import MAX_BYTES, MAX_PACKED_COMPANIES, Parcel


def contents(parcel: Parcel) -> dict[str, bytes]:
    """Each file by its path in the folder. Ids and digests can hold no slash, so none leads outside."""
    digests = sorted({variant.company.digest for variant in parcel.task.variants})
    return {
        **{_company(digest): parcel.companies[digest] for digest in digests},
        taskfile.SCHEMA_FILE: f"{json.dumps(taskfile.schema(), indent=1)}\n".encode(),
        f"{parcel.task.id}.yaml": taskfile.to_yaml(parcel.task).encode(),
    }


def write(parcel: Parcel, folder: Path) -> list[Path]:
    """The task's own file is written last, and each file whole or not at all."""
    written = []
    for name, content in contents(parcel).items():
        path = folder / name
        unfinished = path.with_name(f".{path.name}.part")
        try:
            if not path.parent.resolve().is_relative_to(folder.resolve()):
                raise BadInput(f"{path.parent} is a link that leads out of {folder}.")
            path.parent.mkdir(parents=True, exist_ok=True)
            unfinished.unlink(missing_ok=True)
            unfinished.write_bytes(content)
            unfinished.replace(path)
        except OSError as error:
            raise BadInput(f"{path} can't be written: {error.strerror}.") from None
        written.append(path)
    return written


def read(path: Path) -> Parcel:
    """A company that is not beside the file is left out: the server may have it already."""
    try:
        task = taskfile.from_yaml(_start_of(path, MAX_BYTES), str(path))
    except ValueError as error:
        raise BadInput(str(error)) from None
    companies, room = {}, MAX_PACKED_COMPANIES
    for digest in sorted({variant.company.digest for variant in task.variants}):
        if (packed := path.parent / _company(digest)).exists():
            if not packed.resolve().is_relative_to(path.parent.resolve()):
                raise BadInput(f"{packed} is a link that leads out of {path.parent}.")
            companies[digest] = _start_of(packed, room)
            if (room := room - len(companies[digest])) < 0:
                raise BadInput(
                    f"{packed}: a task's companies can be {MAX_PACKED_COMPANIES // 2**20} MB at most."
                )
    return Parcel(task=task, companies=companies)


def _company(digest: str) -> str:
    return f"companies/{digest}.sqlite.gz"


def _start_of(path: Path, limit: int) -> bytes:
    try:
        if path.exists() and not path.is_file():
            raise BadInput(f"{path} is not a file.")
        with path.open("rb") as file:
            return file.read(limit + 1)
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}.") from None
