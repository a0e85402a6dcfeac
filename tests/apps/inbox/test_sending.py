from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError

from apps.inbox import quoting, sending, triage
from apps.inbox.models import Conversation, Copy, Folder, Mailbox, Message
from apps.inbox.parts import File
from apps.inbox.sending import Letter
from apps.workplace import access, clock

HOUR = timedelta(hours=1)


def seen_by(staff):
    return list(access.visible(staff, Message))


def test_a_message_reaches_its_recipients_and_nobody_else(cast, view_of):
    sent = sending.send(cast.ravi, Letter(to=cast.petra, bcc=cast.sam, subject="Plan", text="Hello"))
    assert [seen_by(each) for each in (cast.ravi, cast.petra, cast.sam)] == [[sent]] * 3
    assert seen_by(cast.mona) == seen_by(cast.ada) == []
    assert (view_of(cast.petra, sent).folder, view_of(cast.petra, sent).unread) == ("inbox", True)
    assert view_of(cast.ravi, sent).folder == "archive"


def test_a_blind_copy_shows_to_the_writer_and_to_its_own_reader(cast):
    sending.send(cast.ravi, Letter(to=cast.petra, bcc=[cast.sam, cast.lena], text="Hello"))
    shown = {c.conversation.mailbox.owner.first_name: len(c.bcc) for c in Copy.objects.all()}
    assert shown == {"Ravi": 2, "Petra": 0, "Sam": 1, "Lena": 1}


def test_someone_added_later_sees_only_what_they_were_sent(cast, arrives):
    first = arrives()
    onward = sending.send(cast.ravi, Letter(to=cast.petra, parent=first, forwarded=True, text="Yours?"))
    assert seen_by(cast.petra) == [onward]
    assert (onward.subject, onward.body_text, onward.thread) == ("Fwd: Prices", "Yours?", first.thread)
    assert "Could you send prices?" in onward.quoted_html


def test_a_reply_honours_reply_to_and_reply_all_drops_the_user(cast, arrives):
    asked = arrives(reply_to="buying@alder.example", to=[cast.ravi, cast.petra], cc=cast.mona, bcc=cast.sam)
    to, cc = quoting.reply_addresses(asked, cast.ravi.email, everyone=True)
    assert [each.address for each in to] == ["buying@alder.example"]
    assert [each.address for each in cc] == [cast.petra.email, cast.mona.email]
    assert quoting.reply_addresses(asked, cast.ravi.email, everyone=False)[1] == []


def test_nobody_can_quote_or_attach_from_mail_that_is_not_theirs(cast, arrives):
    private = arrives(files=[File("pay.csv", b"1")])
    for letter in (
        Letter(to=cast.ada, parent=private, forwarded=True),
        Letter(to=cast.ada, files=list(private.attachments.all())),
        Letter(to=cast.ada, text="Hi", mailbox=Mailbox.of(cast.ravi)),
    ):
        with pytest.raises(access.Denied):
            sending.send(cast.ada, letter)


@pytest.mark.parametrize(
    ("letter", "cause"),
    [
        (Letter(text="Hi"), "at least one recipient"),
        (Letter(to="ann@alder.example", cc="ann@", text="Hi"), "“ann@” in Cc"),
        (Letter(to="ann@alder.example"), "subject or a message"),
        (Letter(to="ann@alder.example", files=[File("big", bytes(6 * 2**20))]), "5 MB"),
        (Letter(to="ann@alder.example", text="x" * 100_001), "100,000"),
    ],
)
def test_a_letter_that_cannot_go_says_why_and_leaves_nothing(cast, letter, cause):
    with pytest.raises(ValidationError, match=cause):
        sending.send(cast.ravi, letter)
    assert not Message.objects.exists()


