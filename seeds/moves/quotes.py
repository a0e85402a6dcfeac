"""Moves for line items, quotes and approvals. Each expects its record's page to be open."""

from collections.abc import Sequence
from typing import Any

from apps.crm.models import Approval, LineItem, Product, Quote, QuoteLine
from apps.workplace.models import Staff
from deskgym.spec.actions import Action, Click, Fill, Press
from seeds.moves.records import DIALOG, create_related, fill_in, follow, look_up, menu_item, open_list, save


def add_line_item(product: Product, **values: Any) -> list[Action]:
    """On a deal."""
    return create_related("Line items", LineItem, product=product, **values)


def new_quote(**values: Any) -> list[Action]:
    """On a deal. It ends on the quote's page."""
    return [_button("New quote"), *fill_in(Quote, **values), *save()]


def clone(**values: Any) -> list[Action]:
    return [*menu_item("Clone"), *fill_in(Quote, **values), *save()]


def add_line(product: Product, **values: Any) -> list[Action]:
    return [_button("Add line"), *fill_in(QuoteLine, product=product, **values), *save()]


def edit_line(product: Product, **values: Any) -> list[Action]:
    """On a quote, or on a deal's Related tab."""
    return [_button(f"Edit {product}"), *fill_in(QuoteLine, **values), *save()]


def remove_line(product: Product) -> list[Action]:
    return [_button(f"Remove {product}"), Click(role="button", name="Remove")]


def submit(comment: str = "") -> list[Action]:
    return [_button("Submit for approval"), *_comment(comment), *save("Submit")]


def open_request(approval: Approval) -> list[Action]:
    """From any page, for its approver."""
    return [*open_list(Approval), *follow(approval)]


def approve(comment: str = "") -> list[Action]:
    """On a request, or on its quote or refund. So are `reject`, `recall` and `reassign`."""
    return _answer("Approve", comment)


def reject(comment: str = "") -> list[Action]:
    return _answer("Reject", comment)


def recall(comment: str = "") -> list[Action]:
    return _answer("Recall", comment)


def reassign(to: Staff, comment: str = "") -> list[Action]:
    return [_button("Reassign"), *look_up("Reassign to", to), *_comment(comment), *save("Reassign")]


def send(
    *, to: Sequence[str] = (), cc: Sequence[str] = (), subject: str = "", text: str = ""
) -> list[Action]:
    """It goes to the quote's contact, and also to the addresses in `to`."""
    actions: list[Action] = [_button("Send")]
    for label, addresses in (("To", to), ("Cc", cc)):
        for address in addresses:
            actions += [Fill(role="combobox", name=label, text=address, within=DIALOG), Press(key="Enter")]
    for label, typed in (("Subject", subject), ("Message", text)):
        if typed:
            actions.append(Fill(role="textbox", name=label, text=typed, within=DIALOG))
    return [*actions, *save("Send")]


def record_answer(*, accepted: bool) -> list[Action]:
    return [
        _button("Record answer"),
        Click(role="radio", name="Accepted" if accepted else "Declined"),
        *save(),
    ]


def sync() -> list[Action]:
    return [*menu_item("Sync lines"), *save("Sync")]


def _answer(verb: str, comment: str) -> list[Action]:
    return [_button(verb), *_comment(comment), *save(verb)]


def _comment(text: str) -> list[Action]:
    return [Fill(role="textbox", name="Comment", text=text, within=DIALOG)] if text else []


def _button(name: str) -> Click:
    return Click(role="button", name=name)
