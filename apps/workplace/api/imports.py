"""Importing CSV text."""

from dataclasses import asdict
from typing import Annotated, Literal

from apps.workplace.api.choices import choose
from apps.workplace.api.tools import Result, tool
from apps.workplace.api.values import ObjectName, object_named
from apps.workplace.imports import services, sheets
from apps.workplace.models import Staff


@tool("POST", "imports")
def import_records(
    user: Staff,
    object: ObjectName,
    csv: Annotated[str, f"With a header, and up to {sheets.MAX_ROWS} rows. A link is a name, email or id."],
    mode: Literal["create", "update", "both"] = "create",
    key: Annotated[str, "The field by which to find the records to update."] = "",
    columns: Annotated[dict[str, str] | None, "Heading to field, where they differ. '' skips one."] = None,
    date_order: Literal["month_first", "day_first"] | None = None,
    decimal_mark: Literal["point", "comma"] | None = None,
    allow_duplicates: bool = False,
    preview: Annotated[bool, "Say what would happen, and save nothing."] = False,
) -> Result:
    """Create or update many records from CSV. Bad rows are rejected, and the rest saved. An empty cell
    changes nothing."""
    kind, renamed = object_named(user, object), columns or {}
    names = {name: name for name in services.targets(user, kind)}
    sheet = sheets.read(
        csv.removeprefix("\ufeff"), [*services.headings(user, kind), *map(sheets.folded, renamed)]
    )
    mapped = services.guess(user, kind, sheet)
    places = {heading: place for place, heading in enumerate(sheet.headings)}
    for heading, name in renamed.items():
        mapped[choose("column", heading, places)] = name and choose("field", name, names)
    key = key and choose("field", key, names)
    plan = services.Plan(mapped, mode, key, date_order or "", decimal_mark or "", allow_duplicates)
    outcomes = services.run(user, kind, sheet, plan, trying=sheets.MAX_ROWS * preview)
    rows = [asdict(each) | ({"id": None} if preview else {}) for each in outcomes]
    return {
        "saved": not preview,
        **services.counts(outcomes),
        "skipped_columns": [
            heading for heading, name in zip(sheet.headings, mapped, strict=True) if not name
        ],
        "rows": [{name: value for name, value in row.items() if value} for row in rows],
    }
