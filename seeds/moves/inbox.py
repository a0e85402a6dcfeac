"""Moves in the mail app. Each gives the actions for one thing that a person does there.

`open_inbox` works from any page. The rest need a mail page, and an open conversation if they act on one.
"""

from collections.abc import Sequence
from datetime import date, datetime

from apps.inbox.extensions import log_targets
from apps.inbox.listing import PLACES, Listing, mail_url
from apps.inbox.models import Mailbox, Message
from apps.inbox.views.reading import PAGE
from apps.workplace import formats
from apps.workplace.models import Record, Staff
from deskgym.spec.actions import Action, Click, Fill, Goto, Press, Scope, Select, Upload

FOLDERS = Scope(role="navigation", name="Folders")
LIST = Scope(role="list", name="Conversations")
OPEN = Scope(role="toolbar", name="This conversation")
SELECTED = Scope(role="toolbar", name="Selected conversations")
_ANSWER = Scope(role="group", name="Answer")
_DIALOG = Scope(role="dialog")

Addresses = str | Sequence[str]


def open_inbox(team: Mailbox | None = None) -> list[Action]:
    """One's own inbox, or a team's."""
    return [Goto(url=mail_url(team) if team else "/mail/")]


def open_folder(name: str) -> list[Action]:
    """A folder by its title, such as "Sent", or a label by the last part of its name."""
    is_folder = any(title == name for title, _, _ in PLACES.values())
    return [Click(role="link", containing=name, within=FOLDERS, nth=0 if is_folder else None)]


def search(query: str) -> list[Action]:
    return [Fill(role="searchbox", name="Search mail", text=query), Press(key="Enter")]


def open_conversation(containing: str | None = None, nth: int | None = None) -> list[Action]:
    """The listed conversation whose row has this text, or the nth of the list."""
    row = Scope(role="listitem", containing=containing) if containing else LIST
    return [Click(role="link", nth=nth, within=row)]


def read(reader: Staff | Mailbox, message: Message, query: str = "") -> list[Action]:
    """Search for a message, open its conversation and expand it. Call it once all mail has been planted.

    Give a `query` that the prompt makes possible: by default it is the sender's name.
    """
    mailbox = reader if isinstance(reader, Mailbox) else Mailbox.of(reader)
    query = query or f'from:"{message.sender_name or message.sender_address}"'
    found = list(Listing(mailbox, query=query).conversations()[:PAGE])
    threads = [each.thread_id for each in found]
    if message.thread_id not in threads:
        raise LookupError(f"“{message}” is not on the first page of the search {query}.")
    nth = threads.index(message.thread_id)
    opening = search(query) + open_conversation(nth=nth)
    return opening + expand_all() if found[nth].copies.count() > 1 else opening


def expand_all() -> list[Action]:
    return [_press("Expand all", OPEN)]


def view_attachment(name: str) -> list[Action]:
    """Open an attachment, and close it again."""
    return [Click(role="button", name=f"Open {name}", nth=0), _press("Close", _DIALOG)]


def log_to(record: Record) -> list[Action]:
    """Log the first expanded message to a record."""
    opening, name = Click(role="button", name="Message actions", nth=0), str(record)
    # By position, because skins rename the fields.
    field = Fill(role="combobox", within=_DIALOG, nth=list(log_targets).index(type(record)), text=name)
    lookup: list[Action] = [field, Click(role="option", containing=name)]
    return [opening, Click(role="menuitem", name="Log to a record"), *lookup, _press("Log", _DIALOG)]


def select(*containing: str) -> list[Action]:
    """Tick conversations by their text, or with none the whole page. Then sort them `within=SELECTED`."""
    rows = [Scope(role="listitem", containing=text) for text in containing]
    ticks: list[Action] = [Click(role="checkbox", name="Select", within=row) for row in rows]
    return ticks or [Click(role="checkbox", name="Select all")]


def archive(within: Scope = OPEN) -> list[Action]:
    return [_press("Archive", within)]


def delete(within: Scope = OPEN) -> list[Action]:
    return [_press("Delete", within)]


def report_spam(within: Scope = OPEN) -> list[Action]:
    return [_press("Report spam", within)]


def move_to(place: str, within: Scope = OPEN) -> list[Action]:
    """To "Inbox", or to a label's whole name, which labels and archives."""
    return [_press("Move to", within), Click(role="menuitem", name=place)]


def star(within: Scope = OPEN) -> list[Action]:
    """An open conversation that is starred loses its star."""
    if within == OPEN:
        return [_press("Star", within)]
    return [_press("More", within), Click(role="menuitem", name="Add star")]


