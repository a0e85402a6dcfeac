from datetime import timedelta

from apps.inbox.models import Attachment, Message, Template
from apps.inbox.parts import File
from apps.workplace import clock
from seeds.factories.crm import ContactFactory


def subjects(caller, **search):
    return [each["subject"] for each in caller("search_mail", **search)["conversations"]]


def test_mail_is_found_and_read_with_its_attachment(api, cast, arrives):
    arrives(subject="Lunch")
    arrives(files=[File("list.csv", b"a,b"), File("logo.png", b"\x89PNG\r\n")], bcc=cast.petra)
    ravi = api(cast.ravi)
    (found,) = ravi("search_mail", query="has:attachment is:unread")["conversations"]
    (message,) = ravi("read_mail", id=found["id"])["messages"]
    assert (message["from"], message["text"]) == ("Ann Lee <ann@alder.example>", "Could you send prices?")
    assert "bcc" not in message
    texts = [ravi("read_attachment", attachment=each["id"])["text"] for each in message["attachments"]]
    assert texts == ["a,b", None]
    assert subjects(ravi, query="is:unread") == ["Lunch"]


def test_someone_elses_mail_is_out_of_reach(api, cast, arrives, support):
    message = arrives(files=[File("a.txt", b"a")])
    file, mona = Attachment.objects.get().pk, api(cast.mona)
    mona.refused("read_mail", 403, id=message.pk)
    mona.refused("read_attachment", 403, attachment=file)
    mona.refused("send_mail", 403, forward=message.pk, to=[cast.mona.email])
    mona.refused("send_mail", 403, attachments=[file], to=[cast.mona.email])
    mona.refused("sort_mail", 403, ids=[message.pk], starred=True)
    assert "There is no mailbox" in mona.refused("search_mail", mailbox="support")


def test_a_reply_to_all_keeps_the_thread_and_a_forward_keeps_the_files(api, cast, arrives):
    message, ravi = arrives(cc=cast.mona, files=[File("a.txt", b"a")]), api(cast.ravi)
    reply = ravi("send_mail", reply_to=message.pk, reply_all=True, text="Hi {{first_name}} <b>")
    assert (reply["subject"], reply["text"]) == ("Re: Prices", "Hi Ann <b>")
    assert reply["cc"] == [f"Mona Reyes <{cast.mona.email}>"]
    assert Message.objects.get(pk=reply["id"]).thread == message.thread
    sent = ravi("send_mail", forward=message.pk, to=[cast.petra.email])
    (read,) = api(cast.petra)("read_mail", id=sent["id"])["messages"]
    assert [each["name"] for each in read["attachments"]] == ["a.txt"]
    assert "Could you send prices?" in read["quoted"]


def test_a_reply_goes_from_the_team_mailbox_that_has_the_message(api, cast, arrives, support):
    message = arrives(to=support.team_address)
    assert support.team_address in api(cast.sam)("send_mail", reply_to=message.pk, text="On it")["from"]


def test_a_draft_is_scheduled_taken_back_and_sent(api, cast):
    ravi, petra = api(cast.ravi), api(cast.petra)
    template = Template.objects.create(name="Hello", subject="Plan", text="Hello {{first_name}}")
    id = ravi("send_mail", to=[cast.petra.email], template=template.pk, save_as_draft=True)["id"]
    assert ravi("send_mail", draft=id, send_at="2026-04-14T12:00")["scheduled_for"].endswith("12:00:00-04:00")
    assert ravi("withdraw_mail", message=id, action="unschedule")["state"] == "draft"
    clock.advance(timedelta(hours=4))
    assert subjects(petra) == []
    assert ravi("send_mail", draft=id)["text"] == "Hello Petra"
    assert subjects(petra) == ["Plan"]
    assert "already been sent" in ravi.refused("withdraw_mail", message=id, action="discard")


def test_a_refused_message_leaves_no_draft(api, cast):
    assert "isn't a mail address" in api(cast.ravi).refused("send_mail", to=["petra"], text="Hi")
    assert not Message.objects.exists()


def test_labels_rules_and_the_away_reply_act_on_mail(api, cast, arrives):
    ravi, first = api(cast.ravi), arrives(subject="Old")
    ravi("save_label", name="Clients")
    ravi("save_label", name="Clients/Alder", colour="red")
    assert "Did you mean “Alder”" in ravi.refused("sort_mail", ids=[first.pk], add_labels=["Aldr"])
    ravi("sort_mail", ids=[first.pk], add_labels=["Alder"], folder="archive", starred=True)
    rule = ravi("save_rule", subject="Invoice", label="Clients/Alder", archive=True)
    ravi("set_away_reply", active=True, text="Back soon")
    arrives(subject="Invoice", sender=cast.petra)
    assert (subjects(ravi), subjects(ravi, query="label:alder")) == ([], ["Invoice", "Old"])
    assert Message.objects.filter(automatic=True, body_text="Back soon").exists()
    ravi("save_rule", id=rule["id"], delete=True)
    ravi("save_label", name="Clients", delete=True)
    settings = ravi("get_mail_settings")
    assert (settings["rules"], settings["labels"], settings["away"]["active"]) == ([], [], True)


def test_logged_mail_is_on_the_records_timeline_for_others(api, cast, arrives):
    where = {"object": "contacts", "id": ContactFactory(owner=cast.ravi).pk}
    message = arrives()

    def titles():
        return [
            line["title"] for line in api(cast.mona)("get_record", **where, include=["timeline"])["timeline"]
        ]

    api(cast.ravi)("log_mail", message=message.pk, **where)
    assert titles() == ["Prices"]
    api(cast.ravi)("log_mail", message=message.pk, **where, undo=True)
    assert titles() == []
