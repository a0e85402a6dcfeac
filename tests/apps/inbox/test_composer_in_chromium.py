from datetime import datetime, timedelta

from apps.inbox.models import Mailbox, Message, Template
from apps.inbox.parts import File
from apps.workplace import clock
from deskgym.spec.actions import Click, Fill, Goto, Press, Select, Type
from seeds.factories.crm import ContactFactory
from seeds.moves import inbox as moves
from tests.pages import both_ways


def written():
    return Message.objects.get(author__isnull=False)


def recipients(message):
    return {(each.kind, each.address) for each in message.recipients.all()}


@both_ways
def test_a_message_is_written_with_chips_rich_text_a_file_and_a_signature(cast, mail):
    ann = ContactFactory(first_name="Ann", last_name="Lee")
    Mailbox.objects.create(owner=cast.ravi, signature="Ravi, Halcyon")
    seen = mail().do(
        *moves.compose((), "Sites", "Hi Ann, ", cc=cast.petra.email, bcc=cast.mona.email),
        Click(role="button", name="Bold"),
        Type(text="urgent"),
        Fill(role="combobox", name="To", text="ann le"),
        Click(role="option", containing=ann.email),
        *moves.attach("sites.csv"),
        *moves.send(),
    )
    sent = written()
    assert "Message sent." in seen
    assert (sent.state, sent.subject, sent.body_text) == ("sent", "Sites", "Hi Ann, urgent")
    assert "<b>urgent</b>" in sent.body_html
    assert recipients(sent) == {("to", ann.email), ("cc", cast.petra.email), ("bcc", cast.mona.email)}
    assert (sent.signature, sent.attachments.get().name) == ("Ravi, Halcyon", "sites.csv")


def test_a_bad_address_blocks_sending_and_nothing_typed_is_lost(mail):
    tab = mail()
    seen = tab.do(*moves.compose("ann@alder.example, bo@", "Hello", "One\n\nTwo"), *moves.send())
    assert "“bo@” in To isn't a mail address." in seen
    assert "ann@alder.example (external)" in seen
    assert not Message.objects.exists()
    tab.do(*moves.remove("bo@"), *moves.send())
    assert (written().subject, written().body_text) == ("Hello", "One\n\nTwo")


@both_ways
def test_reply_all_answers_the_right_people_in_the_thread(cast, arrives, mail):
    asked = arrives(reply_to="buying@alder.example", cc=cast.petra, bcc=cast.mona)
    mail().do(*moves.read(cast.ravi, asked), *moves.reply_all("Yes, today."), *moves.send())
    sent = written()
    assert recipients(sent) == {("to", "buying@alder.example"), ("cc", cast.petra.email)}
    assert (sent.thread, sent.subject, sent.body_text) == (asked.thread, "Re: Prices", "Yes, today.")
    assert "Could you send prices?" in sent.quoted_html


def test_a_forward_carries_the_attachments_that_were_left_on(cast, arrives, mail):
    arrives(files=[File("order.txt", b"PO-1"), File("private.txt", b"no")])
    forward = [*moves.forward(cast.fiona.email), *moves.remove("private.txt"), *moves.send()]
    mail().do(*moves.open_conversation("Prices"), *forward)
    assert (written().forwarded, [each.name for each in written().attachments.all()]) == (True, ["order.txt"])


def test_a_closed_composer_is_a_draft_that_can_be_resumed_and_discarded(cast, mail):
    tab = mail()
    tab.do(Click(role="button", name="Compose"), *moves.save_draft())
    assert not Message.objects.exists()
    tab.do(*moves.compose(cast.petra.email, "Later", "Half"), *moves.save_draft())
    assert (written().state, written().body_text) == ("draft", "Half")
    seen = tab.do(*moves.open_folder("Drafts"), *moves.open_conversation("Later"))
    assert f"Remove {cast.petra.email}" in seen
    assert "No drafts" in tab.do(Click(role="button", name="Discard draft"))


def test_what_is_being_written_follows_the_user_to_another_page(cast, mail):
    tab = mail()
    tab.do(*moves.compose(cast.petra.email, "Carried", "Still here"), Goto(url="/mail/?in=sent"))
    assert not Message.objects.exists()
    seen = tab.do(*moves.send())
    assert (written().body_text, recipients(written())) == ("Still here", {("to", cast.petra.email)})
    assert "Message body" not in seen


def test_starting_another_message_keeps_the_first_as_a_draft(cast, mail):
    mail().do(
        *moves.compose((), "First", "One"), *moves.compose(cast.petra.email, "Second", "Two"), *moves.send()
    )
    assert dict(Message.objects.values_list("subject", "state")) == {"First": "draft", "Second": "sent"}


@both_ways
def test_a_send_is_scheduled_in_the_users_zone_and_can_be_cancelled(cast, mail):
    due, tab = datetime(2026, 4, 16, 14, 30, tzinfo=cast.ravi.tzinfo), mail()
    tab.do(*moves.compose(cast.petra.email, "Later", "Hi"), *moves.schedule(due))
    assert (written().state, written().scheduled_for) == ("scheduled", due)
    tab.do(Click(role="link", name="View message"), Click(role="button", name="Cancel send"))
    clock.advance(timedelta(days=5))
    assert written().state == "draft"


@both_ways
def test_a_template_is_filled_in_and_an_unfilled_field_blocks_sending(cast, mail):
    ann = ContactFactory(first_name="Ann", account__name="Alder & <Sons>")
    Template.objects.create(name="Hello", subject="For {{company}}", text="Hi {{first_name}} at {{company}}")
    tab = mail()
    tab.do(*moves.compose(cast.petra.email, "", ""), *moves.use_template("Hello"))
    assert "There is no value for {{company}}" in tab.do(*moves.send())
    tab.do(Click(role="button", name="Discard draft"), *moves.compose(ann.email, "", ""))
    tab.do(*moves.use_template("Hello"), Press(key="Control+Enter"))
    assert (written().subject, written().body_text) == ("For Alder & <Sons>", "Hi Ann at Alder & <Sons>")


def test_a_link_is_put_on_the_selected_words(cast, mail):
    mail().do(
        *moves.compose(cast.petra.email, "Link", "prices"),
        Press(key="Control+a"),
        Click(role="button", name="Insert link"),
        Type(text="halcyonfleet.example/p"),
        Press(key="Enter"),
        *moves.send(),
    )
    assert written().body_text == "prices (https://halcyonfleet.example/p)"


def test_support_answers_from_the_shared_mailbox_or_as_themselves(cast, arrives, support, mail):
    arrives(to=support.identity)
    tab = mail(who=cast.sam)
    tab.do(*moves.open_inbox(support), *moves.open_conversation(), *moves.reply("On it"), *moves.send())
    assert (written().sender_address, written().sent_as) == (support.team_address, support)
    own = Select(role="combobox", name="From", option=f"Sam Okafor <{cast.sam.email}>")
    tab.do(*moves.reply("From me"), own, *moves.send())
    assert Message.objects.get(body_text="From me").sender_address == cast.sam.email
