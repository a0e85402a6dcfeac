import time
from datetime import UTC, date, datetime
from decimal import Decimal
from zoneinfo import ZoneInfo

import pytest

from apps.importing.errors import Refused
from apps.importing.readers import files
from deskgym.spec.importing import NewImport, SourceFile
from tests.apps.importing.planted import FILES

HEAD = "From: Ann Lee <ann@alder.test>\nTo: bo@ours.test\nSubject: Hello\n"
STAMP = "From ann@alder.test Mon Mar  4 14:05:00 2024\n"
DEALS = "Deal Name,Close Date,Amount\n"


def read(name, content=None, **options):
    content = (FILES / name).read_bytes() if content is None else content
    file = SourceFile(name=name, content=content.encode() if isinstance(content, str) else content)
    return files.read(NewImport(company="ours", files=[file], **options), ZoneInfo("America/New_York"))


def test_a_mailbox_gives_its_messages_decoded_and_linked():
    first, second, third = read("thread.mbox").letters
    assert (first.sender.name, third.sender.name) == ("Przemysław Wójcik", "Przemysław Wójcik")
    assert first.readers["cc"][0].name == "Tschirner, Ingeborg"
    assert "Ingeborg Tschirner has the details" in first.text
    assert first.attachments[1] == ("charges-wójcik", ".csv")
    assert second.text.endswith("4420")
    assert second.quoted.startswith("On Mon, Mar 4")
    assert third.answers == [second.key, first.key]
    assert third.text.startswith("Hello Thaddeus,\n\nThe refund")


@pytest.mark.parametrize("dated", ["", "Date: soon\n", "Date: Fri, 04 Mar 2089 09:05:00 -0500\n"])
def test_a_message_with_no_likely_date_takes_the_mailboxs(dated):
    [letter] = read("a.mbox", f"{STAMP}{HEAD}{dated}\nText\n>From here on").letters
    assert (letter.at, letter.text) == (datetime(2024, 3, 4, 14, 5, tzinfo=UTC), "Text\nFrom here on")


@pytest.mark.parametrize(
    ("message", "why"),
    [
        ("Subject: Hello\n\nText", "no sender"),
        (f"{HEAD}Content-Type: text/plain; charset=runes\n\nText", "runes, is not known"),
        (f"{HEAD}Content-Type: multipart/mixed; boundary=b\n\nText", "cut short"),
        pytest.param(f"{HEAD}Content-Type: text/html\n\n{'<div>' * 30_000}", "20,000 tags", id="tags"),
    ],
)
def test_a_bad_message_is_skipped_and_the_next_is_read(message, why):
    batch = read("a.mbox", f"{STAMP}{message}\n\n{STAMP}{HEAD}\nFine")
    assert [letter.text for letter in batch.letters] == ["Fine"]
    assert [(each.where, why in each.why) for each in batch.skipped] == [("a.mbox, message 1", True)]


def test_a_calendar_gives_a_series_with_the_day_that_was_moved():
    batch = read("calendar.ics")
    moved, series = batch.meetings
    assert (moved.replaces, series.skips) == (date(2024, 3, 13), {date(2024, 3, 13)})
    assert series.details.description.endswith("Ingeborg Tschirner.")
    assert [(guest.who.name, guest.response) for guest in series.guests] == [("Przemysław Wójcik", "maybe")]
    assert [(each.where, each.why) for each in batch.skipped] == [
        ("calendar.ics, event 3", "It was cancelled.")
    ]


@pytest.mark.parametrize(
    ("name", "kind", "values"),
    [
        ("salesforce_accounts.csv", "account", {"name": "Vantrexa Logistics Ltd", "revenue": 2_400_000}),
        ("salesforce_opportunities.csv", "deal", {"amount": Decimal("18500.50")}),
        ("hubspot_contacts.csv", "contact", {"last_name": "Wójcik", "created": date(2024, 1, 22)}),
        ("hubspot_tickets.csv", "case", {"priority": "High", "contact_id": "90417755"}),
        ("google_contacts.csv", "contact", {"email": ["saoirse@quorvane.co.uk", "sfeather77@gmail.com"]}),
        ("outlook_contacts.csv", "contact", {"title": "Accountant", "phone": "020 7946 0958"}),
    ],
)
def test_each_export_is_known_by_its_headings(name, kind, values):
    first = read(name).records[0]
    assert (first.kind, {field: first.values[field] for field in values}) == (kind, values)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_table_is_read_as_a_spreadsheet_saves_it(encoding):
    text = (
        "Open deals\r\n\r\nDeal Name;Close Date;Amount\r\nMüller’s café;29.03.2024;1.200,50 €\r\nConfidential"
    )
    batch = read("a.csv", text.encode(encoding))
    wanted = {"name": "Müller’s café", "close_date": date(2024, 3, 29), "amount": Decimal("1200.50")}
    assert [each.values for each in batch.records] == [wanted | {"currency": "EUR"}]
    assert [each.where for each in batch.skipped] == ["a.csv, row 5"]


def test_a_date_that_can_be_read_two_ways_is_not_guessed():
    with pytest.raises(Refused, match=r"“3/4/2024” in row 2 .*--date-order"):
        read("a.csv", f"{DEALS}Pilot,3/4/2024,1")
    [record] = read("a.csv", f"{DEALS}Pilot,3/4/2024,1", date_order="day_first").records
    assert record.values["close_date"] == date(2024, 4, 3)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "", "It is empty"),
        ("a.csv", "Colour,Size\nRed,9", "Its headings are not"),
        ("a.csv", b"PK\3\4", "archive or an Office file"),
        ("a.pdf", "%PDF", "Only .eml"),
        ("a.eml", "Dear diary", "not mail"),
        ("a.ics", "BEGIN:VCALENDAR\nBEGIN:VEVENT\n", "cut short|not an iCalendar"),
        ("large.eml", lambda: bytes(21 * 2**20), "20 MB"),
        ("lines.csv", lambda: DEALS + "\n" * 10**7, "400,000 lines"),
        ("rows.csv", lambda: DEALS + "Pilot,2024-03-29,1\n" * 100_000, "5,000 rows"),
        ("many.mbox", lambda: f"{STAMP}{HEAD}\nText\n" * 30_000, "2,000 messages"),
        ("many.ics", lambda: "BEGIN:VCALENDAR\n" + "BEGIN:VEVENT\nEND:VEVENT\n" * 100_000, "2,000 events"),
        ("wordy.mbox", lambda: f"{STAMP}{HEAD}\n{'x' * 49_000}\n" * 110, "5,000,000 characters"),
    ],
)
def test_a_file_that_cannot_be_imported_is_refused_quickly_with_its_cause(name, content, cause):
    began = time.process_time()
    with pytest.raises(Refused, match=cause):
        read(name, content() if callable(content) else content)
    assert time.process_time() - began < 5
