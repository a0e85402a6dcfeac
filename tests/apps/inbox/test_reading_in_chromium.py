import base64
from datetime import date, datetime

from apps.inbox.models import AwayReply, Conversation, Label, LoggedMail, Mailbox, Rule
from apps.inbox.parts import File
from deskgym.spec.actions import Click, Fill, Press
from seeds.factories.crm import ContactFactory, DealFactory
from seeds.moves import inbox as moves
from seeds.moves.inbox import SELECTED
from tests.pages import both_ways

UNDO = Click(role="button", name="Undo")
DOT = base64.b64decode("R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw==")


def folders():
    return dict(Conversation.objects.values_list("thread__subject", "folder"))


def labels(conversation):
    return sorted(str(each) for each in conversation.labels.all())


@both_ways
def test_old_messages_and_quotes_are_collapsed_until_they_are_asked_for(arrives, mail):
    first = arrives(text="We have been thinking about it. " * 4 + "The budget is 9,000.")
    tab = mail()
    assert "Unread:" in tab.tree
    tab.do(*moves.open_conversation("Prices"))
    arrives(parent=first, text="Any news?")
    seen = tab.do(*moves.open_inbox(), *moves.open_conversation("Prices"))
    assert ("9,000" in seen, "Unread:" in seen, "Ann Lee (2)" in seen) == (False, False, True)
    assert tab.do(Click(role="button", name="Quoted text")).count("9,000") == 1
    assert tab.do(*moves.expand_all()).count("9,000") == 2


@both_ways
def test_several_conversations_are_sorted_at_once_and_it_can_be_undone(arrives, mail):
    for subject in ("Alpha", "Beta", "Gamma"):
        arrives(subject=subject)
    tab = mail()
    seen = tab.do(*moves.select("Alpha", "Gamma"), *moves.archive(SELECTED))
    assert "2 conversations archived." in seen
    assert folders() == {"Alpha": "archive", "Beta": "inbox", "Gamma": "archive"}
    tab.do(UNDO, *moves.select("Beta"), *moves.report_spam(SELECTED))
    assert folders() == {"Alpha": "inbox", "Beta": "spam", "Gamma": "inbox"}
    tab.do(*moves.select(), *moves.star(SELECTED), *moves.open_conversation("Alpha"), *moves.delete())
    assert (folders()["Alpha"], Conversation.objects.filter(starred=True).count()) == ("trash", 2)


@both_ways
def test_labels_are_made_applied_and_removed(cast, arrives, view_of, mail):
    asked, mailbox = arrives(), Mailbox.of(cast.ravi)
    Label.objects.create(mailbox=mailbox, name="Renewals", parent=mailbox.labels.create(name="Customers"))
    tab = mail()
    tab.do(*moves.open_conversation(), *moves.label("Customers/Renewals"), *moves.new_label("Hot"))
    assert labels(view_of(cast.ravi, asked)) == ["Customers/Renewals", "Hot"]
    tab.do(*moves.open_folder("Renewals"), *moves.select(), *moves.label("Hot", SELECTED))
    tab.do(*moves.open_conversation(), *moves.move_to("Customers"))
    assert (labels(view_of(cast.ravi, asked)), folders()) == (
        ["Customers", "Customers/Renewals"],
        {"Prices": "archive"},
    )
    tab.do(UNDO)
    assert (labels(view_of(cast.ravi, asked)), folders()) == (["Customers/Renewals"], {"Prices": "inbox"})


@both_ways
def test_a_conversation_is_starred_and_snoozed(cast, arrives, view_of, mail):
    asked, until = arrives(), datetime(2026, 4, 20, 9, 15, tzinfo=cast.ravi.tzinfo)
    tab = mail()
    assert "all caught up" in tab.do(*moves.open_conversation(), *moves.star(), *moves.snooze(until))
    assert (view_of(cast.ravi, asked).snoozed_until, view_of(cast.ravi, asked).starred) == (until, True)
    tomorrow = [Click(role="button", name="Snooze"), Click(role="menuitem", containing="Tomorrow")]
    tab.do(*moves.open_folder("Snoozed"), *moves.select(), *tomorrow)
    assert view_of(cast.ravi, asked).snoozed_until == datetime(2026, 4, 15, 8, tzinfo=cast.ravi.tzinfo)


