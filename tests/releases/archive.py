"""A data folder as one small file. Databases go in as SQL, which packs to about half their size."""

import gzip
import io
import sqlite3
import tarfile
from contextlib import closing
from pathlib import Path

FROZEN = Path(__file__).parent / "frozen"
NAME = "data.tar.xz"


def releases() -> list[Path]:
    return sorted(path.parent for path in FROZEN.glob(f"*/{NAME}"))


def text_of(path: Path) -> str:
    if path.suffix == ".sqlite":
        with closing(sqlite3.connect(path)) as database:
            return "\n".join(database.iterdump())
    return (gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()).decode()


def write(release: Path, texts: dict[str, str]) -> None:
    with tarfile.open(release / NAME, "w:xz", preset=9) as archive:
        for name, text in sorted(texts.items()):
            member, content = tarfile.TarInfo(name), text.encode()
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))


def thaw(release: Path, home: Path) -> None:
    with tarfile.open(release / NAME) as archive:
        for member in archive:
            path, content = home / member.name, archive.extractfile(member).read()
            path.parent.mkdir(parents=True, exist_ok=True)
            if path.suffix == ".sqlite":
                with closing(sqlite3.connect(path)) as database:
                    database.executescript(content.decode())
            else:
                path.write_bytes(gzip.compress(content) if path.suffix == ".gz" else content)
