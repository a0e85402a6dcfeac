"""Moves for importing a CSV file, from the list of its object."""

from collections.abc import Mapping

from apps.workplace.imports.cells import DATE_ORDERS
from apps.workplace.imports.services import MODES
from apps.workplace.models import Row
from apps.workplace.objects.declaration import declared
from deskgym.spec.actions import Action, Click, Select, Upload
from seeds.moves.records import menu_item, save


def import_file(
    model: type[Row],
    name: str,
    *,
    columns: Mapping[str, str] | None = None,
    mode: str = "create",
    key: str = "",
    date_order: str = "",
    allow_duplicates: bool = False,
) -> list[Action]:
    """`name` is one of the task's files. `columns` gives a heading its field, or with "" leaves it out."""
    labels = {"": "Don't import", "id": "Id"} | {
        n: each.label for n, each in declared(model).attributes.items()
    }
    chosen = {f"Field for {heading}": labels[field] for heading, field in (columns or {}).items()}
    if mode != "create":
        chosen |= {"What to do": MODES[mode], "Find existing records by": labels[key]}
    if date_order:
        chosen["Date order"] = DATE_ORDERS[date_order]
    return [
        *menu_item("Import from CSV", "List options"),
        Upload(role="button", name="CSV file", file=name),
        *save("Next"),
        *(Select(role="combobox", name=label, option=option) for label, option in chosen.items()),
        *[Click(role="checkbox", name="Also save rows that look like duplicates")] * allow_duplicates,
        *save("Preview"),
        *save("Import"),
    ]


def download_rejected() -> list[Action]:
    return [Click(role="link", name="Download rejected rows")]
