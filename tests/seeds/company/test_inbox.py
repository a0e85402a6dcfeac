import re

import pytest
from django.db.models import F, Q

from apps.crm.models import Contact
from apps.episodes.files import EpisodeFile
from apps.inbox import markup
from apps.inbox.models import Attachment, Conversation, Message, Recipient
from apps.workplace import clock
from apps.workplace.models import Staff
from seeds import pool
from seeds.factories.crm import ContactFactory
from seeds.factories.inbox import MessageFactory


@pytest.fixture
def company():
    file = EpisodeFile.copy_of(pool.company(pool.name_for(0)).digest)
    with file.bound():
        yield
    file.delete()


def test_everyone_has_a_mailbox_in_use(company):
    assert 2800 < Message.objects.count() < 3600
    assert Message.objects.filter(state="draft").count() > 10
    assert Attachment.objects.count() > 200
    for person in Staff.objects.all():
        mine = Conversation.objects.filter(mailbox__owner=person)
        assert mine.filter(folder="inbox").count() >= 4, person
        assert mine.filter(folder="spam").exists(), person
        assert mine.filter(copies__outgoing=True).exists(), person


def test_the_mail_is_in_the_past_in_order_and_between_real_addresses(company):
    assert not Message.objects.filter(
        Q(sent_at__gt=clock.now()) | Q(sent_at__lt=F("parent__sent_at"))
    ).exists()
    assert not Message.objects.exclude(sender_address__endswith=".example").exists()
    known = {*Staff.objects.values_list("email", flat=True), *Contact.objects.values_list("email", flat=True)}
    strangers = set(Recipient.objects.values_list("address", flat=True)) - known
    assert [address.partition("@")[0] for address in strangers] == ["support"]


def test_the_text_is_finished_and_varied(company):
    messages = list(Message.objects.values_list("subject", "body_text", "body_html"))
    assert [text for subject, text, _ in messages if re.search(r"[\[\]{}|]|None", subject + text)] == []
    assert all(markup.to_text(html) == text for _, text, html in messages)
    assert len({text for _, text, _ in messages}) > 0.8 * len(messages)


def test_planted_mail_has_the_voice_of_the_rest(cast):
    ann = ContactFactory(first_name="Ann")
    asked = MessageFactory(sender=ann, to=cast.ravi, subject="Prices", says="What does it cost?")
    answer = MessageFactory(sender=cast.ravi, to=ann, parent=asked)
    greeting, says, closing = asked.body_text.split("\n\n", 2)
    assert ("Ravi" in greeting, says, "Ann" in closing) == (True, "What does it cost?", True)
    assert (answer.subject, asked.sent_at < answer.sent_at < clock.now()) == ("Re: Prices", True)
