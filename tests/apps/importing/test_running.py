from datetime import timedelta

import pytest
from django.utils import timezone

from apps.calendar.models import Event
from apps.crm.models import Case, Contact, Deal
from apps.episodes import companies as company_files
from apps.importing import cases, companies, running
from apps.importing.errors import Refused
from apps.importing.models import NamedCompany
from apps.importing.writers import events
from apps.inbox.models import Message
from apps.workplace import clock
from tests.apps.importing.planted import FILES

EVERY = sorted(path.name for path in FILES.iterdir())


def inside(name="ours"):
    return company_files.revising(companies.find(name).digest)


def test_files_become_linked_records_in_the_companys_present(bring):
    result = bring(*EVERY)
    assert result.created == {
        **{"inbox.Message": 4, "calendar.Event": 2, "workplace.Staff": 2},
        **{"crm.Account": 2, "crm.Contact": 3, "crm.Deal": 2, "crm.Case": 2},
    }
    assert [each.where for each in result.skipped if ".csv, row" in each.where] == [
        "hubspot_contacts.csv, row 3",
        "salesforce_opportunities.csv, row 4",
        "salesforce_opportunities.csv, row 5",
    ]
    with inside():
        asked, answered, last = Message.objects.filter(
            subject__contains="charged twice for invoice"
        ).order_by("position")
        contact, deal = Contact.objects.get(email=asked.sender_address), Deal.objects.get(amount="18500.50")
        assert asked.thread == answered.thread == last.thread
        assert asked.body_text.endswith(f"{contact}\n{contact.account}")
        assert contact.phone in asked.body_text
        assert asked.attachments.get(name__contains=str(contact)).name.endswith(".pdf.txt")
        assert (deal.account, deal.owner, deal.stage) == (contact.account, answered.author, "proposal")
        assert Case.objects.get(contact=contact).subject == f"{contact.last_name} sees a double charge"
        series = Event.objects.get(guests__address=contact.email)
        assert (series.organizer, Event.objects.filter(series=series).count()) == (answered.author, 1)
        assert timedelta() <= clock.now() - last.sent_at < timedelta(weeks=1)
        assert f"{timezone.localtime(last.sent_at, answered.author.tzinfo):%a %H:%M}" == "Tue 08:00"
    assert [(case.workflow, case.kind) for case in cases.waiting()] == [
        *[("calendar", "Event"), ("pipeline", "Deal"), ("pricing", "Thread")],
        *[("service", "Case"), ("service", "Thread")],
    ]


def test_a_preview_changes_nothing_and_shows_the_stand_ins_that_the_import_gives(bring):
    preview = bring("thread.mbox", preview=True).preview
    assert companies.names() == []
    stand_ins = {each.original: each.stand_in for each in preview.replacements}
    bring("thread.mbox")
    with inside():
        sent = Message.objects.filter(sender_address=stand_ins["p.wojcik@vantrexa.com"])
        assert [message.sender_name for message in sent] == [stand_ins["Przemysław Wójcik"]] * 2


def test_a_later_import_keeps_the_stand_ins_and_repeats_nothing(bring):
    bring("thread.mbox")
    first = companies.find("ours")
    again = bring("thread.mbox", "hubspot_contacts.csv")
    assert again.created == {"crm.Account": 1, "crm.Contact": 1}
    assert sum("imported already" in each.why for each in again.skipped) == 3
    assert company_files.is_pinned(first.digest)
    with inside():
        sender = (
            Message.objects.filter(subject__contains="charged twice for invoice").earliest("position").sender
        )
        assert str(Contact.objects.get(email=sender.address)) == sender.name


def test_one_unreadable_file_stops_the_whole_import(bring):
    with pytest.raises(Refused, match=r"b\.csv: It is empty"):
        bring("thread.mbox", ("b.csv", ""))
    assert companies.names() == []


def test_a_crash_changes_nothing_and_its_message_quotes_no_file(bring, monkeypatch):
    bring("question.eml")
    before = list(NamedCompany.objects.values()), list(cases.waiting())
    monkeypatch.setattr(events, "write", lambda office: int(office.batch.letters[0].sender.name))
    with pytest.raises(RuntimeError, match="failed with ValueError") as raised:
        bring("thread.mbox")
    assert "Wójcik" not in str(raised.value)
    assert raised.value.__context__ is None
    assert (list(NamedCompany.objects.values()), list(cases.waiting())) == before


def test_a_company_that_could_not_be_registered_leaves_no_file(bring, monkeypatch):
    digests = []
    monkeypatch.setattr(
        running, "_store", lambda company, office, digest, created: digests.append(digest) / 0
    )
    with pytest.raises(RuntimeError):
        bring("question.eml", company="unregistered")
    assert [company_files.is_pinned(digest) for digest in digests] == [False]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"company": "../elsewhere"}, "letters, digits"),
        ({"company": "halcyon"}, "generated company"),
        ({"base": "halcion"}, "Did you mean 'halcyon'"),
        ({"ours": ["gmail.com"]}, "Give your whole address"),
    ],
)
def test_a_bad_option_is_refused_with_its_remedy(bring, options, cause):
    with pytest.raises(Refused, match=cause):
        bring("question.eml", **options)
