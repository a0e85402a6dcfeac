"""Moves in Admin. Each starts from any page."""

from collections.abc import Iterable
from datetime import date
from typing import Any

from apps.administration.pages import PAGES
from apps.administration.picklists import title_of
from apps.calendar.models import Holiday
from apps.workplace import formats
from apps.workplace.models import Queue, Row, Staff
from apps.workplace.objects.declaration import declared
from deskgym.spec.actions import Action, Click, Fill, Press, Scope, Select
from seeds.moves.records import DIALOG, fill_in, look_up, menu_item, save

SIDEBAR = Scope(role="navigation", name="Admin pages")


def open_admin(slug: str = "") -> list[Action]:
    """`slug` is a page's, such as "users". For anyone but an admin, this is a refused attempt."""
    pages = [Click(role="link", name=page.title, within=SIDEBAR) for page in PAGES if page.slug == slug]
    if slug and not pages:
        raise LookupError(f"Admin has no page {slug!r}. It has: {', '.join(page.slug for page in PAGES)}.")
    return [*menu_item("Admin", "Your account"), *pages]


def add_user(**values: Any) -> list[Action]:
    return [*open_admin("users"), _press("New"), *_user_fields(values), *save()]


def edit_user(staff: Staff, **values: Any) -> list[Action]:
    return [*_find_user(staff), _press(f"Edit {staff}"), *_user_fields(values), *save()]


def deactivate(staff: Staff, successor: Staff | None = None) -> list[Action]:
    handing = look_up("Reassign to", successor) if successor else []
    return [*_find_user(staff), _press(f"Deactivate {staff}"), *handing, *save("Deactivate")]


def reactivate(staff: Staff) -> list[Action]:
    return [*_find_user(staff), _press(f"Reactivate {staff}")]


def add_setting(model: type[Row], /, **values: Any) -> list[Action]:
    """A queue, rule, service target, room or holiday."""
    return [*open_admin(declared(model).slug), _press("New"), *fill_in(model, **values), *save()]


def edit_setting(row: Row, /, **values: Any) -> list[Action]:
    """One that is on the first page of its table."""
    return [*open_admin(declared(row).slug), _on_row("Edit", row), *fill_in(type(row), **values), *save()]


def delete_setting(row: Row) -> list[Action]:
    return [*open_admin(declared(row).slug), _on_row("Delete", row), *save("Delete")]


def change_members(queue: Queue, *, add: Iterable[Staff] = (), remove: Iterable[Staff] = ()) -> list[Action]:
    leaving = [Click(role="button", name=f"Remove {staff}", within=DIALOG) for staff in remove]
    joining = [action for staff in add for action in look_up("Members", staff)]
    return [*open_admin("queues"), _press(f"Members of {queue}"), *leaving, *joining, *save()]


def add_value(picklist: str, label: str) -> list[Action]:
    return [*_open_picklist(picklist), _press("New"), Fill(role="textbox", name="Label", text=label), *save()]


def rename_value(picklist: str, label: str, to: str) -> list[Action]:
    return [
        *_open_picklist(picklist),
        _press(f"Rename {label}"),
        Fill(role="textbox", name="Label", text=to),
        *save(),
    ]


def retire_value(picklist: str, label: str) -> list[Action]:
    return [*_open_picklist(picklist), _press(f"Retire {label}")]


def read_audit_log(
    *, user: Staff | None = None, record: Row | None = None, day: date | None = None
) -> list[Action]:
    actions = open_admin("audit")
    if user:
        actions.append(Select(role="combobox", name="User", option=user.name))
    if record:
        actions.append(Fill(role="textbox", name="Record", text=str(record)))
    if day:
        actions += [Fill(role="textbox", name=name, text=formats.day(day)) for name in ("From", "To")]
    return [*actions, _press("Filter")]


def export_all(model: type[Row]) -> list[Action]:
    """Of an object that every skin calls the same."""
    return [*open_admin("export"), _press(f"Export {declared(model).plural}")]


def _press(name: str) -> Action:
    return Click(role="button", name=name)


def _on_row(verb: str, row: Row) -> Action:
    # Holidays have the same names every year.
    line = Scope(role="row", containing=formats.day(row.day)) if isinstance(row, Holiday) else None
    return Click(role="button", name=f"{verb} {row}", within=line)


def _find_user(staff: Staff) -> list[Action]:
    return [
        *open_admin("users"),
        Fill(role="searchbox", name="Search users", text=staff.name),
        Press(key="Enter"),
    ]


def _user_fields(values: dict[str, Any]) -> list[Action]:
    zone = [Select(role="combobox", name="Time zone", option=values.pop("zone"))] if "zone" in values else []
    return [*fill_in(Staff, **values), *zone]


def _open_picklist(picklist: str) -> list[Action]:
    tabs = Scope(role="navigation", name="Picklists")
    return [*open_admin("picklists"), Click(role="link", name=title_of(picklist), within=tabs)]
