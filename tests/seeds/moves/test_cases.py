from apps.crm.models import CannedText, Case
from seeds.factories.crm import ContactFactory
from seeds.factories.inbox import MessageFactory
from seeds.moves import cases, inbox, records


def test_a_mail_becomes_a_case_that_is_worked_closed_and_reopened(browse, cast, service_desk):
    contact = ContactFactory(first_name="Ann")
    mail = MessageFactory(sender=contact, to=cast.sam, subject="Slow")
    canned = CannedText.objects.create(name="Hello", text="Hi {{first_name}}, this is {{case_number}}.")
    tab = browse(cast.sam, skin="meadow")
    tab.do(inbox.open_inbox(), inbox.read(cast.sam, mail), cases.from_message(priority="urgent"))
    case = Case.objects.get(contact=contact, subject="Slow", priority="urgent", owner=cast.sam)
    tab.do(
        records.open_record(case),
        cases.add_internal_note("Seen before."),
        cases.reply(canned, status="waiting"),
    )
    tab.do(cases.reply("More soon."), cases.escalate("Needs Lena."))
    assert [each.message.body_text for each in case.mail.all()] == [
        f"Hi Ann, this is {case.number}.",
        "More soon.",
    ]
    assert Case.objects.values_list("status", "escalated").get() == ("waiting", True)
    assert [each.body for each in case.internal_notes.all()] == ["Seen before.", "Needs Lena."]
    assert tab.serious_violations() == []
    tab.do(cases.close("workaround", "Restarted it."))
    assert Case.objects.values_list("resolution", "resolution_notes").get() == ("workaround", "Restarted it.")
    tab.do(cases.reopen(), cases.reply("x")[:1])
    assert Case.objects.get().status == "working"
    assert tab.serious_violations() == []
