"""Moves on an open lead's page. Those for queues work on a case's page too."""

from datetime import date
from decimal import Decimal

from apps.crm.models import Account, Contact, Lead
from apps.workplace import formats
from apps.workplace.models import Queue, Staff
from deskgym.spec.actions import Action, Click, Fill, Select
from seeds.moves.records import DIALOG, fill_in, look_up, menu_item, save


def accept() -> list[Action]:
    """The open record, or the ticked rows of a list."""
    return [Click(role="button", name="Accept")]


def move_to_queue(queue: Queue) -> list[Action]:
    return [*menu_item("Move to a queue"), Select(role="combobox", name="Queue", option=queue.name), *save()]


def run_rules() -> list[Action]:
    return menu_item("Run assignment rules")


def convert(
    *,
    account: Account | None = None,
    account_name: str = "",
    contact: Contact | None = None,
    deal_name: str = "",
    close_date: date | None = None,
    amount: Decimal | int | None = None,
    owner: Staff | None = None,
) -> list[Action]:
    """Takes what `apps.crm.leads.convert` does. A `close_date` alone makes a deal of the suggested name."""
    actions: list[Action] = [Click(role="button", name="Convert")]
    if account_name:
        actions.append(Fill(role="textbox", name="New account's name", text=account_name))
    for noun, reused in (("account", account), ("contact", contact)):
        if reused:
            actions += [
                Click(role="radio", name=f"Use an existing {noun}"),
                *look_up(f"Existing {noun}", reused),
            ]
        actions += save("Next")
    if close_date:
        typed = {"Name": deal_name, "Close date": formats.day(close_date), "Amount": amount}
        actions += [
            Fill(role="textbox", name=name, text=str(text), within=DIALOG)
            for name, text in typed.items()
            if text
        ]
    else:
        actions.append(Click(role="radio", name="No, not now"))
    owning = look_up("Owner of the new records", owner) if owner else []
    return [*actions, *save("Next"), *owning, *save("Convert")]


def from_message(**values: object) -> list[Action]:
    """In an open conversation, from its first expanded message. The form needs at least a `company`."""
    return [*message_action("Create lead"), *fill_in(Lead, **values), *save()]


def message_action(name: str) -> list[Action]:
    return [
        Click(role="button", name="Message actions", nth=0),
        Click(role="menuitem", name=name),
    ]
