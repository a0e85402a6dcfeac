from apps.crm.models import CannedText, Lead
from seeds.factories.cases import CaseFactory
from seeds.factories.leads import LeadFactory


def test_a_lead_is_accepted_and_converted(api, cast, service_desk):
    lead, ravi = LeadFactory(queue=service_desk.large), api(cast.ravi)
    assert [
        each["members"][0]["name"] for each in ravi("list_queues")["queues"] if each["holds"] == "leads"
    ] == ["Ravi Shah"]
    api(cast.petra).refused("assign", 403, object="leads", id=lead.pk, how="accept")
    assert ravi("assign", object="leads", id=lead.pk, how="accept")["owner"]["id"] == cast.ravi.pk
    made = ravi("convert_lead", lead=lead.pk, deal_name="Pilot", close_date="2026-06-01")
    assert made["deal"]["id"] == Lead.objects.get().deal_id


def test_a_case_is_answered_noted_and_closed(api, cast, service_desk):
    case, sam = CaseFactory(owner=cast.sam), api(cast.sam)
    canned = CannedText.objects.create(name="Number", text="This is {{case_number}}.")
    sam("reply_to_case", case=case.pk, text="Hello.", canned=canned.pk)
    api(cast.fiona)("add_case_note", case=case.pk, body="Paid up.")
    api(cast.fiona).refused("reply_to_case", 403, case=case.pk, text="Hi")
    posts = sam("read_case_conversation", case=case.pk)["posts"]
    assert [each["text"] for each in posts] == ["Paid up.", f"Hello.\n\nThis is {case.number}."]
    assert sam(
        "update_record", object="cases", id=case.pk, values={"status": "closed", "resolution": "Fixed"}
    )["closed_at"]
