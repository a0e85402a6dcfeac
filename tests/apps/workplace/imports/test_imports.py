import re
from datetime import date
from decimal import Decimal

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from apps.crm.models import Account, Contact, Deal
from seeds.factories.crm import AccountFactory, ContactFactory

CLEAN = (
    "Name,Account,Stage,Close date,Amount\n"
    "Pilot,Alderwick,Proposal,2026-03-04,1200.50\n"
    "Rollout,Alderwick,discovery,2026-03-25,9000\n"
)
AS_SAVED = {
    "clean": CLEAN,
    "scientific and full-width": CLEAN.replace("1200.50", "1.20050E+03").replace("9000", "９０００"),
    "bom and crlf": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "title and gaps": "Deals\n\n,,,,\n" + CLEAN.replace("\n", "\n\n"),
    "tabs and capitals": CLEAN.replace(",", "\t")
    .replace("Close date", "CLOSE_DATE")
    .replace("Alderwick", "ALDERWICK"),
    "european": (
        "sep=;\n"
        "Name;Account;Stage;Close date;Amount\n"
        "Pilot;Alderwick;Proposal;04.03.2026;1.200,50\n"
        "Rollout;Alderwick;Discovery;25.03.2026;9.000\n"
    ),
    "american": (
        "Name, Account, Stage, Close date, Amount\n"
        'Pilot, Alderwick, Proposal, 3/4/26, "$1,200.50"\n'
        'Rollout, Alderwick, Discovery, 3/25/26, "9,000"\n'
    ),
}


@pytest.fixture
def account(cast):
    return AccountFactory(owner=cast.ravi, name="Alderwick")


@pytest.fixture
def load(api, cast, account):
    return lambda object, csv, **more: api(cast.ravi)("import_records", object=object, csv=csv, **more)


def reasons(result):
    return {each["row"]: each["reason"] for each in result["rows"] if "reason" in each}


@pytest.mark.parametrize("way", AS_SAVED)
def test_a_file_gives_the_same_records_however_it_was_saved(load, way):
    assert reasons(load("deals", AS_SAVED[way])) == {}
    assert list(Deal.objects.order_by("name").values_list("name", "stage", "close_date", "amount")) == [
        ("Pilot", "proposal", date(2026, 3, 4), Decimal("1200.50")),
        ("Rollout", "discovery", date(2026, 3, 25), 9000),
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Name,Account,Close date\nP,Alderwick,3/4/2026", "“3/4/2026” in row 2 can be read in two ways"),
        ("Name,Account,Close date,Amount\nP,Alderwick,2026-03-04,1.200", "Choose the decimal mark"),
        ('Name,Account,Close date\n"P,Alderwick,2026-03-04\nQ,Alderwick,2026-03-04', "Row 2 can't be read"),
        ("Name,Account\nP,Alderwick", "need a column for Close date"),
        ("Name,Deal name\nP,Q", "More than one column"),
        ("P,Alderwick\nQ,Alderwick", "header row"),
        ("Name\n", "no rows"),
        ("Name\n" + "P\n" * 501, "more than 500 rows"),
        ("Name\n" + "P" * 2**20, "larger than 1 MB"),
    ],
    ids=range(9),
)
def test_an_unclear_file_is_refused_with_the_cause(api, cast, account, text, cause):
    assert cause in api(cast.ravi).refused("import_records", object="deals", csv=text)
    assert not Deal.objects.exists()


def test_a_chosen_date_order_settles_it_and_another_currency_is_rejected(load):
    text = "Name,Account,Close date,Amount\nP,Alderwick,3/4/2026,5\nQ,Alderwick,3/4/2026,€5"
    assert "currency" in reasons(load("deals", text, date_order="day_first"))[3]
    assert Deal.objects.get().close_date == date(2026, 4, 3)


def test_rows_are_created_updated_or_rejected_one_by_one(load, cast, account):
    ann = ContactFactory(account=account, first_name="Ann", last_name="Lee", email="ann@a.example")
    ContactFactory(account=account, owner=cast.petra, email="theirs@a.example")
    text = """Name,E-mail,Account,Job
        ,ANN@a.example,,Boss
        Bo Li,bo@a.example,Alderwick,Buyer
        Bo Li,bo@a.example,,Again
        ,theirs@a.example,,Boss
        Cy Ng,cy@a.example,Nowhere,
        Ann Lee,other@a.example,Alderwick,
        Di Oz,di@a.example,,Head, Sales"""
    options = {"mode": "both", "key": "email", "columns": {"job": "title"}}
    tried = load("contacts", text, preview=True, **options)
    assert (tried["created"], tried["updated"], Contact.objects.count()) == (1, 1, 2)
    found = reasons(load("contacts", text, **options))
    causes = {4: "Row 3", 5: "permission", 6: "Nowhere", 7: "duplicate", 8: "more cells"}
    assert found.keys() == causes.keys()
    assert all(causes[row] in found[row] for row in found)
    assert Contact.objects.values_list("title", "account").get(pk=ann.pk) == ("Boss", account.pk)
    assert Contact.objects.get(first_name="Bo", last_name="Li").title == "Buyer"


def test_an_export_imports_as_no_change(api, load, cast):
    text = api(cast.ravi)("export_records", object="accounts")["csv"]
    assert load("accounts", text, mode="update", key="name")["unchanged"] == 1


def test_rights_to_the_object_and_to_fields_hold(api, load, cast):
    assert load("accounts", "Name,Credit limit\nNew,5")["skipped_columns"] == ["Credit limit"]
    assert Account.objects.get(name="New").credit_limit is None
    api(cast.sam).refused("import_records", 403, object="accounts", csv="Name\nX")


def test_an_upload_is_private_imported_once_and_gives_back_its_rejected_rows(desk, cast):
    client, content = desk.client(cast.ravi), "Name,Tier\nCafé,gold\n=1+1,tin\n".encode("cp1252")

    def upload(encoding):
        return client.post(
            "/accounts/import/", {"file": SimpleUploadedFile("a.csv", content), "encoding": encoding}
        )

    assert "not text in UTF-8" in upload("utf-8-sig").text
    url = re.search(r'hx-post="([^"]+)"', upload("cp1252").text)[1]
    plan = {
        "mode": "create",
        "column0": "name",
        "column1": "tier",
        "step": "import",
        "allow_duplicates": "on",
    }
    assert [client.post(url, plan).status_code for _ in range(2)] == [303, 422]
    assert Account.objects.get().name == "Café"
    assert (
        client.get(f"{url}result/?download=1")
        .text.splitlines()[1]
        .startswith("'=1+1,tin,\"Row 3: Tier: “tin”")
    )
    assert desk.client(cast.petra).get(f"{url}result/").status_code == 403


def test_a_row_of_totals_becomes_no_record(load):
    assert reasons(load("accounts", "Name,Headcount\nBirch,5\nTotal,5")) == {
        3: "This is a row of totals, not a record."
    }
