"""Write a solution once, and get it both as browser actions and as tool calls."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from apps.crm.models import Contact, Quote
from apps.inbox.models import Message
from apps.policies.models import Policy
from apps.workplace.models import Row, Staff
from deskgym.spec.actions import Action, Finish, Outcome
from seeds.moves import inbox, over_time, policies, quotes, records, tools

Condition = tuple[str, str, Any]


@dataclass
class Route:
    """A step starts from any page, unless it says that it needs its record open."""

    persona: Staff
    pages: list[Action] = field(default_factory=list)
    calls: list[Action] = field(default_factory=list)
    _reading: tuple[Message, int] | None = None
    """The last mail that was opened, and how many browser actions there were by then."""

    def add(self, pages: Iterable[Action], calls: Iterable[Action]) -> None:
        self.pages += pages
        self.calls += calls

    def read_policy(self, page: Policy) -> None:
        self.add(policies.read(page), tools.read_policy(page))

    def read_mail(self, message: Message) -> None:
        opening = [] if self._in_mail() else inbox.open_inbox()
        self.add([*opening, *inbox.read(self.persona, message)], tools.read_mail(self.persona, message))
        self._reading = message, len(self.pages)

    def read_attachment(self, message: Message) -> None:
        self.read_mail(message)
        file = message.attachments.get()
        self.add(inbox.view_attachment(file.name), tools.read_attachment(file))

    def open(self, record: Row, tab: str = "", *, typing: str = "") -> None:
        """`tab` is "Related" or "History", or "Timeline" for the activity beside the details."""
        tabbing = records.open_tab(tab) if tab in ("Related", "History") else []
        included = [tab.lower()] if tab else []
        self.add([*records.open_record(record, typing), *tabbing], tools.open_record(record, *included))

    def follow(self, record: Row) -> None:
        """From a page that links to it."""
        self.add(records.follow(record), tools.open_record(record))

    def search(self, model: type[Row], text: str) -> None:
        self.add(
            [*records.open_list(model, "all"), *records.search_list(text)], tools.find(model, search=text)
        )

    def filter(self, model: type[Row], *conditions: Condition) -> None:
        listing = [*records.open_list(model, "all"), *records.filter_list(model, *conditions)]
        self.add(listing, tools.find(model, *conditions))

    def edit(self, record: Row, **values: Any) -> None:
        """With the record open. So are `change_owner`, `move_stage` and `send_quote`."""
        self.add(records.edit(record, **values), tools.edit(record, **values))

    def change_owner(self, record: Row, owner: Staff) -> None:
        self.add(
            records.change_owner(record, owner), [*tools.look_up(owner), *tools.edit(record, owner=owner)]
        )

    def move_stage(self, record: Row, **values: Any) -> None:
        """The first value is that of the stage bar's field."""
        (_, stage), *required = values.items()
        self.add(records.move_stage(record, stage, **dict(required)), tools.edit(record, **values))

    def send_quote(self, quote: Quote | dict[str, Any], contact: Contact, text: str) -> None:
        call = tools.call("send_quote", quote=quote, to=[contact.email], subject="Your quote", text=text)
        self.add(quotes.send(subject="Your quote", text=text), call)

    def send(self, person: Staff | Contact, subject: str, text: str) -> None:
        writing = [*inbox.open_inbox(), *inbox.compose(person.email, subject, text), *inbox.send()]
        self.add(writing, [*tools.look_up(person), *tools.send([person], subject, text)])

    def reply(self, message: Message, text: str) -> None:
        if self._in_mail() != message:
            self.read_mail(message)
        self.add([*inbox.reply(text), *inbox.send()], tools.reply(message, text))

    def ask_by_mail(self, person: Staff | Contact, subject: str, text: str) -> None:
        """Write to someone, wait a day, and read their answer."""
        self.send(person, subject, text)
        self.add(over_time.wait(days=1), over_time.wait(days=1))
        self.add(over_time.read_latest(person), over_time.fetch_latest(person))

    def finish(self, answer: str | Sequence[str] | None = None, outcome: Outcome = "done") -> None:
        last = Finish.model_validate({"answer": answer, "outcome": outcome})
        self.add([last], [last])

    def _in_mail(self) -> Message | None:
        return self._reading[0] if self._reading and self._reading[1] == len(self.pages) else None
