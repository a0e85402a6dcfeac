"""Moves on the pages of declared objects. Each gives a list of actions that works in every skin.

Fields are named as in the model, and take the model's values: `edit(deal, stage=Stage.PROPOSAL)`.
A move that takes a record expects that record's page to be open, unless it says otherwise.
"""

from collections.abc import Iterable
from typing import Any

from apps.crm.models import Call, Note, Todo
from apps.workplace.models import Row
from apps.workplace.objects.attributes import Attribute, plain
from apps.workplace.objects.declaration import OBJECTS, declared
from apps.workplace.objects.filters import operators
from apps.workplace.objects.periods import PERIODS
from apps.workplace.skins import SKINS
from deskgym.spec.actions import Action, Click, Fill, Goto, Press, Scope, Select, Upload

DIALOG = Scope(role="dialog")
MAIN = Scope(role="main")
BAR = Scope(role="banner")


def open_record(record: Row, typing: str = "") -> list[Action]:
    """From any page, through the global search. The record is picked by its name and second line."""
    return [
        Fill(role="combobox", name="Search Desk", text=typing or str(record)),
        Click(role="option", name=_suggestion(record), within=BAR),
    ]


def open_list(model: type[Row], view: str | None = None) -> list[Action]:
    """From any page. `view` is the key of a declared view, such as "mine"."""
    kind = declared(model)
    label = kind.plural.capitalize()
    if view is None and not _varies(label):
        # Which tabs show depends on the role and the app, but the switcher lists them all.
        return [Click(role="button", name="App switcher"), Click(role="link", name=label, within=DIALOG)]
    return [Goto(url=kind.url + (f"?view={view}" if view else ""))]


def open_tab(name: str) -> list[Action]:
    """Details, Related or History."""
    return [Click(role="link", name=name, within=Scope(role="navigation", name="Record"))]


def follow(record: Row) -> list[Action]:
    """Click the first link to a record in the page's content."""
    return [Click(role="link", name=str(record), within=MAIN, nth=0)]


def edit(record: Row, **values: Any) -> list[Action]:
    return [Click(role="button", name="Edit"), *fill_in(type(record), **values), *save()]


def create(model: type[Row], **values: Any) -> list[Action]:
    """From any page. It ends on the new record's page."""
    return [*open_list(model), Click(role="button", name="New"), *fill_in(model, **values), *save()]


def create_related(title: str, model: type[Row], /, **values: Any) -> list[Action]:
    """With the New of the open record's related list, such as "Contacts" or "Contact roles"."""
    new = Click(role="button", name="New", within=Scope(role="region", name=_fixed(title)))
    return [*open_tab("Related"), new, *fill_in(model, **values), *save()]


def change_owner(record: Row, owner: Row) -> list[Action]:
    return [*menu_item("Change owner"), *fill_in(type(record), owner=owner), *save()]


def clone(record: Row, **values: Any) -> list[Action]:
    return [*menu_item("Clone"), *fill_in(type(record), **values), *save()]


def delete() -> list[Action]:
    return [*menu_item("Delete"), *save("Delete")]


def restore(record: Row) -> list[Action]:
    """From any page."""
    return [
        Click(role="button", name="Your account"),
        Click(role="menuitem", name="Recycle bin"),
        Click(role="button", name=f"Restore {record}"),
    ]


def move_stage(record: Row, stage: str, **required: Any) -> list[Action]:
    """With the stage bar. `required` fills the dialog that some stages open: `loss_reason=...`."""
    kind = declared(record)
    assert kind.path, f"A {kind.singular} has no stage bar."
    attribute = kind.attributes[kind.path.field]
    commit = [
        Click(role="radio", name=attribute.write(stage)),
        Click(role="button", name=f"Set {attribute.label.lower()}"),
    ]
    return [*commit, *([*fill_in(type(record), **required), *save()] if required else [])]


def log_call(subject: str, **values: Any) -> list[Action]:
    return _compose("Log a call", Call, subject=subject, **values)


def add_todo(subject: str, **values: Any) -> list[Action]:
    return _compose("New to-do", Todo, subject=subject, **values)


def add_note(title: str, body: str, **values: Any) -> list[Action]:
    return _compose("New note", Note, title=title, body=body, **values)


def add_file(name: str) -> list[Action]:
    """`name` is one of the task's files."""
    return [Click(role="button", name="Add file"), Upload(role="button", name="File", file=name), *save()]


def finish_todo(todo: Todo) -> list[Action]:
    """In a timeline, or on the home page."""
    return [Click(role="checkbox", name=f"Mark {todo} as done")]


def search_list(text: str) -> list[Action]:
    return [Fill(role="searchbox", name="Search this list", text=text), Press(key="Enter")]


def sort_list(model: type[Row], field: str, *, descending: bool = False) -> list[Action]:
    """On a list that is sorted by another column."""
    label = _fixed(declared(model).attributes[field].label)
    clicks = [Click(role="button", name=label), Click(role="button", name=f"{label} (ascending)")]
    return list(clicks[: 1 + descending])