def test_every_page_of_a_list_can_be_selected(arrives, mail):
    for number in range(27):
        arrives(subject=f"Note {number}")
    everything = Click(role="checkbox", name="Select all 27 conversations, not only this page")
    mail().do(*moves.select(), everything, *moves.archive(SELECTED))
    assert set(folders().values()) == {"archive"}


@both_ways
def test_attachments_open_in_the_page(arrives, mail):
    arrives(
        files=[
            File("a.csv", b'Site;Sum\n"Leeds; north";40'),
            File("b.txt", b"<b>PO-7</b>"),
            File("c.gif", DOT),
        ]
    )
    tab, close = mail(), Click(role="button", name="Close")
    assert 'cell "Leeds; north"' in tab.do(*moves.open_conversation(), moves.view_attachment("a.csv")[0])
    assert "<b>PO-7</b>" in tab.do(close, moves.view_attachment("b.txt")[0])
    tab.do(close, moves.view_attachment("c.gif")[0])
    assert (
        tab.evaluate("(i => i.decode().then(() => i.naturalWidth))(document.querySelector('img.preview'))")
        == 1
    )
    assert "dialog" not in tab.do(moves.view_attachment("c.gif")[1])


def test_the_search_options_write_a_query(arrives, mail):
    arrives(), arrives(subject="Other", sender="bo@birch.example")
    seen = mail().do(
        Click(role="button", name="Search options"),
        Fill(role="textbox", name="From", text="Ann Lee"),
        Fill(role="textbox", name="On or after", text="April 1"),
        Click(role="button", name="Search"),
    )
    assert "from:(Ann Lee) after:2026/04/01" in seen
    assert ('link "Prices"' in seen, 'link "Other"' in seen) == (True, False)


@both_ways
def test_a_rule_and_an_away_reply_are_set_up(cast, mail):
    label, tab = Mailbox.of(cast.ravi).labels.create(name="Alder"), mail()
    tab.do(*moves.make_rule({"From": "@alder.example"}, tick=["Skip the inbox"], label="Alder"))
    assert Rule.objects.values_list("sender", "archive", "label").get() == ("@alder.example", True, label.pk)
    tab.do(*moves.open_inbox(), *moves.set_away("Back soon", date(2026, 4, 20), date(2026, 4, 24)))
    assert AwayReply.objects.values_list("active", "last_day", "text").get() == (
        True,
        date(2026, 4, 24),
        "Back soon",
    )


def test_shortcuts_work_once_they_are_turned_on(arrives, mail):
    arrives()
    tab = mail()
    tab.do(*moves.open_conversation(), Press(key="e"))
    assert folders() == {"Prices": "inbox"}
    turn_on = [Click(role="checkbox", name="Turn keyboard shortcuts on"), Click(role="button", name="Save")]
    tab.do(Press(key="?"), *turn_on, Press(key="e"))
    assert folders() == {"Prices": "archive"}
    tab.do(*(Press(key=key) for key in "zjx#"))
    assert folders() == {"Prices": "trash"}


@both_ways
def test_the_sender_is_shown_from_the_crm_and_mail_is_logged_to_a_deal(cast, arrives, mail):
    ann = ContactFactory(email="ann@alder.example", title="Fleet Director", account__owner=cast.ravi)
    deal, asked = DealFactory(account=ann.account, stage="proposal", name="Alder pilot"), arrives()
    tab = mail(skin="slate")
    seen = tab.do(*moves.open_conversation())
    assert ("Fleet Director" in seen, 'link "Alder pilot"' in seen) == (True, True)
    tab.do(*moves.log_to(deal))
    assert LoggedMail.objects.values_list("message", "record_id").get() == (asked.pk, deal.pk)
    tab.do(Click(role="button", name="Remove from Alder pilot"))
    assert not LoggedMail.objects.exists()


def test_a_record_opens_the_composer_and_then_shows_the_message(cast, mail):
    ann = ContactFactory()
    writing = [
        Click(role="button", name="Email"),
        Fill(role="textbox", name="Subject", text="From the record"),
    ]
    assert 'link "From the record"' in mail(ann.get_absolute_url()).do(*writing, *moves.send())


def test_axe_finds_nothing_serious_in_the_composers(cast, arrives, mail):
    arrives()
    tab = mail(skin="ember")
    for step in (
        [*moves.select(), *moves.compose("x@y.example", "Hi", "Hi")],
        [Click(role="button", name="Discard draft"), *moves.open_conversation(), *moves.reply("Hi")],
    ):
        tab.do(*step)
        assert tab.serious_violations() == []
