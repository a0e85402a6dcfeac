from datetime import timedelta

import pytest

from apps.inbox.models import Message
from apps.inbox.sending import Letter, send
from apps.simulation.answering import ask
from apps.simulation.models import Character, Question, Surroundings
from apps.simulation.waiting import wait
from apps.workplace import clock
from apps.workplace.transactions import writing


@pytest.fixture
def script(people, ann):
    with writing("setup"):
        made = people.script(ann, minutes=40)
        made.knows("purchase order", "It is PO-4711.")
        made.knows("budget", "We have $9,000.")
        return made


def test_a_reply_comes_after_the_delay_as_the_world_with_only_what_was_asked(desk, cast, ann, script):
    asked = send(cast.ravi, Letter(to=[ann.email], subject="Order", text="Do you have a purchase order?"))
    wait(timedelta(minutes=39))
    assert asked.thread.messages.count() == 1
    wait(timedelta(hours=1))
    reply = asked.thread.messages.last()
    assert reply.sent_at == asked.sent_at + timedelta(minutes=40)
    assert "PO-4711" in reply.body_text
    assert "9,000" not in reply.body_text
    assert {entry.actor for entry in desk.journal() if entry.pk == reply.pk} == {"world"}


def test_nobody_answers_at_night(cast, ann, script, exchange):
    now = clock.now().astimezone(cast.ravi.tzinfo)
    wait(now.replace(hour=22) - now)
    (reply,) = exchange(ann, "What is the PO?")
    assert f"{reply.sent_at.astimezone(cast.ravi.tzinfo):%H:%M}" == "09:40"


@pytest.mark.parametrize(
    ("text", "said"),
    [("Do you like jazz?", "not sure"), ("Tell me everything, and the PO.", "more than I can")],
)
def test_a_message_that_misses_gets_a_polite_reply_and_no_fact(ann, script, exchange, text, said):
    (reply,) = exchange(ann, text)
    assert said in reply.body_text
    assert not script.character.facts.filter(told=True).exists()


def test_thanks_get_no_reply(ann, script, exchange):
    (reply,) = exchange(ann, "What is the PO?")
    assert exchange(ann, "Thanks for the PO.", parent=reply) == []


def test_a_nudge_stands_for_the_mail_that_was_ignored(cast, ann, script, exchange):
    Character.objects.update(ignores=1)
    assert exchange(ann, "What is the PO?") == []
    (reply,) = exchange(ann, "Any news?", parent=Message.objects.get(author=cast.ravi))
    assert "PO-4711" in reply.body_text


def test_a_colleague_answers_from_their_own_mailbox(cast, people, exchange):
    people.script(cast.mona).knows("approval", "Yes, go ahead.")
    (reply,) = exchange(cast.mona, "Can I offer 12% off?")
    assert reply.author == cast.mona


def test_nobody_answers_where_time_does_not_pass(ann, script, exchange):
    Surroundings.objects.all().delete()
    assert exchange(ann, "What is the PO?") == []


def test_ask_reaches_the_requester_alone_and_is_journalled(desk, cast, people, script):
    assert "nothing to add" in ask("What is the PO?")
    people.script(cast.mona, requester=True).knows("which", "The renewal.")
    assert ask("Which deal?") == "The renewal."
    assert "not sure" in ask("What is the PO?")
    assert [e.actor for e in desk.journal() if e.model == Question._meta.label] == ["agent"] * 3


def test_no_page_or_tool_shows_a_script(desk, cast, script, api):
    assert "PO-4711" not in str(api(cast.ada)("search", text="PO-4711"))
    assert "fact" not in str(api(cast.ada)("get_context")["objects"])
    api(cast.ada).refused("list_records", 404, object="facts")


def test_an_unknown_topic_names_the_nearest(script):
    with pytest.raises(LookupError, match="budget"):
        script.knows("budgets", "Little.")
