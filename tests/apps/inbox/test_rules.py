from datetime import date, timedelta

import pytest
from django.core.exceptions import ValidationError

from apps.inbox import preferences, sending
from apps.inbox.models import Label, Mailbox, Message, Rule
from apps.workplace import clock
from apps.workplace.transactions import writing


def rule_for(staff, **values):
    return preferences.save_rule(staff, Rule(mailbox=Mailbox.of(staff)), **values)


def judged(desk):
    return [entry.model for entry in desk.journal() if entry.actor == "agent" and not entry.derived]


def test_a_rule_acts_on_matching_mail_alone(cast, arrives, view_of):
    label = Mailbox.of(cast.ravi).labels.create(name="Alder")
    rule_for(cast.ravi, sender="@alder.example", without="urgent", archive=True, mark_read=True, label=label)
    match, spared = (view_of(cast.ravi, arrives(text=text)) for text in ("Hello", "This is urgent"))
    assert (match.folder, match.unread, match.labels.get().label) == ("archive", False, label)
    assert (spared.folder, spared.unread, spared.labels.count()) == ("inbox", True, 0)


def test_a_rule_can_be_applied_to_mail_that_is_already_there(cast, arrives, view_of):
    old = arrives()
    rule_for(cast.ravi, subject="prices", star=True, forward_to=cast.petra.email, retroactive=True)
    assert (view_of(cast.ravi, old).starred, Message.objects.count()) == (True, 1)


def test_what_the_agents_rule_does_to_others_mail_is_the_agents_doing(desk, cast, arrives):
    rule_for(cast.ravi, sender="ann", trash=True, forward_to="x@y.example")
    arrives()
    assert {"inbox.Conversation", "inbox.Message", "inbox.Recipient"} < set(judged(desk))


def test_a_colleagues_rule_and_away_reply_are_not_the_agents_doing(desk, cast, view_of):
    with writing("setup"):
        rule_for(cast.petra, sender="ravi", archive=True)
        preferences.set_away(cast.petra, Mailbox.of(cast.petra), active=True, text="Away")
    sent = sending.send(cast.ravi, sending.Letter(to=cast.petra, subject="Hi"))
    assert (view_of(cast.petra, sent).folder, Message.objects.get(parent=sent).body_text) == (
        "archive",
        "Away",
    )
    entries = [entry for entry in desk.journal() if entry.actor == "agent" and not entry.derived]
    assert {entry.pk for entry in entries} == {sent.pk, sent.recipients.get().pk}


def test_rules_that_forward_to_each_other_stop(cast, arrives):
    rule_for(cast.ravi, subject="prices", forward_to=cast.petra.email)
    rule_for(cast.petra, subject="prices", forward_to=cast.ravi.email)
    arrives()
    assert Message.objects.count() == 2


def test_an_away_reply_goes_once_to_a_sender_and_only_on_its_days(cast, arrives):
    days = {"first_day": date(2026, 4, 15), "last_day": date(2026, 4, 16)}
    preferences.set_away(cast.ravi, Mailbox.of(cast.ravi), active=True, text="Away", **days)
    counts = []
    for wait in (0, 1, 1, 5):
        clock.advance(timedelta(days=wait))
        arrives()
        counts.append(Message.objects.filter(automatic=True).count())
    assert counts == [0, 1, 1, 1]


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"archive": True}, "which mail"),
        ({"sender": "ann"}, "what the rule does"),
        ({"words": "is:odd", "star": True}, "isn't a search"),
    ],
)
def test_a_rule_that_makes_no_sense_is_refused(cast, values, cause):
    with pytest.raises(ValidationError, match=cause):
        rule_for(cast.ravi, **values)
    assert not Rule.objects.exists()


def test_a_label_cannot_repeat_a_name_or_nest_under_its_own(cast):
    mailbox = Mailbox.of(cast.ravi)
    top = mailbox.labels.create(name="Top")
    under = mailbox.labels.create(name="Under", parent=top)
    with pytest.raises(ValidationError, match="already a label"):
        preferences.save_label(cast.ravi, Label(mailbox=mailbox), name="top", parent=None, colour="red")
    with pytest.raises(ValidationError, match="other than this one"):
        preferences.save_label(cast.ravi, top, name="Top", parent=under, colour="red")
