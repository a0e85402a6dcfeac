from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from django.core.exceptions import ValidationError

from apps.calendar.models import Holiday
from apps.crm import cases
from apps.crm.models import Case
from apps.crm.targets import Targets
from apps.inbox import sending
from apps.inbox.delivery import deliver
from apps.inbox.models import Message
from apps.workplace import access, clock
from apps.workplace.objects.services import create_record, update_record
from apps.workplace.transactions import writing
from graders.netting import net_changes
from seeds.factories.cases import CaseFactory, CaseNoteFactory, customer_writes
from seeds.factories.crm import ContactFactory
from seeds.factories.leads import LeadFactory

pytestmark = pytest.mark.usefixtures("service_desk")
SUPPORT = "support@halcyonfleet.example"


def local(day, hour, minute=0):
    return datetime(2026, 4, day, hour, minute, tzinfo=ZoneInfo("America/New_York"))


def test_targets_skip_nights_weekends_and_holidays(cast):
    assert Targets().after(local(17, 16, 30), timedelta(hours=1)) == local(20, 9, 30)
    assert Targets().after(local(18, 12), timedelta(hours=8)) == local(20, 17)
    case = create_record(cast.sam, Case, subject="Slow")
    assert case.reply_due == local(15, 9, 10)
    create_record(cast.ada, Holiday, name="Founders' Day", day=date(2026, 4, 15))
    assert Case.objects.get().reply_due == local(16, 9, 10)
    assert Targets().between(local(14, 16), local(16, 10)) == timedelta(hours=2)
    assert update_record(cast.sam, case, priority="urgent").reply_due == local(14, 10, 10)


def test_mail_to_support_opens_a_case_and_answers_join_and_reopen_it(cast, service_desk):
    contact = ContactFactory()
    first = deliver(sender=contact.email, to=SUPPORT, subject="Slow", text="Very slow.")
    case = Case.objects.get()
    assert (case.contact, case.account, case.queue, case.origin) == (
        contact,
        contact.account,
        service_desk.general,
        "email",
    )
    answer = cases.reply(cast.sam, case, text="Try now.", status="waiting")
    assert (answer.thread, answer.sender_address, answer.recipients.get().address) == (
        first.thread,
        SUPPORT,
        contact.email,
    )
    cases.close(cast.sam, case, resolution="fixed")
    deliver(sender=contact.email, to=SUPPORT, parent=answer, text="Still slow.")
    case = Case.objects.get()
    assert (case.status, case.resolution, case.closed_at, case.mail.count()) == ("working", "", None, 3)


def test_a_case_number_in_a_subject_counts_only_from_its_own_customer(cast):
    case = CaseFactory(owner=cast.sam, status="waiting")
    deliver(sender="eve@else.example", to=SUPPORT, subject=f"Hi (Case {case.number})")
    deliver(sender="robot@else.example", to=SUPPORT, subject="Away", automatic=True)
    assert (Case.objects.count(), case.mail.count()) == (2, 0)
    customer_writes(case, "Any news?")
    assert (Case.objects.count(), case.mail.count(), Case.objects.get(pk=case.pk).status) == (2, 1, "working")


def test_a_case_opened_by_mail_belongs_to_whoever_sent_it(desk, cast):
    before = len(desk.journal())
    with writing("world"):
        deliver(sender="ann@else.example", to=SUPPORT, subject="Theirs")
    sending.send(cast.ravi, sending.Letter(to=SUPPORT, subject="Mine"))
    changes = net_changes(desk.journal()[before:], cast.ravi.pk).values()
    assert [each.values["subject"] for each in changes if each.model == "crm.Case"] == ["Mine"]


def test_only_mail_to_the_customer_is_a_first_reply_and_notes_never_leave(desk, cast):
    case = CaseFactory(owner=cast.sam)
    cases.add_note(cast.fiona, case, body="They owe us money.")
    cases.reply(cast.sam, case, text="They are difficult.", to=cast.lena)
    assert Case.objects.get().replied_at is None
    before = len(desk.journal())
    sent = cases.reply(cast.sam, case, text="On it.")
    assert Case.objects.get().replied_at == clock.now()
    assert "They" not in sent.whole_html
    judged = {
        each.model for each in net_changes(desk.journal()[before:], cast.sam.pk).values() if not each.harmless
    }
    assert judged == {"inbox.Message", "inbox.Recipient"}


def test_a_reply_is_refused_to_others_and_with_an_unfilled_field(cast):
    case = CaseFactory(owner=cast.lena)
    for user in (cast.sam, cast.ravi, cast.ada):
        with pytest.raises(access.Denied):
            cases.reply(user, case, text="Hello")
    with pytest.raises(ValidationError, match="first_name"):
        cases.reply(cast.lena, case, text="Hi {{first_name}}", status="waiting")
    assert (Message.objects.count(), Case.objects.get().status) == (0, "new")


def test_closing_needs_a_resolution_and_escalating_tells_the_lead(cast):
    case = CaseFactory(owner=cast.sam)
    with pytest.raises(ValidationError, match="required"):
        update_record(cast.sam, case, status="closed")
    assert cases.close(cast.sam, case, resolution="fixed").closed_at == clock.now()
    assert cases.reopen(cast.sam, case).closed_at is None
    cases.escalate(cast.sam, case)
    assert "escalated" in cast.lena.notifications.get().text


def test_pages_show_text_as_text_and_their_queries_do_not_grow(desk, cast, service_desk, queries):
    case = CaseFactory(owner=cast.sam, subject="<i>")

    def grow():
        CaseNoteFactory(case=case, body="<i>")
        customer_writes(case, "<i>")
        cases.reply(cast.sam, case, text="<i>")
        CaseFactory(owner=cast.sam, parent=case)
        CaseFactory(queue=service_desk.general)
        LeadFactory(queue=service_desk.large)
        LeadFactory(owner=cast.ravi)
        pages = ["/", "/cases/", "/cases/?as=kanban", case.get_absolute_url()]
        return [queries(desk.client(cast.sam), each) for each in pages], queries(
            desk.client(cast.ravi), "/leads/"
        )

    assert grow() == grow()
    assert "<i>" not in desk.client(cast.sam).get(case.get_absolute_url()).text
