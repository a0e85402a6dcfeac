"""The invented people, companies, places and numbers in `files/`, and a search for them in any bytes."""

import base64
import binascii
import gzip
import io
import quopri
import re
import sqlite3
import unicodedata
import zipfile
from contextlib import closing
from pathlib import Path

FILES = Path(__file__).parent / "files"
NAMES = (
    *("Przemysław", "Przemyslaw", "Wójcik", "Wojcik", "Thaddeus", "Okonkwo", "Ingeborg", "Tschirner"),
    *("Ødegård", "Saoirse", "Featherstonehaugh", "sfeather", "Anselm", "Drozdowski", "Etxeberria"),
    *("Vantrexa", "Brillowick", "Quorvane", "Quillfeather", "Zanesborough", "Marlinspike", "Thrupwell"),
    *("GU34 5QX", "s3cr3tkey", "0015g00000Xy7Qa"),
)
NUMBERS = (
    *("4539 1488 0343 6467", "3704 0044 0532 0130", "614 292 7731", "614 292 7700", "312 867 4420"),
    *("7946 0958", "1420 496 113", "7700 900461", "88213407", "55821904", "90417755"),
)
_SPELT = {
    spelling.encode(encoding).lower(): name
    for name in NAMES
    for form in ("NFC", "NFD")
    for spelling in [unicodedata.normalize(form, name)]
    for encoding in ("utf-8", "utf-16-le", "unicode_escape")
} | {re.sub(r"[^\0-\x7f]", lambda c: f"\\u{ord(c[0]):04x}", name).lower().encode(): name for name in NAMES}
_DIGITS = {re.compile(number.replace(" ", r"[ .)-]{0,2}").encode()): number for number in NUMBERS}


def found_in(content: bytes) -> set[str]:
    """Also where it is compressed, or in base64 or quoted-printable."""
    if content.startswith(b"\x1f\x8b"):
        return found_in(gzip.decompress(content))
    if content.startswith(b"PK\3\4"):
        archive = zipfile.ZipFile(io.BytesIO(content))
        return {each for name in archive.namelist() for each in found_in(archive.read(name))}
    runs = set(re.findall(rb"(?:[\w+/-]{16,}\r?\n?)+", content))
    decoded = b"\0".join(_base64(run[shift:]) for run in runs for shift in range(4))
    every = b"\0".join([content, quopri.decodestring(content), decoded]).lower()
    names = {name for spelling, name in _SPELT.items() if spelling in every}
    return names | {number for pattern, number in _DIGITS.items() if pattern.search(every)}


def found_under(folder: Path) -> dict[str, set[str]]:
    """By file. A database is read as bytes, free pages included, and by value, as one can span pages."""
    found = {}
    for path in (each for each in folder.rglob("*") if each.is_file()):
        content = path.read_bytes()
        values = _values(path) if content.startswith(b"SQLite format 3\0") else b""
        found[str(path)] = found_in(content) | found_in(values) | found_in(bytes(path.relative_to(folder)))
    return {path: planted for path, planted in found.items() if planted}


def _base64(run: bytes) -> bytes:
    try:
        return base64.urlsafe_b64decode(run.replace(b"+", b"-").replace(b"/", b"_") + b"A==")
    except binascii.Error:
        return base64.urlsafe_b64decode(run + b"AA==")


def _values(path: Path) -> bytes:
    """Only the long ones: the rest lie whole in one page."""
    with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as database:
        database.text_factory = bytes
        tables = database.execute(
            "SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage"
        ).fetchall()
        rows = [row for (name,) in tables for row in database.execute(f'SELECT * FROM "{name.decode()}"')]
    texts = ([value for value in row if isinstance(value, bytes)] for row in rows)
    return b"\0".join(value for row in texts if sum(map(len, row)) > 500 for value in row)
