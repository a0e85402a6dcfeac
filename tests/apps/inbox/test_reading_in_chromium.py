import base64
from datetime import date, datetime

import pytest
from axe_playwright_python.base import AXE_SCRIPT

from apps.inbox.models import AwayReply, Conversation, Label, LoggedMail, Mailbox, Rule
from apps.inbox.parts import File
from deskgym.spec.actions import Click, Fill, Goto, Press
from seeds.factories.crm import ContactFactory, DealFactory
from seeds.moves import inbox as moves
from seeds.moves.inbox import SELECTED

UNDO = Click(role="button", name="Undo")
DOT = base64.b64decode("R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw==")


def folders():
    return dict(Conversation.objects.values_list("thread__subject", "folder"))


def labels(conversation):
    return sorted(str(each) for each in conversation.labels.all())


def test_old_messages_and_quotes_are_collapsed_until_they_are_asked_for(arrives, browse, play):
    first = arrives(text="We have been thinking about it. " * 4 + "The budget is 9,000.")
    window = browse()
    assert "Unread:" in window.observe("tree").tree
    window.play(*moves.open_conversation("Prices"))
    arrives(parent=first, text="Any news?")
    seen = play(window, *moves.open_inbox(), *moves.open_conversation("Prices"))
    assert ("9,000" in seen.tree, "Unread:" in seen.tree, "Ann Lee (2)" in seen.tree) == (False, False, True)
    assert play(window, Click(role="button", name="Quoted text")).tree.count("9,000") == 1
    assert play(window, *moves.expand_all()).tree.count("9,000") == 2


def test_several_conversations_are_sorted_at_once_and_it_can_be_undone(arrives, browse, play):
    for subject in ("Alpha", "Beta", "Gamma"):
        arrives(subject=subject)
    window = browse()
    seen = play(window, *moves.select("Alpha", "Gamma"), *moves.archive(SELECTED))
    assert "2 conversations archived." in seen.tree
    assert folders() == {"Alpha": "archive", "Beta": "inbox", "Gamma": "archive"}
    play(window, UNDO, *moves.select("Beta"), *moves.report_spam(SELECTED))
    assert folders() == {"Alpha": "inbox", "Beta": "spam", "Gamma": "inbox"}
    play(window, *moves.select(), *moves.star(SELECTED), *moves.open_conversation("Alpha"), *moves.delete())
    assert (folders()["Alpha"], Conversation.objects.filter(starred=True).count()) == ("trash", 2)


def test_labels_are_made_applied_and_removed(cast, arrives, view_of, browse, play):
    asked, mailbox = arrives(), Mailbox.of(cast.ravi)
    Label.objects.create(mailbox=mailbox, name="Renewals", parent=mailbox.labels.create(name="Customers"))
    window = browse()
    play(window, *moves.open_conversation(), *moves.label("Customers/Renewals"), *moves.new_label("Hot"))
    assert labels(view_of(cast.ravi, asked)) == ["Customers/Renewals", "Hot"]
    play(window, *moves.open_folder("Renewals"), *moves.select(), *moves.label("Hot", SELECTED))
    play(window, *moves.open_conversation(), *moves.move_to("Customers"))
    assert (labels(view_of(cast.ravi, asked)), folders()) == (
        ["Customers", "Customers/Renewals"],
        {"Prices": "archive"},
    )
    play(window, UNDO)
    assert (labels(view_of(cast.ravi, asked)), folders()) == (["Customers/Renewals"], {"Prices": "inbox"})


def test_a_conversation_is_starred_and_snoozed(cast, arrives, view_of, browse, play):
    asked, until = arrives(), datetime(2026, 4, 20, 9, 15, tzinfo=cast.ravi.tzinfo)
    window = browse()
    assert (
        "all caught up" in play(window, *moves.open_conversation(), *moves.star(), *moves.snooze(until)).tree
    )
    assert (view_of(cast.ravi, asked).snoozed_until, view_of(cast.ravi, asked).starred) == (until, True)
    tomorrow = [Click(role="button", name="Snooze"), Click(role="menuitem", containing="Tomorrow")]
    play(window, *moves.open_folder("Snoozed"), *moves.select(), *tomorrow)
    assert view_of(cast.ravi, asked).snoozed_until == datetime(2026, 4, 15, 8, tzinfo=cast.ravi.tzinfo)


def test_every_page_of_a_list_can_be_selected(arrives, browse):
    for number in range(27):
        arrives(subject=f"Note {number}")
    everything = Click(role="checkbox", name="Select all 27 conversations, not only this page")
    browse().play(*moves.select(), everything, *moves.archive(SELECTED))
    assert set(folders().values()) == {"archive"}


