from datetime import date

import pytest

from apps.calendar import layout
from apps.calendar.models import Event, Holiday
from apps.calendar.patterns import Pattern
from apps.inbox.models import Message
from apps.workplace.models import Staff
from deskgym.spec.actions import Click, Drag, Fill, Goto, Select
from seeds.factories.crm import DealFactory
from seeds.factories.inbox import MessageFactory
from seeds.moves import calendar as moves
from tests.pages import both_ways

SYNC = {"role": "button", "containing": "Sync", "nth": 0}


def test_overlaps_sit_side_by_side(cast, book, at):
    for hour, minute in [(10, 0), (10, 30), (11, 0), (14, 0)]:
        book(start=at(4, 15, hour, minute))
    [day] = layout.lay_out(cast.ravi, [], date(2026, 4, 15), 1)
    assert [(block.top, block.column, block.columns) for block in day.timed] == [
        (600, 0, 2),
        (630, 1, 2),
        (660, 0, 2),
        (840, 0, 1),
    ]


@pytest.mark.parametrize("view", ["day", "week", "month", "agenda"])
def test_a_colleagues_calendar_shows_in_my_zone_with_private_events_as_busy(
    desk, cast, book, at, queries, view
):
    private = book(cast.mona, title="Dentist", private=True)
    Holiday.objects.create(name="Founders' Day", day=date(2026, 4, 15))
    Staff.objects.filter(pk=cast.ada.pk).update(zone="America/Los_Angeles")
    ada, path = desk.client(cast.ada), f"/calendar/?view={view}&date=2026-04-15&with={cast.mona.pk}"
    page = ada.get(path).text
    assert "Busy, 7:00 AM – 8:00 AM, Mona Reyes" in page
    assert "Founders" in page
    assert "Dentist" not in page + ada.get("/search/?q=dent").text
    assert ada.get(private.get_absolute_url()).status_code == 403
    few = queries(ada, path)
    for hour in range(11, 17):
        book(cast.mona, at(4, 15, hour), guests=[cast.ada.email], repeats=Pattern("DAILY"))
    assert queries(ada, path) == few


def test_find_a_time_shows_busy_blocks_working_hours_and_holidays(desk, cast, book, room):
    book(cast.mona, title="Secret", private=True, room=room)
    book(cast.ravi, show_as="free")
    ravi, query = (
        desk.client(cast.ravi),
        {"date": "Apr 15", "guests": [cast.mona.email, "x@y.example"], "room": room.pk},
    )
    page = ravi.get("/calendar/find-a-time/", query).text
    assert page.count('aria-label="Busy 10:00 AM – 11:00 AM"') == page.count("Works 9:00 AM – 5:00 PM") == 2
    assert "Secret" not in page
    assert "see the calendar of x@y.example" in page
    Holiday.objects.create(name="Founders", day=date(2026, 4, 15))
    assert ravi.get("/calendar/find-a-time/", query).text.count("Not working") == 2


def test_a_linked_event_is_on_the_records_timeline_and_hides_the_link_from_others(desk, cast, book):
    deal = DealFactory(owner=cast.ravi, name="Secret renewal")
    event = book(record_model="crm.Deal", record_id=deal.pk)
    assert event.get_absolute_url() in desk.client(cast.ravi).get(deal.get_absolute_url()).text
    assert "Secret renewal" not in desk.client(cast.petra).get(event.get_absolute_url()).text


@both_ways
def test_a_click_on_a_slot_starts_an_event_and_a_clash_keeps_the_input(browse, cast, book, at, room, agenda):
    book(cast.mona, at(4, 16, 14), room=room, title="Theirs")
    tab = browse(cast.ravi, "/calendar/")
    tree = tab.do(
        Click(role="button", name="Thu 2 PM"),
        moves.fill_in(title="Demo", guests=[cast.petra], room=room),
        moves.save(),
    )
    assert "Atlas is already booked" in tree
    tab.do(moves.fill_in(start=at(4, 16, 15), end=at(4, 16, 16)), moves.find_a_time())
    assert "Busy 2:00 PM – 3:00 PM" in tab.tree
    tab.do(moves.save(), Click(role="button", name="Back to editing"), moves.save(notify=False))
    event = Event.objects.get(title="Demo")
    assert (event.start, event.room, event.guests.get().staff) == (at(4, 16, 15), room, cast.petra)
    assert not Message.objects.exists()


