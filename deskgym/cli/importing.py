"""`deskgym import`."""

from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from deskgym.cli import output
from deskgym.errors import BadInput

if TYPE_CHECKING:
    from deskgym.spec.importing import Imported, SourceFile


class DateOrder(StrEnum):
    MONTH_FIRST = "month-first"
    DAY_FIRST = "day-first"


class DecimalMark(StrEnum):
    POINT = "point"
    COMMA = "comma"


def import_files(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help=".eml, .mbox, .ics or .csv files.")],
    company: Annotated[str, Option(metavar="NAME", help="A new company, or one imported into before.")],
    preview: Annotated[bool, Option("--preview", help="List each replacement, and change nothing.")] = False,
    base: Annotated[str | None, Option(help="What a new company begins as. The default is halcyon.")] = None,
    ours: Annotated[list[str] | None, Option(help="Your own mail domain or address. Repeatable.")] = None,
    replace: Annotated[list[str] | None, Option(help="A name that was missed. Repeatable.")] = None,
    keep: Annotated[list[str] | None, Option(help="A word to leave as it is. Repeatable.")] = None,
    date_order: Annotated[DateOrder | None, Option(help="How to read 3/4/2026.")] = None,
    decimal_mark: Annotated[DecimalMark | None, Option(help="How to read 1.200.")] = None,
    encoding: Annotated[str | None, Option(help="Of CSV files, such as cp1250.")] = None,
    as_json: output.AsJson = False,
) -> None:
    """Bring real mail, calendars and CRM exports into a company to author on, with stand-ins for names."""
    from deskgym.cli import lifetime
    from deskgym.client.api import checked
    from deskgym.spec.importing import Imported, NewImport

    request = checked(
        NewImport,
        company=company,
        files=list(_read(files)),
        base=base,
        ours=ours or [],
        replace=replace or [],
        keep=keep or [],
        date_order=date_order and date_order.name.lower(),
        decimal_mark=decimal_mark and decimal_mark.value,
        encoding=encoding,
        preview=preview,
    )

    async def send() -> Imported:
        async with lifetime.control() as api:
            return await api.post("imports", request, Imported, builds=True)

    result = lifetime.complete(send())
    if as_json:
        output.document(result.model_dump(mode="json", include=None if preview else {"created", "skipped"}))
    else:
        _report(result, company)


def _read(paths: list[Path]) -> "Iterator[SourceFile]":
    from deskgym.spec.importing import MAX_MB, TOO_LARGE, SourceFile

    room = MAX_MB * 2**20
    for path in paths:
        try:
            with path.open("rb") as file:
                content = file.read(room + 1)
        except OSError as error:
            raise BadInput(f"{path} can't be read: {error.strerror}.") from None
        if (room := room - len(content)) < 0:
            raise BadInput(f"{path.name}: {TOO_LARGE}")
        yield SourceFile(name=path.name.encode(errors="replace").decode(), content=content)


def _report(result: "Imported", company: str) -> None:
    def say(text: str) -> None:
        output.either(False, None, text)

    if preview := result.preview:
        rows = [(each.kind, each.original, each.stand_in, each.count) for each in preview.replacements]
        output.table(("Kind", "Original", "Stand-in", "Times"), rows)
        if preview.left:
            say(f"\nLeft as written (see --replace and --date-order): {', '.join(preview.left)}")
        say("\n  ".join(["\nDetection can miss:", *preview.can_miss]) + "\n")
    for note in result.notes:
        say(note)
    for each in result.skipped:
        say(f"Skipped {each.where}: {each.why}")
    made = ", ".join(f"{count:,} {label}" for label, count in result.created.items()) or "nothing"
    if preview:
        say(f"This would add {made} to {company}. Nothing has changed.")
    else:
        say(f"Added {made} to {company}. New cases on the studio's Import tab: {result.cases:,}.")
        say("Detection can miss a name, so read the records before you share a task.")