def test_attachments_open_in_the_page(arrives, browse):
    arrives(
        files=[
            File("a.csv", b'Site;Sum\n"Leeds; north";40'),
            File("b.txt", b"<b>PO-7</b>"),
            File("c.gif", DOT),
        ]
    )
    window, close = browse(), Click(role="button", name="Close")
    assert (
        'cell "Leeds; north"'
        in window.play(*moves.open_conversation(), moves.view_attachment("a.csv")[0]).tree
    )
    assert "<b>PO-7</b>" in window.play(close, moves.view_attachment("b.txt")[0]).tree
    window.play(close, moves.view_attachment("c.gif")[0])
    assert (
        window.evaluate("(i => i.decode().then(() => i.naturalWidth))(document.querySelector('img.preview'))")
        == 1
    )
    assert "dialog" not in window.play(moves.view_attachment("c.gif")[1]).tree


def test_the_search_options_write_a_query(arrives, browse):
    arrives(), arrives(subject="Other", sender="bo@birch.example")
    seen = browse().play(
        Click(role="button", name="Search options"),
        Fill(role="textbox", name="From", text="Ann Lee"),
        Fill(role="textbox", name="On or after", text="April 1"),
        Click(role="button", name="Search"),
    )
    assert "from:(Ann Lee) after:2026/04/01" in seen.tree
    assert ('link "Prices"' in seen.tree, 'link "Other"' in seen.tree) == (True, False)


def test_a_rule_and_an_away_reply_are_set_up(cast, browse, play):
    label, window = Mailbox.of(cast.ravi).labels.create(name="Alder"), browse()
    play(window, *moves.make_rule({"From": "@alder.example"}, tick=["Skip the inbox"], label="Alder"))
    assert Rule.objects.values_list("sender", "archive", "label").get() == ("@alder.example", True, label.pk)
    play(window, *moves.open_inbox(), *moves.set_away("Back soon", date(2026, 4, 20), date(2026, 4, 24)))
    assert AwayReply.objects.values_list("active", "last_day", "text").get() == (
        True,
        date(2026, 4, 24),
        "Back soon",
    )


def test_shortcuts_work_once_they_are_turned_on(arrives, browse):
    arrives()
    window = browse()
    window.play(*moves.open_conversation(), Press(key="e"))
    assert folders() == {"Prices": "inbox"}
    turn_on = [Click(role="checkbox", name="Turn keyboard shortcuts on"), Click(role="button", name="Save")]
    window.play(Press(key="?"), *turn_on, Press(key="e"))
    assert folders() == {"Prices": "archive"}
    window.play(*(Press(key=key) for key in "zjx#"))
    assert folders() == {"Prices": "trash"}


def test_the_sender_is_shown_from_the_crm_and_mail_is_logged_to_a_deal(cast, arrives, browse, play):
    ann = ContactFactory(email="ann@alder.example", title="Fleet Director", account__owner=cast.ravi)
    deal, asked = DealFactory(account=ann.account, stage="proposal", name="Alder pilot"), arrives()
    window = browse(skin="slate")
    seen = window.play(*moves.open_conversation())
    assert ("Fleet Director" in seen.tree, 'link "Alder pilot"' in seen.tree) == (True, True)
    play(window, *moves.log_to(deal))
    assert LoggedMail.objects.values_list("message", "record_id").get() == (asked.pk, deal.pk)
    window.play(Click(role="button", name="Remove from Alder pilot"))
    assert not LoggedMail.objects.exists()


def test_a_record_opens_the_composer_and_then_shows_the_message(cast, browse):
    ann = ContactFactory()
    writing = [
        Click(role="button", name="Email"),
        Fill(role="textbox", name="Subject", text="From the record"),
    ]
    assert 'link "From the record"' in browse(ann.get_absolute_url()).play(*writing, *moves.send()).tree


@pytest.mark.parametrize("skin", ["harbor", "ember"])
def test_axe_finds_nothing_serious(cast, arrives, browse, skin):
    ContactFactory(email="ann@alder.example")
    arrives(parent=arrives(), files=[File("a.csv", b"a,b\n1,2")])
    Mailbox.of(cast.ravi).labels.create(name="Hot", colour="amber")
    window = browse(skin=skin)
    for step in (
        [*moves.select(), *moves.label("Hot", SELECTED), *moves.compose("x@y.example", "Hi", "Hi")],
        [Click(role="button", name="Discard draft"), *moves.open_conversation(), *moves.reply("Hi")],
        [Goto(url="/mail/settings/rules/"), Click(role="button", name="Create rule")],
    ):
        window.play(*step)
        window.evaluate(f"() => {{ {AXE_SCRIPT} }}")
        found = window.evaluate("axe.run().then((result) => result.violations)")
        assert [
            (v["id"], v["nodes"][0]["html"]) for v in found if v["impact"] in ("serious", "critical")
        ] == []
