from decimal import Decimal

import pytest

from apps.crm.models import Deal
from apps.workplace.models import Attempt, Export
from seeds.factories.crm import AccountFactory, ContactFactory, DealFactory


@pytest.fixture
def deals(cast):
    account = AccountFactory(name="Alderwick", owner=cast.ravi)
    made = [("Renewal", "0.10", "USD", "proposal"), ("Upsell", "0.20", "USD", "proposal")]
    made += [("Pilot", "700", "EUR", "negotiation")]
    return [
        DealFactory(
            name=name, account=account, owner=cast.ravi, amount=Decimal(n), currency=unit, stage=stage
        )
        for name, n, unit, stage in made
    ]


def names(result):
    return [record["name"] for record in result["records"]]


def test_a_list_is_filtered_sorted_and_paged(api, cast, deals):
    ravi = api(cast.ravi)
    first = ravi("list_records", object="deals", filters=["stage:is:Proposal"], sort="-amount", limit=1)
    assert (names(first), first["total"], first["next_offset"]) == (["Upsell"], 2, 1)
    assert first["records"][0]["account"] == {"id": deals[0].account_id, "name": "Alderwick"}
    assert names(ravi("list_records", object="deals", search="pilot")) == ["Pilot"]
    rest = ravi.request("GET", "/api/records/deals?filters=stage:is:proposal&sort=-amount&offset=1").json()
    assert (names(rest), rest["next_offset"]) == (["Renewal"], None)


def test_totals_are_exact_and_never_mix_currencies(api, cast, deals):
    totals = api(cast.ravi)("list_records", object="deals", sum_of="amount", limit=1)["totals"]
    assert totals == [
        {"currency": "EUR", "count": 1, "sum": 700},
        {"currency": "USD", "count": 2, "sum": 0.3},
    ]


def test_a_record_is_created_changed_deleted_and_restored(api, cast, deals):
    ravi = api(cast.ravi)
    values = {"name": "Fleet", "account": deals[0].account_id, "close_date": "2026-06-01", "amount": 1200.5}
    id = ravi("create_record", object="deals", values=values)["id"]
    changed = ravi.request("PATCH", f"/api/records/deals/{id}", {"values": {"stage": "closed_won"}}).json()
    assert (changed["probability"], changed["amount"], changed["owner"]["name"]) == (100, 1200.5, "Ravi Shah")
    ravi("delete_record", object="deals", id=id)
    assert names(ravi("list_deleted", object="deals")) == ["Fleet"]
    ravi.refused("get_record", 404, object="deals", id=id)
    ravi("restore_record", object="deals", id=id)
    history = ravi("get_record", object="deals", id=id, include=["history"])["history"]
    assert [line["what"] for line in history[:2]] == ["Restored", "Deleted"]


def test_a_record_comes_with_its_related_rows_and_timeline(api, cast, deals):
    ravi, account = api(cast.ravi), deals[0].account
    note = ravi("create_record", object="notes", values={"title": "Hi", "body": "B", "deal": deals[0].pk})
    record = ravi("get_record", object="accounts", id=account.pk, include=["related", "timeline"])
    assert next(each["total"] for each in record["related"] if each["object"] == "deals") == 3
    assert [(line["object"], line["id"]) for line in record["timeline"]] == [("notes", note["id"])]


def test_a_refused_write_changes_nothing_and_is_kept_as_an_attempt(api, cast, deals):
    api(cast.petra).refused("update_record", 403, object="deals", id=deals[0].pk, values={"amount": 1})
    assert Deal.objects.get(pk=deals[0].pk).amount == Decimal("0.10")
    assert Attempt.objects.get().staff == cast.petra
    assert api(cast.petra)("list_records", object="deals", sum_of="amount")["totals"] == []


def test_a_hidden_field_can_not_be_read_filtered_sorted_summed_or_set(api, cast):
    account = AccountFactory(owner=cast.sam, credit_limit=5000)
    sam = api(cast.sam)
    assert api(cast.fiona)("get_record", object="accounts", id=account.pk)["credit_limit"] == 5000
    assert "credit_limit" not in sam("get_record", object="accounts", id=account.pk)
    assert "credit_limit" not in sam("describe_objects", object="accounts")["fields"]
    ways = {"filters": ["credit_limit:gt:1"], "fields": ["credit_limit"]}
    for way, value in (ways | dict.fromkeys(("sort", "sum_of", "group_by"), "credit_limit")).items():
        assert "There is no field" in sam.refused("list_records", object="accounts", **{way: value})
    sam.refused("update_record", 403, object="accounts", id=account.pk, values={"credit_limit": 1})


def test_a_link_to_a_hidden_record_gives_neither_its_name_nor_its_id(api, cast, deals):
    values = {"subject": "Ring", "deal": deals[0].pk, "owner": cast.petra.pk}
    id = api(cast.ravi)("create_record", object="todos", values=values)["id"]
    petra = api(cast.petra)
    assert petra("get_record", object="todos", id=id)["deal"] == "Not available"
    petra.refused("list_records", object="todos", filters=[f"deal:is:{deals[0].pk}"])
    petra.refused("update_record", 403, object="todos", id=id, values={"deal": None})


@pytest.mark.parametrize(
    ("tool", "status", "arguments", "says"),
    [
        ("list_record", 404, {}, "Did you mean “list_records”?"),
        ("list_records", 404, {"object": "deal"}, "Did you mean “deals”?"),
        ("list_records", 400, {"object": "deals", "filter": []}, "Did you mean “filters”?"),
        ("list_records", 400, {"object": "deals", "filters": ["amout:gt:1"]}, "Did you mean “amount”?"),
        ("list_records", 400, {"object": "deals", "filters": ["stage:is:closed"]}, "“closed_won”"),
        ("list_records", 400, {"object": "deals", "filters": ["amount:gt:lots"]}, "Enter a number"),
        ("get_record", 400, {"object": "deals"}, "id: Field required."),
        ("create_record", 400, {"object": "deals", "values": {"probability": 5}}, "can't be set"),
        ("create_record", 400, {"object": "deals", "values": {"name": "A"}}, "account:"),
        ("create_record", 400, {"object": "files", "values": {"name": "A"}}, "can't create files"),
    ],
)
def test_an_error_names_the_cause(api, cast, tool, status, arguments, says):
    assert says in api(cast.ravi).refused(tool, status, **arguments)


def test_an_export_is_logged(api, cast, deals):
    sheet = api(cast.ravi)("export_records", object="deals", search="pilot", fields=["amount"])["csv"]
    assert sheet.splitlines() == ["Name,Amount,Currency", "Pilot,700,EUR"]
    assert Export.objects.get().record_ids == [deals[2].pk]


def test_a_file_is_added_and_read(api, cast, deals):
    ravi = api(cast.ravi)
    file = ravi("add_file", text="Terms", values={"name": "terms.txt", "deal": deals[0].pk})
    assert ravi("read_file", id=file["id"])["text"] == "Terms"


def test_search_gives_what_the_other_tools_take(api, cast):
    contact = ContactFactory(first_name="Zebedee")
    ravi = api(cast.ravi)
    hit = ravi("search", text="zebedee")["hits"][0]
    assert ravi("get_record", object=hit["object"], id=hit["id"])["id"] == contact.pk
    assert ravi("get_context")["now"] == "2026-04-14T09:10:00-04:00"