def label(name: str, within: Scope = OPEN) -> list[Action]:
    """Add a label, or remove it if all have it. A nested one is named like "Customers/Renewals"."""
    return [_press("Labels", within), Click(role="menuitemcheckbox", name=name)]


def new_label(name: str, within: Scope = OPEN) -> list[Action]:
    """Make a label and apply it."""
    opening = [_press("Labels", within), Click(role="menuitem", name="New label")]
    return [*opening, Fill(role="textbox", name="Label name", text=name), _press("Save", _DIALOG)]


def snooze(until: datetime, within: Scope = OPEN) -> list[Action]:
    """`until` is typed as the clock of its own zone reads, so give it in the persona's."""
    return [_press("Snooze", within), *_pick_moment(until), _press("Snooze", _DIALOG)]


def compose(
    to: Addresses, subject: str, text: str, *, cc: Addresses = (), bcc: Addresses = ()
) -> list[Action]:
    """Write a new message. This and the next three leave it unsent: follow with `send` or `schedule`."""
    heading = Fill(role="textbox", name="Subject", text=subject)
    return [_press("Compose"), *address(to=to, cc=cc, bcc=bcc), heading, *write(text)]


def reply(text: str) -> list[Action]:
    return [_press("Reply", _ANSWER), *write(text)]


def reply_all(text: str) -> list[Action]:
    return [_press("Reply all", _ANSWER), *write(text)]


def forward(to: Addresses, text: str = "") -> list[Action]:
    """The conversation's last message, with its attachments."""
    return [_press("Forward", _ANSWER), *address(to=to), *(write(text) if text else [])]


def address(*, to: Addresses = (), cc: Addresses = (), bcc: Addresses = ()) -> list[Action]:
    """Add recipients. Cc and Bcc must have none yet."""
    actions: list[Action] = []
    for field, given in (("To", to), ("Cc", cc), ("Bcc", bcc)):
        if given:
            text = given if isinstance(given, str) else ", ".join(given)
            actions += [] if field == "To" else [_press(f"Add {field}")]
            actions += [Fill(role="combobox", name=field, text=text), Press(key="Enter")]
    return actions


def remove(name: str) -> list[Action]:
    """Take a recipient, by address, or an attachment off the message being written."""
    return [_press(f"Remove {name}")]


def write(text: str) -> list[Action]:
    return [Fill(role="textbox", name="Message body", text=text)]


def attach(file: str) -> list[Action]:
    return [Upload(role="button", name="Attach files", file=file)]


def use_template(name: str) -> list[Action]:
    return [_press("Insert template"), Click(role="menuitem", name=name)]


def send() -> list[Action]:
    return [_press("Send")]


def schedule(at: datetime) -> list[Action]:
    return [_press("More send options"), *_pick_moment(at), _press("Schedule send")]


def save_draft() -> list[Action]:
    return [_press("Save and close")]


def set_away(text: str, first_day: date, last_day: date) -> list[Action]:
    return [
        *_settings("Away reply"),
        Click(role="checkbox", name="Send an away reply"),
        Fill(role="textbox", name="First day", text=f"{first_day:%Y-%m-%d}"),
        Fill(role="textbox", name="Last day", text=f"{last_day:%Y-%m-%d}"),
        Fill(role="textbox", name="Message", text=text),
        _press("Save changes"),
    ]


def make_rule(fields: dict[str, str], *, tick: Sequence[str] = (), label: str = "") -> list[Action]:
    """`fields` and `tick` go by the dialog's labels: `{"From": "ann@"}`, `["Skip the inbox"]`."""
    actions: list[Action] = [*_settings("Rules"), _press("Create rule")]
    actions += [Fill(role="textbox", name=name, text=text) for name, text in fields.items()]
    actions += [Click(role="checkbox", name=name) for name in tick]
    actions += [Select(role="combobox", name="Apply the label", option=label)] if label else []
    return [*actions, _press("Save", _DIALOG)]


def _settings(tab: str) -> list[Action]:
    tabs = Scope(role="navigation", name="Settings")
    return [Click(role="link", name="Mail settings"), Click(role="link", name=tab, within=tabs)]


def _pick_moment(moment: datetime) -> list[Action]:
    return [
        Click(role="menuitem", name="Pick date and time"),
        Fill(role="textbox", name="Date", text=formats.day(moment.date())),
        Fill(role="combobox", name="Time", text=formats.clock_time(moment.time())),
        Press(key="Tab"),
    ]


def _press(name: str, within: Scope | None = None) -> Action:
    return Click(role="button", name=name, within=within)
