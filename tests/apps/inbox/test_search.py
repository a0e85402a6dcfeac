from datetime import UTC, datetime

import pytest
from django.core.exceptions import ValidationError

from apps.inbox import sending, triage
from apps.inbox.listing import Listing
from apps.inbox.models import Folder, Mailbox
from apps.inbox.parts import File


def found(staff, query):
    return {str(each).split()[0] for each in Listing(Mailbox.of(staff), query=query).conversations()}


def test_each_operator_finds_all_and_only_its_mail(cast, arrives, view_of):
    # Late on the 9th in New York, which is the 10th in UTC.
    prices = arrives(text="Send the new price list", at=datetime(2026, 4, 10, 2, tzinfo=UTC), cc=cast.petra)
    order = arrives(sender="Joann Núñez <joann@alder.example>", subject="Order", files=[File("po.csv", b"1")])
    junk = arrives(sender="x@junk.example", subject="Prize", text="A list with a price")
    sending.send(cast.ravi, sending.Letter(to=cast.mona, subject="Forecast", text="List price"))
    mailbox = Mailbox.of(cast.ravi)
    label = mailbox.labels.create(name="Key accounts", parent=mailbox.labels.create(name="Customers"))
    triage.relabel(cast.ravi, [view_of(cast.ravi, order)], add=[label])
    triage.star(cast.ravi, [view_of(cast.ravi, prices)])
    triage.mark(cast.ravi, [view_of(cast.ravi, prices)], unread=False)
    triage.move(cast.ravi, [view_of(cast.ravi, junk)], folder=Folder.SPAM)
    expected = {
        "from:ann@alder.example": {"Prices"},
        "from:@alder.example": {"Prices", "Order"},
        "from:nunez": {"Order"},
        "from:me": {"Forecast"},
        "to:mona OR cc:petra": {"Forecast", "Prices"},
        "to:me -subject:order": {"Prices"},
        "price list": {"Prices", "Forecast"},
        '"price list"': {"Prices"},
        "list in:anywhere": {"Prices", "Forecast", "Prize"},
        "in:spam": {"Prize"},
        "in:sent": {"Forecast"},
        "-in:inbox": {"Forecast"},
        "is:unread": {"Order"},
        "is:starred": {"Prices"},
        "label:customers-key-accounts": {"Order"},
        'label:"Key accounts"': {"Order"},
        "has:attachment filename:csv": {"Order"},
        "before:2026/04/10": {"Prices"},
        "after:4/10/2026": {"Order", "Forecast"},
        "older_than:2d": {"Prices"},
        "NEAR(* % _ \\ ^": set(),
    }
    assert {query: found(cast.ravi, query) for query in expected} == expected


def test_searching_does_not_reveal_a_blind_copy_or_mail_that_was_not_received(cast):
    sent = sending.send(cast.ravi, sending.Letter(to=cast.petra, bcc=cast.mona, subject="Plan"))
    sending.send(cast.mona, sending.Letter(to=cast.ravi, parent=sent, text="Confidential"))
    assert [found(cast.ravi, query) for query in ("bcc:mona", "confidential")] == [{"Plan"}] * 2
    assert [found(cast.petra, query) for query in ("bcc:mona", "to:mona", "mona", "confidential")] == [
        set()
    ] * 4


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("in:attic", "use inbox"),
        ("label:x", "no label"),
        ("after:soon", "isn't a date"),
        ("older_than:2", "3d"),
    ],
)
def test_a_search_that_makes_no_sense_says_why(cast, query, cause):
    with pytest.raises(ValidationError, match=cause):
        found(cast.ravi, query)
