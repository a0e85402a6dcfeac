import pytest

from apps.inbox import logbook, sending
from apps.inbox.listing import PLACES
from apps.inbox.models import Conversation, Mailbox, Message, Rule, Template
from apps.inbox.parts import File
from apps.inbox.sending import Letter
from seeds.factories.crm import ContactFactory


@pytest.mark.parametrize("who", ["mona", "ada"])
def test_mail_is_closed_to_a_manager_and_to_an_admin(desk, cast, arrives, view_of, who):
    asked, mailbox = arrives(files=[File("a.txt", b"secret")]), Mailbox.of(cast.ravi)
    draft = sending.save_draft(cast.ravi, Letter(text="Mine"))
    pk, file = view_of(cast.ravi, asked).pk, asked.attachments.get().pk
    label, client = mailbox.labels.create(name="Mine").pk, desk.client(getattr(cast, who))
    pages = [
        f"{pk}/",
        f"messages/{asked.pk}/",
        f"messages/{asked.pk}/log/",
        f"files/{file}/",
        f"files/{file}/download/",
    ]
    pages += [f"?box={mailbox.pk}", f"settings/?box={mailbox.pk}", f"settings/labels/{label}/"]
    pages += [f"compose/?forward={asked.pk}", f"compose/?draft={draft.pk}"]
    writes = {
        "sort/": {"ids": pk, "act": "move:trash"},
        "undo/": {"steps": f"star~{pk}"},
        "compose/": {"draft": draft.pk, "act": "discard"},
        f"settings/labels/{label}/delete/": {},
    }
    statuses = {path: client.get(f"/mail/{path}").status_code for path in pages}
    statuses |= {path: client.post(f"/mail/{path}", data).status_code for path, data in writes.items()}
    assert statuses == dict.fromkeys([*pages, *writes], 403)
    assert b"alder" not in client.get("/mail/people/?q=ann").content
    assert b"Ann Lee" not in client.get("/search/?q=prices").content


def test_a_reader_does_not_see_who_had_a_blind_copy(desk, cast, arrives, view_of):
    asked, client = arrives(bcc=cast.fiona), desk.client(cast.ravi)
    for way in ("draft", "reply_all", "forward"):
        assert b"fiona" not in client.get(f"/mail/compose/?{way}={asked.pk}").content.lower()
    page = client.get(view_of(cast.ravi, asked).get_absolute_url())
    assert (b"ann@alder.example" in page.content, b"fiona" in page.content.lower()) == (True, False)


def test_a_timeline_shows_others_mail_only_once_it_is_logged(desk, cast, arrives):
    ann, asked = ContactFactory(email="ann@alder.example"), arrives()

    def shown_to(staff):
        return b"Could you send prices?" in desk.client(staff).get(ann.get_absolute_url()).content

    assert (shown_to(cast.ravi), shown_to(cast.petra)) == (True, False)
    logbook.log(cast.ravi, asked, record=ann)
    assert shown_to(cast.petra)


def test_markup_in_any_part_of_a_message_stays_text(desk, cast):
    bad, client = "<img src=x onerror=x()>{{ 7 }}", desk.client(cast.ravi)
    Mailbox.objects.create(owner=cast.ravi, signature=bad).labels.create(name=bad)
    fields = {"to": cast.ravi.email, "subject": bad, "body": f"Hi{bad}", "signed": "on", "act": "send"}
    client.post("/mail/compose/", fields)
    sent = Message.objects.get()
    for path in (
        "/mail/",
        Conversation.objects.get().get_absolute_url(),
        f"/mail/compose/?forward={sent.pk}",
    ):
        page = client.get(path).content
        assert (b"&lt;img src=x" in page, b"<img src=x" in page, b'<img src="x' in page) == (
            True,
            False,
            False,
        )


def test_a_file_that_could_run_is_never_served_as_a_page(desk, cast, arrives):
    file = arrives(files=[File("a.svg", b"<svg onload='x()'/>")]).attachments.get()
    response = desk.client(cast.ravi).get(f"/mail/files/{file.pk}/download/?inline")
    assert response["Content-Type"] == "application/octet-stream"
    assert response["Content-Disposition"].startswith("attachment")


def test_no_page_asks_more_of_the_database_as_mail_grows(desk, cast, arrives, view_of, queries):
    mailbox, client, first = Mailbox.of(cast.ravi), desk.client(cast.ravi), arrives()
    ContactFactory(email="ann@alder.example")
    paths = [
        "/mail/?q=prices",
        view_of(cast.ravi, first).get_absolute_url(),
        "/mail/?in=sent",
        "/mail/?in=drafts",
    ]
    paths += [f"/mail/settings/{tab}/" for tab in ("labels", "rules", "templates")]

    def grow(name):
        label = mailbox.labels.create(name=name, parent=mailbox.labels.create(name=f"Over {name}"))
        Rule.objects.create(mailbox=mailbox, sender="ann", label=label)
        Template.objects.create(name=name, text=name, owner=cast.ravi)
        for message in (arrives(files=[File(name, b"1")]), arrives(parent=first, files=[File(name, b"1")])):
            sending.send(cast.ravi, Letter(to=message.sender, bcc=cast.petra, parent=message, text=name))
            sending.save_draft(cast.ravi, Letter(parent=message, text=name))
        client.get(paths[1])
        return [queries(client, path) for path in paths]

    few = grow("a")
    grow("b")
    assert grow("c") == few


def test_looking_at_mail_changes_nothing_but_read_marks(desk, cast, arrives, view_of):
    asked, client = arrives(), desk.client(cast.ravi)
    start = len(desk.journal())
    paths = [f"/mail/?in={place}" for place in PLACES] + [view_of(cast.ravi, asked).get_absolute_url()]
    paths += ["/mail/settings/", "/mail/settings/away/", "/mail/search/", f"/mail/compose/?reply={asked.pk}"]
    assert {client.get(path).status_code for path in paths} == {200}
    entries = desk.journal()[start:]
    assert {name for e in entries for name in e.after if e.after[name] != e.before[name]} == {
        "unread",
        "opened",
    }


@pytest.mark.parametrize(
    ("path", "fields", "cause"),
    [
        ("sort/", {"act": "move:archive"}, "Select a conversation"),
        ("sort/", {"act": "explode", "ids": None}, "no such command"),
        ("sort/", {"act": "snooze:5", "ids": None}, "in the future"),
        ("compose/", {"act": "schedule", "to": "a@b.example", "subject": "x", "day": "soon"}, "soon"),
        ("compose/", {"act": "send", "to_text": "x" * 30_000}, "254 characters"),
        ("settings/away/", {"active": "on"}, "Write the message"),
    ],
)
def test_bad_input_is_refused_with_its_cause(desk, cast, arrives, view_of, path, fields, cause):
    pk = view_of(cast.ravi, arrives()).pk
    response = desk.client(cast.ravi).post(
        f"/mail/{path}", {name: value or pk for name, value in fields.items()}
    )
    assert (response.status_code in (400, 422), cause in response.text) == (True, True)


def test_markup_that_no_service_cleaned_is_cleaned_when_it_is_shown(desk, cast, arrives, view_of):
    asked, client = arrives(), desk.client(cast.ravi)
    planted = '<b>Bold</b><script src="/planted.js"></script>'
    Message.objects.filter(pk=asked.pk).update(body_html=planted, quoted_html=planted)
    for path in (f"{view_of(cast.ravi, asked).pk}/", f"compose/?forward={asked.pk}"):
        page = client.get(f"/mail/{path}").text
        assert page.count("<b>Bold</b>") == 2
        assert "planted.js" not in page
