import pytest

from apps.crm.models import Account, Contact
from apps.workplace.objects.duplicates import matches
from seeds.factories.crm import AccountFactory, ContactFactory
from seeds.factories.leads import LeadFactory


@pytest.fixture
def ann(cast):
    account = AccountFactory(owner=cast.ravi, name="Café Alderwick", website="www.alderwick.example")
    return ContactFactory(account=account, first_name="Ann", last_name="Lee", email="ann@alderwick.example")


@pytest.mark.parametrize(
    ("values", "reasons"),
    [
        ({"name": "CAFE ALDERWICK, Inc."}, ["same name"]),
        ({"name": "Other", "website": "https://alderwick.example/"}, ["same website"]),
        ({"name": "Café Alderwick East"}, []),
        ({"name": '" OR *'}, []),
    ],
)
def test_accounts_match_whatever_their_case_accents_and_legal_form(cast, ann, values, reasons):
    assert [each.reason for each in matches(cast.ravi, Account(**values))] == reasons


def test_a_namesake_at_another_account_is_no_duplicate(cast, ann):
    elsewhere = ContactFactory(account__owner=cast.ravi, first_name="Ann", last_name="Lee")
    assert matches(cast.ravi, elsewhere) == []


def test_a_lead_matches_a_contact_by_email(cast, ann):
    lead = LeadFactory(owner=cast.ravi, email="ANN@alderwick.example")
    assert [each.record for each in matches(cast.ravi, lead)] == [ann]


def test_the_form_links_to_the_match_and_saves_only_once_that_match_is_accepted(desk, cast, ann):
    client, typed = desk.client(cast.ravi), {"last_name": "Li", "email": ann.email, "owner": cast.ravi.pk}
    for accepted in ("", "12"):
        warned = client.post("/contacts/new/", typed | {"accepted": accepted})
        assert warned.status_code == 422
        assert f'href="{ann.get_absolute_url()}"' in warned.text
        assert "Save anyway" in warned.text
    assert Contact.objects.count() == 1
    assert client.post("/contacts/new/", typed | {"accepted": ann.pk}).status_code == 303
    assert Contact.objects.count() == 2


def test_a_row_of_a_list_warns_too(desk, cast, ann):
    bo = ContactFactory(account=ann.account)
    typed = {"editing": bo.pk, f"{bo.pk}-email": ann.email}
    save = lambda more: desk.client(cast.ravi).post("/contacts/rows/?columns=email", typed | more)  # noqa: E731
    assert "may be a duplicate" in save({}).text
    assert Contact.objects.filter(email=ann.email).count() == 1
    save({f"{bo.pk}-accepted": ann.pk})
    assert Contact.objects.filter(email=ann.email).count() == 2


def test_only_an_edit_that_makes_a_match_warns(api, cast, ann):
    twin, call = ContactFactory(account=ann.account, first_name="Ann", last_name="Lee"), api(cast.ravi)
    about = {"object": "contacts", "id": twin.pk}
    call("update_record", **about, values={"mobile": "555 0100", "last_name": "LEE", "email": "a@b.example"})
    assert str(ann.pk) in call.refused("update_record", **about, values={"email": ann.email})
    assert (
        call("update_record", **about, values={"email": ann.email}, allow_duplicate=True)["email"]
        == ann.email
    )
    assert call("get_record", **about, include=["duplicates"])["duplicates"][0]["record"]["id"] == ann.pk
