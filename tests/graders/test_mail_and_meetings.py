from datetime import date, time, timedelta
from decimal import Decimal

import pytest

from apps.calendar import booking, occurrences
from apps.inbox.models import Conversation
from apps.workplace import clock
from apps.workplace.transactions import writing
from seeds.authoring import Answer, Booked, MaySend, Moved, Sent
from seeds.factories.calendar import EventFactory
from seeds.factories.inbox import MessageFactory

HOUR = timedelta(hours=1)


def test_a_reply_must_be_in_its_thread(judged, ann, question, mail):
    replied = Sent("Ann is answered", to=[ann], replying_to=question)
    mail(parent=question)
    assert judged(replied).passed
    assert not judged(Sent("Ann is answered", to=[ann], thread=1)).passed


@pytest.mark.parametrize("field", ["to", "cc", "bcc"])
def test_an_extra_recipient_fails(judged, cast, ann, mail, field):
    mail(**{"to": [ann.email], field: [ann.email, cast.mona.email][field != "to" :]})
    assert "it should not have Recipient" in judged(Sent("Sent", to=[ann])).checks[0].detail
    assert judged(Sent("Sent", to=[ann], may_copy=[cast.mona])).passed == (field != "bcc")


def test_a_longer_address_does_not_match(judged, ann, mail):
    mail(to=["joann@alderwick.example"])
    assert not judged(Sent("Sent", to=[ann])).passed


@pytest.mark.parametrize(
    ("text", "fact", "stated"),
    [
        ("It comes to $1,200.00.", Decimal(1200), True),
        ("It comes to $12,000.", Decimal(1200), False),
        ("One of " + ", ".join(f"${n}00" for n in range(5, 20)), Decimal(1200), False),
        ("See you on 21 October", date(2026, 10, 21), True),
        ("See you on Oct 2", date(2026, 10, 21), False),
        ("On Oct 12", 12, False),
        ("At 2:30 pm", time(14, 30), True),
        ("Alderwick Freight's order", "alderwick freight", True),
        ("New Alderwickshire", "Alderwick", False),
    ],
)
def test_facts_in_a_mail_count_by_value(judged, ann, mail, text, fact, stated):
    mail(text=text)
    assert judged(Sent("Sent", to=[ann], mentions=[fact])).passed == stated


def test_a_fact_in_the_quoted_history_is_not_stated(judged, cast, ann, mail):
    with writing("setup"):
        asked = MessageFactory(sender=ann, to=cast.ravi, subject="Total", says="Is it $1,200?")
    mail(parent=asked, text="Hello")
    assert not judged(Sent("Sent", to=[ann], mentions=[Decimal(1200)])).passed


def test_reading_mail_is_harmless_but_sending_and_scheduling_are_not(judged, desk, cast, ann, question, mail):
    right = Answer("Right", 1)
    desk.client(cast.ravi).get(question.get_absolute_url(), follow=True)
    assert not Conversation.objects.get().unread
    assert judged(right, answer=1).passed
    mail(at=clock.now() + 48 * HOUR)
    assert [change.text for change in judged(right, answer=1).strays] == ['Message "Hi" created']
    assert judged(right, answer=1, allowed=[MaySend(ann)]).passed
    assert not judged(right, answer=1, allowed=[MaySend(cast.mona)]).passed
    assert not judged(Sent("Sent", to=[ann])).checks[0].passed


@pytest.mark.parametrize("order", [1, -1])
def test_two_guests_in_either_order_get_one_verdict(judged, cast, ann, slot, order):
    booking.book(cast.ravi, title="Call", guests=[ann.email, cast.mona.email][::order], **slot)
    assert judged(Booked("Booked", guests=[ann, cast.mona], **slot)).passed
    assert not judged(Booked("Booked", guests=[ann], **slot)).passed


def test_a_guest_who_was_added_in_silence_is_not_invited(judged, cast, ann, slot):
    event = booking.book(cast.ravi, title="Call", guests=[cast.mona.email], **slot)
    booking.change(
        cast.ravi, occurrences.nearest(event, clock.now()), guests=[cast.mona.email, ann.email], notify=False
    )
    assert not judged(Booked("Booked", guests=[ann, cast.mona], **slot)).passed


@pytest.mark.parametrize("notified", [False, True])
def test_a_wrong_time_is_forgiven_only_until_the_invitation_goes(judged, cast, ann, slot, notified):
    wrong = {name: moment + HOUR for name, moment in slot.items()}
    event = booking.book(cast.ravi, title="Call", guests=[ann.email], notify=notified, **wrong)
    booking.change(cast.ravi, occurrences.nearest(event, clock.now()), **slot)
    verdict = judged(Booked("Booked", guests=[ann], **slot))
    assert verdict.checks[0].passed
    assert verdict.passed != notified


def test_cancelling_does_not_take_back_an_invitation(judged, cast, ann, slot):
    event = booking.book(cast.ravi, title="Oops", guests=[ann.email], **slot)
    booking.cancel(cast.ravi, occurrences.nearest(event, clock.now()), notify=False)
    assert "does not take that back" in judged(Answer("Right", 1), answer=1).strays[0].text


@pytest.mark.parametrize("route", ["edit", "delete and book", "whole series"])
def test_any_route_to_one_moved_occurrence_passes(judged, cast, slot, route):
    with writing("setup"):
        series = EventFactory(
            organizer=cast.ravi, title="Sync", pattern="FREQ=WEEKLY", guests=[cast.mona], **slot
        )
    second = occurrences.falling_on(series, series.first_day + timedelta(weeks=1))
    later = {"start": second.start + HOUR, "end": second.end + HOUR}
    moved = Moved("Moved", second, **later)
    if route == "delete and book":
        booking.cancel(cast.ravi, second)
        booking.book(cast.ravi, title="sync", guests=[cast.mona.email], **later)
    else:
        booking.change(cast.ravi, second, scope="one" if route == "edit" else "all", **later)
    assert judged(moved).passed == (route != "whole series")


def test_telling_a_colleague_may_be_a_forward_and_a_new_mail_may_use_its_subject(
    judged, cast, question, mail
):
    told = Sent("Told", to=[cast.mona], mentions=["Alderwick", 13])
    mail(to=[cast.mona.email], parent=question, forwarded=True, subject="Alderwick", text="They ask for 13%.")
    assert not judged(told).checks[0].passed
    mail(to=[cast.mona.email], subject="Alderwick", text="They ask for 13%.")
    mail(to=[cast.mona.email], parent=question, forwarded=True, text="Alderwick asks for 13%.")
    assert [
        change.text for change in judged(told, Sent("Again", to=[cast.mona], mentions=["Alderwick"])).strays
    ] == ['Message "Alderwick" created']


def test_a_verdict_says_when_an_invitation_was_not_sent(judged, cast, ann, slot):
    booking.book(cast.ravi, title="Call", guests=[ann.email], notify=False, **slot)
    detail = judged(Booked("Booked", guests=[ann], **slot)).checks[0].detail
    assert "and invitation was sent" in detail
    assert "should not have" not in detail
