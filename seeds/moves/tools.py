"""Moves in tool mode. Each looks a thing up before it uses its id, as an agent has to."""

from collections.abc import Iterable, Mapping
from datetime import date, time
from decimal import Decimal
from typing import Any

from pydantic import JsonValue

from apps.calendar.models import Room
from apps.calendar.occurrences import Occurrence
from apps.inbox.listing import Listing
from apps.inbox.models import Attachment, Mailbox, Message
from apps.policies.models import Policy
from apps.workplace.api.paging import PAGE
from apps.workplace.models import Row, Staff
from apps.workplace.objects.declaration import declared
from deskgym.spec.actions import Action, Call
from deskgym.spec.references import result_of

People = Iterable[Any] | Row | str
"""Addresses, or anything with an `email`."""


def call(tool: str, /, **arguments: Any) -> list[Action]:
    """Any tool. A record goes as its id, and a date, a time or an amount as JSON has it."""
    return [Call(tool=tool, arguments={name: _sent(value) for name, value in arguments.items()})]


def created(nth: int = -1) -> dict[str, JsonValue]:
    """Stands for the id that the latest `create` gave, or the nth from 0."""
    return result_of("create_record", nth=nth)


def find(model: type[Row], *filters: tuple[str, str, Any], **options: Any) -> list[Action]:
    """A filter is a field, an operator and a value. A list of values is for `in` and `out`."""
    written = [f"{name}:{operator}:{_operand(value)}" for name, operator, value in filters]
    return call(
        "list_records", object=declared(model).slug, **({"filters": written} if written else {}), **options
    )


def look_up(record: Row) -> list[Action]:
    """Find a record by its name, as for a link to it, or for a colleague's address."""
    return find(type(record), search=str(record))


def open_record(record: Row, *include: str) -> list[Action]:
    """`include` takes "related", "timeline" and "history"."""
    more = {"include": include} if include else {}
    return [*look_up(record), *call("get_record", **_naming(record), **more)]


def create(model: type[Row], /, **values: Any) -> list[Action]:
    return call("create_record", object=declared(model).slug, values=values)


def edit(record: Row, /, **values: Any) -> list[Action]:
    return call("update_record", **_naming(record), values=values)


def delete(record: Row) -> list[Action]:
    return call("delete_record", **_naming(record))


def restore(record: Row) -> list[Action]:
    return [*call("list_deleted", object=declared(record).slug), *call("restore_record", **_naming(record))]


def read_policy(page: Policy) -> list[Action]:
    return [*call("search_policies"), *call("read_policy", id=page.slug)]


def read_mail(reader: Staff | Mailbox, message: Message, query: str = "") -> list[Action]:
    """Call it once all mail has been planted. By default the query is the sender's name."""
    mailbox = reader if isinstance(reader, Mailbox) else Mailbox.of(reader)
    query = query or f'from:"{message.sender_name or message.sender_address}"'
    found = {each.thread_id: each for each in Listing(mailbox, query=query).conversations()[:PAGE]}
    if message.thread_id not in found:
        raise LookupError(f"“{message}” is not on the first page of the search {query}.")
    team = {"mailbox": mailbox.team} if mailbox.team else {}
    return [*call("search_mail", query=query, **team), *call("read_mail", id=found[message.thread_id])]


def read_attachment(attachment: Attachment) -> list[Action]:
    return call("read_attachment", attachment=attachment)


def send(to: People, subject: str, text: str, **more: Any) -> list[Action]:
    return _mail(to=to, subject=subject, text=text, **more)


def reply(message: Message, text: str, **more: Any) -> list[Action]:
    return _mail(reply_to=message, text=text, **more)


def reply_all(message: Message, text: str, **more: Any) -> list[Action]:
    return reply(message, text, reply_all=True, **more)


def forward(message: Message, to: People, **more: Any) -> list[Action]:
    return _mail(forward=message, to=to, **more)


def sort_mail(*messages: Message, **marks: Any) -> list[Action]:
    """Sort the messages' conversations, as by `folder="archive"` or `add_labels=["Renewals"]`."""
    return call("sort_mail", ids=messages, **marks)


def open_event(occurrence: Occurrence) -> list[Action]:
    first, last = occurrence.dates
    return [
        *call("list_events", first_day=first, last_day=last),
        *call("get_event", **_occurring(occurrence)),
    ]


def availability(day: date, people: People = (), **more: Any) -> list[Action]:
    return call("get_availability", first_day=day, **_plain({"people": people, **more}))


def book(title: str, start: date, end: date, **details: Any) -> list[Action]:
    return call("book_event", title=title, start=start, end=end, **_plain(details))


def change_event(occurrence: Occurrence, **changes: Any) -> list[Action]:
    return call("change_event", **_occurring(occurrence), **_plain(changes))


def cancel_event(occurrence: Occurrence, **options: Any) -> list[Action]:
    return call("cancel_event", **_occurring(occurrence), **options)


def respond(occurrence: Occurrence, response: str, **more: Any) -> list[Action]:
    return call("respond_to_event", event=occurrence.event, response=response, **more)


def _mail(**contents: Any) -> list[Action]:
    return call("send_mail", **_plain(contents))


def _naming(record: Row) -> dict[str, Any]:
    return {"object": declared(record).slug, "id": record.pk}


def _occurring(occurrence: Occurrence) -> dict[str, Any]:
    return {"event": occurrence.event} | ({"on": occurrence.day} if occurrence.event.pattern else {})


def _plain(given: Mapping[str, Any]) -> dict[str, Any]:
    """People go by address, and rooms by name."""
    values = {name: value.name if isinstance(value, Room) else value for name, value in given.items()}
    for name in given.keys() & {"to", "cc", "bcc", "guests", "optional", "people"}:
        people = [given[name]] if isinstance(given[name], str | Row) else given[name]
        values[name] = [getattr(person, "email", person) for person in people]
    return values


def _operand(value: Any) -> str:
    return "|".join(map(_operand, value)) if isinstance(value, list | tuple) else str(_sent(value))


def _sent(value: Any) -> JsonValue:
    match value:
        case Row():
            return int(value.pk)
        case Mapping():
            return {name: _sent(each) for name, each in value.items()}
        case list() | tuple():
            return [_sent(each) for each in value]
        case Decimal():
            return int(value) if value == int(value) else float(value)
        case date() | time():
            return value.isoformat()
        case None | bool() | int() | float():
            return value
    return str(value)


def report_on(
    model: type[Row], filters: Iterable[tuple[str, str, Any]], groups: Iterable[str], totals: Iterable[str]
) -> dict[str, Any]:
    """The arguments that define a report, for `run_report` or `save_report`."""
    return {**listing_of(model, filters), "group_by": [*groups], "totals": [*totals]}


def listing_of(model: type[Row], filters: Iterable[tuple[str, str, Any]]) -> dict[str, Any]:
    """The arguments that pick some records, as for `export_records` or `save_view`."""
    written = [f"{name}:{operator}:{_operand(value)}" for name, operator, value in filters]
    return {"object": declared(model).slug, "filters": written}