def test_only_unknown_addresses_bounce(cast, arrives, view_of):
    arrives(text="Please copy bo@alder.example.")
    to = "ann@alder.example, bo@alder.example, o@alder.example, nobody@halcyonfleet.example"
    sent = sending.send(cast.ravi, Letter(to=to, subject="Quote"))
    bounce = Message.objects.get(parent=sent)
    assert [line for line in bounce.body_text.splitlines() if "@" in line] == [
        "- o@alder.example",
        "- nobody@halcyonfleet.example",
    ]
    assert view_of(cast.ravi, sent).folder == "inbox"


def test_a_new_reply_brings_back_an_archived_or_snoozed_thread(cast, arrives, view_of):
    first = arrives()
    triage.move(cast.ravi, [view_of(cast.ravi, first)], folder=Folder.ARCHIVE)
    triage.snooze(cast.ravi, [view_of(cast.ravi, first)], until=clock.now() + HOUR)
    arrives(parent=first)
    assert (view_of(cast.ravi, first).folder, view_of(cast.ravi, first).snoozed_until) == ("inbox", None)


def test_a_snoozed_conversation_returns_unread_on_time(cast, arrives, view_of):
    first = arrives()
    triage.mark(cast.ravi, [view_of(cast.ravi, first)], unread=False)
    triage.snooze(cast.ravi, [view_of(cast.ravi, first)], until=clock.now() + 2 * HOUR)
    clock.advance(HOUR)
    assert view_of(cast.ravi, first).snoozed_until
    woken = clock.advance(HOUR)
    after = view_of(cast.ravi, first)
    assert (after.snoozed_until, after.unread, after.last_at) == (None, True, woken)


def test_a_scheduled_message_goes_at_its_time_unless_it_is_cancelled(cast):
    due = clock.now() + HOUR
    kept, cancelled = (sending.send(cast.ravi, Letter(to=cast.petra, text="Hi"), at=due) for _ in range(2))
    sending.unschedule(cast.ravi, cancelled)
    assert seen_by(cast.petra) == []
    clock.advance(3 * HOUR)
    assert [(each, each.sent_at) for each in seen_by(cast.petra)] == [(kept, due)]


def test_a_draft_is_sent_once_and_then_never_changes(cast):
    draft = sending.save_draft(cast.ravi, Letter(to="petra", text="Hi"))
    sent = sending.send(cast.ravi, Letter(to=cast.petra, text="Hello"), draft=draft)
    assert (sent.pk, [each.address for each in sent.recipients.all()]) == (draft.pk, [cast.petra.email])
    with pytest.raises(ValidationError, match="already been sent"):
        sending.send(cast.ravi, Letter(to=cast.sam, text="Again"), draft=draft)
    with pytest.raises(ValidationError, match="already been sent"):
        sending.discard(cast.ravi, draft)


def test_a_discarded_draft_leaves_no_conversation(cast):
    sending.discard(cast.ravi, sending.save_draft(cast.ravi, Letter(text="Hi")))
    assert not Conversation.objects.exists()


def test_a_team_reads_and_answers_its_shared_mailbox(cast, arrives, support):
    asked = arrives(to=support.identity)
    assert (seen_by(cast.sam), seen_by(cast.ravi), seen_by(cast.ada)) == ([asked], [], [])
    sent = sending.send(cast.sam, Letter(to=asked.sender, parent=asked, text="On it", mailbox=support))
    assert (sent.sender_address, sent.author, seen_by(cast.lena)) == (
        support.team_address,
        cast.sam,
        [asked, sent],
    )


def test_sending_is_judged_as_the_message_and_its_parts_alone(desk, cast, arrives):
    asked = arrives()
    sending.send(cast.ravi, Letter(to=[asked.sender, cast.petra, "x@y.example"], parent=asked, text="Yes"))
    judged = [entry for entry in desk.journal() if entry.actor == "agent" and not entry.derived]
    assert {entry.model for entry in judged} == {"inbox.Message", "inbox.Recipient"}
    assert len({entry.pk for entry in judged if entry.model == "inbox.Message"}) == 1