@both_ways
def test_the_end_follows_the_start_and_one_click_saves_an_address_that_was_only_typed(browse, cast, book, at):
    event, tab = book(), browse(cast.ravi, "/calendar/")
    guests = [f"a.rather.long.name.{number}@customer.example" for number in range(6)]
    tab.do(Click(**SYNC), moves.edit(start=at(4, 15, 14, 30)))
    tab.do(Fill(role="combobox", name="Guests", text=" ".join(guests)), moves.save(notify=False))
    event.refresh_from_db()
    assert (event.start, event.end) == (at(4, 15, 14, 30), at(4, 15, 15, 30))
    assert sorted(event.guests.values_list("address", flat=True)) == guests


@both_ways
def test_a_drag_moves_an_event_and_its_edge_resizes_it(browse, cast, book, at):
    event, tab = book(), browse(cast.ravi, "/calendar/")
    tab.do(Drag(**SYNC, to={"role": "button", "name": "Fri 1 PM"}))
    event.refresh_from_db()
    assert (event.start, event.end) == (at(4, 17, 13), at(4, 17, 14))
    edge = tab.evaluate(
        "(({x, y}) => ({x: x + 20, y: y + 2}))(document.querySelector('.event-grip').getBoundingClientRect())"
    )
    tab.window.play(Drag(**edge, to={**edge, "y": edge["y"] + 26}))
    event.refresh_from_db()
    assert (event.start, event.end) == (at(4, 17, 13), at(4, 17, 14, 30))


def test_dragging_a_series_in_the_month_asks_how_far_it_reaches_and_whom_to_tell(browse, cast, book, agenda):
    book(repeats=Pattern("WEEKLY"), count=2, guests=[cast.mona.email], notify=False)
    tab = browse(cast.ravi, "/calendar/?view=month")
    tab.do(Drag(**SYNC, to={"role": "group", "name": "Friday, Apr 17"}))
    tab.do(Click(role="radio", name="All events"), Click(role="button", name="Send"))
    assert agenda() == ["04-17 10:00", "04-24 10:00"]
    assert Message.objects.get().subject.startswith("Updated invitation")


@both_ways
def test_a_custom_repetition_is_saved_and_following_events_can_be_deleted(browse, cast, at, agenda):
    tab = browse(cast.ravi, "/calendar/")
    tab.do(
        moves.new_event("Sync", at(4, 15), at(4, 15, 11), repeat="Custom"),
        [Click(role="checkbox", name=day) for day in ("Wed", "Fri")],
        Select(role="combobox", name="Ends", option="After a number"),
        Fill(role="textbox", name="Occurrences", text="3"),
        moves.save(),
    )
    assert agenda() == ["04-15 10:00", "04-17 10:00", "04-22 10:00"]
    assert "Weekly on Wednesday, Friday, until Apr 22, 2026" in tab.do(Click(**SYNC | {"nth": 1}))
    tab.do(moves.delete(scope="following"))
    assert agenda() == ["04-15 10:00"]


def test_an_invitation_is_answered_from_its_mail(browse, cast, book, at):
    event = book(cast.mona, guests=[cast.ravi.email])
    tab = browse(cast.ravi, Message.objects.get().get_absolute_url())
    tab.do(moves.respond("Yes"))
    assert event.guests.get().response == "yes"
    tab.do(
        Click(role="button", name="Add a note or propose a time"),
        Click(role="radio", name="No"),
        Click(role="checkbox", name="Propose a new time"),
        moves.fill_in(day=date(2026, 4, 16)),
        Click(role="button", name="Send"),
    )
    assert (event.guests.get().response, event.guests.get().proposed_start) == ("no", at(4, 16))


def test_a_mail_becomes_an_event_with_its_subject_and_whoever_takes_replies(browse, cast):
    mail = MessageFactory(
        sender="Ann <ann@alder.example>", to=cast.ravi, subject="Demo", reply_to="bo@alder.example"
    )
    browse(cast.ravi, mail.get_absolute_url()).do(
        Click(role="button", name="Message actions"),
        Click(role="menuitem", name="Create event"),
        moves.save(notify=True),
    )
    event = Event.objects.get()
    assert (event.title, event.organizer, event.guests.get().address) == (
        "Demo",
        cast.ravi,
        "bo@alder.example",
    )


def test_a_calendar_is_exported_and_imported_through_the_menu(browse, cast, book, at):
    book()
    tab = browse(cast.ravi, "/calendar/")
    menu = Click(role="button", name="More calendar actions")
    tab.do(menu, Click(role="menuitem", name="Export my calendar"))
    Event.objects.update(cancelled_at=at(4, 14))
    tab.do(Goto(url="/calendar/"), menu, Click(role="menuitem", name="Import .ics file"))
    tab.do({"type": "upload", "role": "button", "name": "Calendar file", "file": "calendar.ics"})
    assert "1 event was imported" in tab.do(Click(role="button", name="Import"))
