"""Moves on an open case's page. `seeds.moves.leads` has those for queues."""

from apps.crm.models import CannedText, Case
from apps.workplace.objects.declaration import declared
from deskgym.spec.actions import Action, Click, Fill, Select
from seeds.moves.leads import message_action
from seeds.moves.records import DIALOG, fill_in, save


def add_internal_note(text: str) -> list[Action]:
    return [Click(role="button", name="Internal note"), *_write("Note", text), *save()]


def reply(text: str | CannedText, *, status: str = "") -> list[Action]:
    """To the case's customer. `status` is "working" or "waiting"."""
    actions: list[Action] = [Click(role="button", name="Reply")]
    actions += _write("Message", text) if isinstance(text, str) else _pick("Insert canned text", text.name)
    return [
        *actions,
        *(_pick("Status after sending", Case.Status(status).label) if status else []),
        *save("Send"),
    ]


def escalate(note: str = "") -> list[Action]:
    return [Click(role="button", name="Escalate"), *_write("Internal note", note), *save("Escalate")]


def close(resolution: str, notes: str = "") -> list[Action]:
    choice = _pick("Resolution", declared(Case).attributes["resolution"].write(resolution))
    return [
        Click(role="button", name="Close case"),
        *choice,
        *_write("Resolution notes", notes),
        *save("Close case"),
    ]


def reopen() -> list[Action]:
    return [Click(role="button", name="Reopen")]


def from_message(**values: object) -> list[Action]:
    """In an open conversation, from its first expanded message."""
    return [*message_action("Create case"), *fill_in(Case, **values), *save()]


def _write(label: str, text: str) -> list[Action]:
    return [Fill(role="textbox", name=label, text=text, within=DIALOG)] if text else []


def _pick(label: str, option: str) -> list[Action]:
    return [Select(role="combobox", name=label, option=option, within=DIALOG)]
