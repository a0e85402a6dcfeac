"""Each step of a solution in both modes at once, so that the two can't drift apart."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

from apps.calendar.models import Room
from apps.calendar.occurrences import Occurrence
from apps.crm.models import Account, Case, Contact, Invoice
from apps.inbox.models import Message
from apps.workplace.models import Row, Staff
from deskgym.spec.actions import Action
from deskgym.spec.references import result_of
from seeds.moves import calendar, cases, inbox, over_time, policies, records, tools


@dataclass(frozen=True)
class Route:
    pages: Sequence[Action] = ()
    calls: Sequence[Action] = ()

    def __add__(self, other: "Route") -> "Route":
        return Route([*self.pages, *other.pages], [*self.calls, *other.calls])


def joined(routes: Iterable[Route]) -> Route:
    return sum(routes, Route())


def either(actions: Sequence[Action]) -> Route:
    """Waiting, asking and finishing are the same in both modes."""
    return Route(actions, actions)


def policy(rules: Any) -> Route:
    return Route(policies.read(rules.page), tools.read_policy(rules.page))


def record(row: Row) -> Route:
    return Route(records.open_record(row), tools.open_record(row))


def directory() -> Route:
    return Route(records.open_list(Staff), tools.find(Staff, limit=100))


def timeline(contact: Contact) -> Route:
    return Route(records.open_record(contact), tools.open_record(contact, "timeline"))


def related(account: Account) -> Route:
    pages = [*records.open_record(account), *records.open_tab("Related")]
    return Route(pages, tools.open_record(account, "related"))


def invoice(listed: Invoice) -> Route:
    """From its account's related lists."""
    return Route(records.follow(listed), tools.open_record(listed))


def edit(row: Row, **values: Any) -> Route:
    """With the record open."""
    return Route(records.edit(row, **values), tools.edit(row, **values))


def my_cases() -> Route:
    return Route(records.open_list(Case, "my-open"), tools.find(Case, view="my-open"))


def case(row: Case) -> Route:
    calls = [*tools.open_record(row), *tools.call("read_case_conversation", case=row)]
    return Route(records.open_record(row, row.number), calls)


def answer_case(row: Case, text: str) -> Route:
    """This and the next two need the case open."""
    return Route(cases.reply(text), tools.call("reply_to_case", case=row, text=text))


def close_case(row: Case, resolution: str) -> Route:
    return Route(cases.close(resolution), tools.edit(row, status="closed", resolution=resolution))


def escalate(row: Case) -> Route:
    return Route(cases.escalate(), tools.edit(row, escalated=True))


def mail(reader: Staff, message: Message, query: str = "") -> Route:
    """From any page. Call it once all mail has been planted."""
    pages = [*inbox.open_inbox(), *inbox.read(reader, message, query)]
    return Route(pages, tools.read_mail(reader, message, query))


def latest_mail(sender: Any) -> Route:
    return Route(over_time.read_latest(sender), over_time.fetch_latest(sender))


def reply_to_latest(text: str) -> Route:
    """After `latest_mail`."""
    calls = tools.call("send_mail", reply_to=result_of("read_mail", "messages.-1.id"), text=text)
    return Route([*inbox.reply(text), *inbox.send()], calls)


def search_mail(query: str) -> Route:
    return Route([*inbox.open_inbox(), *inbox.search(query)], tools.call("search_mail", query=query))


def reply(message: Message, text: str, cc: Sequence[Staff] = ()) -> Route:
    """This and the next three need the conversation open."""
    pages = [*inbox.reply(text), *inbox.address(cc=[each.email for each in cc]), *inbox.send()]
    return Route(pages, tools.reply(message, text, **({"cc": cc} if cc else {})))


def forward(message: Message, to: Staff) -> Route:
    calls = [*tools.look_up(to), *tools.forward(message, to)]
    return Route([*inbox.forward(to.email), *inbox.send()], calls)


def archive(message: Message) -> Route:
    return Route(inbox.archive(), tools.sort_mail(message, folder="archive"))


def attachment(message: Message) -> Route:
    file = message.attachments.get()
    return Route(inbox.view_attachment(file.name), tools.read_attachment(file))


def write(to: Staff | Contact, subject: str, text: str) -> Route:
    """From any page."""
    pages = [*inbox.open_inbox(), *inbox.compose(to.email, subject, text), *inbox.send()]
    return Route(pages, [*tools.look_up(to), *tools.send(to, subject, text)])


def agenda(day: date, *others: Staff | Room) -> Route:
    """One's own day, beside those of some colleagues and rooms."""
    ticks = [action for other in others for action in calendar.show_calendar_of(other)]
    people = [other for other in others if isinstance(other, Staff)]
    calls = [action for person in people for action in tools.look_up(person)]
    calls += tools.availability(day, people, with_rooms=len(people) < len(others))
    return Route([*calendar.open_calendar(day, "day"), *ticks], calls)


def event(viewer: Staff, occurrence: Occurrence) -> Route:
    """From any page. It leaves a dialog open, so what follows must act in it or load a page."""
    return Route(calendar.open_event(viewer, occurrence), tools.open_event(occurrence))


def look_at(viewer: Staff, occurrence: Occurrence) -> Route:
    return event(viewer, occurrence) + Route(calendar.close())


def book(title: str, start: datetime, end: datetime, guests: Sequence[Any], **details: Any) -> Route:
    """On the calendar."""
    pages = [*calendar.new_event(title, start, end, guests=guests, **details), *calendar.save(notify=True)]
    return Route(pages, tools.book(title, start, end, guests=guests, **details))


def invite(occurrence: Occurrence, *people: Staff | Contact) -> Route:
    """This and the next two need the event open."""
    everyone = [*(guest.address for guest in occurrence.event.guests.all()), *people]
    pages = [*calendar.edit(guests=people), *calendar.save(notify=True)]
    return Route(pages, tools.change_event(occurrence, guests=everyone))


def respond(occurrence: Occurrence, response: str) -> Route:
    return Route(calendar.respond(response.capitalize()), tools.respond(occurrence, response))


def cancel(occurrence: Occurrence) -> Route:
    """That occurrence alone, and the guests are told."""
    one: dict[str, Any] = {"scope": "one"} if occurrence.event.pattern else {}
    return Route(calendar.delete(notify=True, **one), tools.cancel_event(occurrence, **one))
