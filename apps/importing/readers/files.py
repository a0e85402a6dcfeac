"""Tell what each file is, and read them all."""

import codecs
import re
from pathlib import PurePath
from zoneinfo import ZoneInfo

from django.core.exceptions import ValidationError

from apps.importing.batch import Batch
from apps.importing.errors import Refused
from apps.importing.readers import calendars, mail, tables
from apps.importing.readers.encodings import usual_encoding
from deskgym.spec.importing import MAX_MB, TOO_LARGE, NewImport

MAX_LINES = 400_000
MAX_CHARACTERS = 5_000_000
_KINDS = {
    ".eml": "mail",
    ".mbox": "mail",
    ".mbx": "mail",
    ".ics": "calendar",
    ".csv": "table",
    ".tsv": "table",
}
_MAIL = re.compile(rb"From \S+ .*\d:\d|(?i:from|received|return-path|delivered-to|mime-version|message-id): ")
_OPTIONS = {"date_order": "--date-order", "decimal_mark": "--decimal-mark"}


def read(options: NewImport, zone: ZoneInfo) -> Batch:
    """A file that can't be read at all stops the import. An item that can't is skipped."""
    if sum(len(file.content) for file in options.files) > MAX_MB * 2**20:
        raise Refused(TOO_LARGE)
    if sum(max(map(file.content.count, (b"\n", b"\r"))) for file in options.files) > MAX_LINES:
        raise Refused(f"An import can hold {MAX_LINES:,} lines in all. Export fewer items.")
    batch = Batch()
    for file in options.files:
        try:
            _read(file.name, file.content, batch, options, zone)
        except Refused as error:
            raise Refused(f"{file.name}: {error}") from None
        except ValidationError as error:
            flags = [f" ({_OPTIONS[name]})" for name in getattr(error, "error_dict", {}) if name in _OPTIONS]
            said = " ".join(error.messages).removesuffix(".")
            raise Refused(f"{file.name}: {said}{''.join(flags)}.") from None
    if sum(map(len, batch.prose())) > MAX_CHARACTERS:
        raise Refused(f"An import can hold {MAX_CHARACTERS:,} characters of text. Export fewer items.")
    return batch


def _read(name: str, content: bytes, batch: Batch, options: NewImport, zone: ZoneInfo) -> None:
    encoding, content = options.encoding, content.removeprefix(codecs.BOM_UTF8)
    if not content.strip():
        raise Refused("It is empty.")
    kind = _kind(name, content.lstrip()[:200])
    if kind == "mail":
        mail.read(name, content, batch)
    elif kind == "calendar":
        calendars.read(name, _decoded(name, content, encoding, batch).strip().encode(), batch, zone)
    else:
        tables.read(name, _decoded(name, content, encoding, batch), batch, options)


def _kind(name: str, opening: bytes) -> str:
    suffix = PurePath(name).suffix.lower()
    if opening.upper().startswith(b"BEGIN:VCALENDAR"):
        return "calendar"
    if opening.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0", b"!BDN", b"\x1f\x8b")):
        raise Refused("This is an archive or an Office file. Unpack it, or save it as .eml, .mbox or .csv.")
    if suffix not in _KINDS and _MAIL.match(opening):
        return "mail"
    if suffix not in (*_KINDS, ".txt"):
        raise Refused("Only .eml, .mbox, .ics and .csv files can be imported.")
    return _KINDS.get(suffix, "table")


def _decoded(name: str, content: bytes, given: str | None, batch: Batch) -> str:
    encoding = given or usual_encoding(content)
    if encoding == "cp1252" and not given:
        batch.notes.append(f"{name} is read as Windows-1252. If accents look wrong, name its encoding.")
    try:
        return content.decode(encoding).removeprefix("\ufeff")
    except (LookupError, ValueError):
        raise Refused(f"It is not text in {encoding}. Name its encoding, such as cp1250.") from None