def filter_list(model: type[Row], *conditions: tuple[str, str, Any], any_of: bool = False) -> list[Action]:
    """On a list with no conditions yet. One is `("amount", "gte", 5000)` or `("stage", "in", [...])`."""
    actions: list[Action] = [Click(role="button", name="Filters")]
    if any_of:
        actions.append(Select(role="combobox", name="Match", option="Any condition (OR)"))
    for number, (field, operator, value) in enumerate(conditions, 1):
        attribute = declared(model).attributes[field]
        actions += [
            Click(role="button", name="Add condition"),
            Select(role="combobox", name=f"Field {number}", option=_fixed(attribute.label)),
            Select(role="combobox", name=f"Operator {number}", option=operators(attribute)[operator]),
            *_condition_value(attribute, operator, value, number),
        ]
    return [*actions, *save("Apply")]


def tick_rows(records: Iterable[Row]) -> list[Action]:
    """On a list's page, where each record's name must tell its row from the others."""
    return [Click(role="checkbox", within=Scope(role="row", containing=str(each))) for each in records]


def tick_page(*, every_match: int | None = None) -> list[Action]:
    """`every_match` is the number of matches, when they fill more than one page."""
    widen = [Click(role="button", name=f"Select all {every_match:,} matches")] if every_match else []
    return [Click(role="checkbox", name="Select this page"), *widen]


def change_ticked(model: type[Row], field: str, value: Any, **required: Any) -> list[Action]:
    choose = Select(role="combobox", name="Field", option=_fixed(declared(model).attributes[field].label))
    opening: list[Action] = [Click(role="button", name="Change a field"), choose]
    if field == "owner":
        opening = [Click(role="button", name="Change owner")]
    return [*opening, *fill_in(model, **{field: value}, **required), *save()]


def delete_ticked() -> list[Action]:
    return [Click(role="button", name="Delete"), *save("Delete")]


def export_matches() -> list[Action]:
    return [*menu_item("Export all matches", "List options"), *save("Export")]


def save_view(name: str, audience: str = "Only me") -> list[Action]:
    naming: list[Action] = [
        Fill(role="textbox", name="View name", text=name),
        Click(role="radio", name=audience),
    ]
    return [*menu_item("Save as a new view", "List options"), *naming, *save()]


def menu_item(name: str, menu: str = "More actions") -> list[Action]:
    return [Click(role="button", name=menu), Click(role="menuitem", name=name)]


def fill_in(model: type[Row], **values: Any) -> list[Action]:
    """Set fields of the open dialog. A checkbox is clicked, so name one only to flip it."""
    attributes = declared(model).attributes
    pairs = ((attributes[name], value) for name, value in values.items())
    return [
        action for attribute, value in pairs for action in _set(attribute, _fixed(attribute.label), value)
    ]


def look_up(label: str, record: Row) -> list[Action]:
    """Pick a record in a lookup of the open dialog."""
    choice = Click(role="option", name=_suggestion(record), within=DIALOG)
    return [Fill(role="combobox", name=label, text=str(record), within=DIALOG), choice]


def save(button: str = "Save") -> list[Action]:
    return [Click(role="button", name=button, within=DIALOG)]


def _compose(button: str, model: type[Row], **values: Any) -> list[Action]:
    return [Click(role="button", name=button), *fill_in(model, **values), *save()]


def _set(attribute: Attribute, label: str, value: Any) -> list[Action]:
    aim: dict[str, Any] = {"name": label, "within": DIALOG}
    match attribute.kind:
        case "flag":
            return [Click(role="checkbox", **aim)]
        case "choice":
            return [Select(role="combobox", option=attribute.write(value) or "None", **aim)]
        case "link" if value is None:
            return [Fill(role="combobox", text="", **aim), Press(key="Tab")]
        case "link" if type(value) not in OBJECTS:
            return [Select(role="combobox", option=str(value), **aim)]
        case "link":
            return look_up(label, value)
        case "date":
            return [Fill(role="textbox", text=attribute.write(value), **aim)]
    return [Fill(role="combobox" if attribute.kind == "time" else "textbox", text=plain(value), **aim)]


def _condition_value(attribute: Attribute, operator: str, value: Any, number: int) -> list[Action]:
    label = f"Value {number}"
    if operator in ("empty", "filled"):
        return []
    if operator in ("in", "out"):
        boxes = Scope(role="group", name=label)
        return [Click(role="checkbox", name=attribute.write(each), within=boxes) for each in value]
    if operator == "during" or attribute.kind == "flag":
        return [Select(role="combobox", name=label, option=PERIODS.get(value) or attribute.write(value))]
    if operator == "has":
        return [Fill(role="textbox", name=label, text=value)]
    return _set(attribute, label, value)


def _suggestion(record: Row) -> str:
    kind = declared(record)
    line = " · ".join(filter(None, (kind.attributes[name].text(record) for name in kind.detail)))
    return f"{record} {line}".strip()


def _varies(label: str) -> bool:
    return any(skin.words(label) != label for skin in SKINS.values())


def _fixed(label: str) -> str:
    if _varies(label):
        raise ValueError(f"“{label}” has another name in some skins. Start from that record's own page.")
    return label
