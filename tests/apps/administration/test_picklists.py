import pytest
from django.core.exceptions import ValidationError

from apps.administration import picklists
from apps.crm.models import Account, Lead
from apps.workplace import access
from apps.workplace.models import PicklistValue
from apps.workplace.objects.services import update_record
from seeds.factories.crm import AccountFactory


def test_an_added_value_reaches_forms_filters_and_every_field_of_its_picklist(desk, cast):
    account = AccountFactory(owner=cast.ravi, name="Alder")
    with pytest.raises(ValidationError, match="Choose one of"):
        update_record(cast.ravi, account, industry="deep_sea")
    value = picklists.add_value(cast.ada, picklist="industry", label=" Deep  sea ").value
    assert update_record(cast.ravi, account, industry=value).get_industry_display() == "Deep sea"
    assert (value, "Deep sea") in Lead._meta.get_field("industry").flatchoices
    client = desk.client(cast.ravi)
    assert "Deep sea" in client.get("/leads/new/").text
    assert "Industry is Deep sea" in client.get(f"/accounts/?f=industry:is:{value}").text
    with pytest.raises(ValidationError, match="in use"):
        picklists.delete_value(cast.ada, picklist="industry", value=value)


def test_a_retired_value_stays_on_its_records_but_is_not_offered(desk, cast):
    has, lacks = (AccountFactory(owner=cast.ravi, industry=each) for each in ("Media", "Retail"))
    picklists.change_value(cast.ada, picklist="industry", value="Media", label="Press", retired=True)
    client = desk.client(cast.ravi)
    assert "Press" in client.get(f"/accounts/{has.pk}/edit/").text
    assert "Press" not in client.get(f"/accounts/{lacks.pk}/edit/").text
    assert "1 item<" in client.get("/accounts/?f=industry:is:Media").text
    update_record(cast.ravi, has, phone="5")
    with pytest.raises(ValidationError, match="Choose one of"):
        update_record(cast.ravi, lacks, industry="Media")
    assert Account.objects.get(pk=has.pk).industry == "Media"


def test_an_undone_change_leaves_no_row_and_bad_changes_are_refused(cast):
    for label in ("Cost", "Price"):
        picklists.change_value(cast.ada, picklist="loss_reason", value="price", label=label)
    assert not PicklistValue.objects.exists()
    with pytest.raises(ValidationError, match="already has"):
        picklists.add_value(cast.ada, picklist="loss_reason", label="PRICE")
    with pytest.raises(ValidationError, match="no open picklist"):
        picklists.add_value(cast.ada, picklist="stage", label="Limbo")
    with pytest.raises(access.Denied):
        picklists.add_value(cast.mona, picklist="industry", label="Space")
