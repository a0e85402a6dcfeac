import copy
from datetime import timedelta

import pytest
import schemathesis
from django.test import Client
from hypothesis import HealthCheck, Phase, given, seed, settings

from apps.calendar import booking
from apps.episodes import acting
from apps.episodes.models import Header
from apps.inbox.delivery import deliver
from apps.inbox.parts import File
from apps.workplace import clock
from apps.workplace.api.routes import openapi
from apps.workplace.api.tools import every_tool
from apps.workplace.models import Attempt
from apps.workplace.objects.declaration import OBJECTS
from apps.workplace.transactions import writing
from seeds.factories.crm import AccountFactory, ContactFactory, DealFactory

ODD_VALUES = [None, "", " ", "x" * 300, -1, 2**53 - 1, 1e-9, 0.5, True, [], {}, "2026-02-30", "25:00"]


def test_the_api_answers_in_tool_mode_alone_and_the_pages_in_browser_mode_alone(desk, cast, api):
    browser, ravi = desk.client(cast.ravi), api(cast.ravi)
    assert [client.get("/api/me").status_code for client in (browser, ravi.client)] == [404, 404]
    assert ravi.request("GET", "/api/me").json()["me"]["name"] == "Ravi Shah"
    for client in (browser, ravi.client):
        assert [client.get(path).status_code for path in ("/", f"/enter/{desk.ticket}")] == [404, 404]


def test_a_wrong_token_route_or_method_is_explained_in_json(desk, cast, api):
    for headers in ({}, {"Authorization": f"Bearer {desk.ticket[:-1]}x"}):
        response = Client(headers=headers).get("/api/me")
        assert (response.status_code, "Bearer" in response.json()["error"]) == (401, True)
    assert "“/api/search”" in api(cast.ravi).request("GET", "/api/serch").json()["error"]
    assert api(cast.ravi).request("POST", "/api/me", {}).json() == {"error": "This route takes GET."}
    desk.file.end()
    assert api(cast.ravi).request("GET", "/api/me").status_code == 410


@pytest.mark.parametrize(
    ("body", "status", "says"),
    [
        (r'{"text": "a\u0000b"}', 400, "NUL"),
        (r'{"\ud800": 1}', 400, "surrogate"),
        ('{"text": "a", "limit": 9007199254740992}', 400, "2^53"),
        ('{"limit": ' + "9" * 5000 + "}", 400, "not JSON"),
        ('{"limit": NaN}', 400, "finite"),
        ('{"text": ' + "[" * 20 + "]" * 20 + "}", 400, "nest"),
        ("[" * 200_000, 400, "nests"),
        ("[]", 400, "object"),
        (b"\xff\xfe\xfd", 400, "not JSON"),
        (" " * 13 * 2**20, 413, "too large"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_body_that_can_not_be_stored_is_refused(api, cast, body, status, says):
    response = api(cast.ravi).request("POST", "/api/tools/search", body)
    assert (response.status_code, says in response.json()["error"]) == (status, True)


def test_a_role_is_offered_only_its_own_tools_each_with_a_description_and_a_flat_schema(api, cast):
    ravi, mona = (api(who).request("GET", "/api/tools").json()["tools"] for who in (cast.ravi, cast.mona))
    assert "save_policy" in {tool["name"] for tool in mona} - {tool["name"] for tool in ravi}
    for tool in every_tool().values():
        assert len(tool.description) > 20, tool.name
        assert "$ref" not in str(tool.signature.schema), tool.name
    served = [each["operationId"] for methods in openapi()["paths"].values() for each in methods.values()]
    assert sorted(served) == sorted([*every_tool(), "list_tools", "call_tool"])


def test_a_call_in_process_is_rolled_back_and_recorded_as_one_over_http(desk, cast, api):
    deal = DealFactory(owner=cast.ravi)
    arguments = {"object": "deals", "id": deal.pk, "values": {"amount": 1}}
    error = api(cast.petra).refused("update_record", 403, **arguments)
    assert acting.call(cast.petra.pk, "update_record", arguments).error == error
    assert list(Attempt.objects.values_list("method", "path")) == [("POST", "/api/tools/update_record")] * 2
    acting.call(cast.ravi.pk, "search_mail", {})
    entries = len(desk.journal())
    assert acting.call(cast.ravi.pk, "send_mail", {"to": ["nobody"], "text": "Hi"}).error
    assert len(desk.journal()) == entries
    assert acting.call(cast.ravi.pk, "update_record", arguments).result["amount"] == 1


@pytest.mark.parametrize("who", ["ravi", "sam", "fiona", "ada"])
def test_no_field_of_any_object_gives_a_server_error(cast, who):
    account = AccountFactory(owner=cast.ravi)
    DealFactory(account=account), ContactFactory(account=account)

    def call(tool, **arguments):
        seen = acting.call(getattr(cast, who).pk, tool, arguments)
        assert "went wrong" not in (seen.error or ""), (tool, arguments)
        return seen.result

    written = set()
    for name in call("get_context")["objects"]:
        about, listed = call("describe_objects", object=name), call("list_records", object=name)["records"]
        call("list_records", object=name, search="a")
        call("create_record", object=name, values={})
        for record in listed[:1]:
            assert call(
                "get_record", object=name, id=record["id"], include=["related", "timeline", "history"]
            )
        for field, facts in about["fields"].items() if who == "ada" else ():
            filters = [f"{field}:{operator}:1" for operator in about["operators"][facts["type"]]]
            assert call("list_records", object=name, sort=f"-{field}", group_by=field, fields=[field])
            for each in filters[::2]:
                call("list_records", object=name, filters=[each])
            shape = facts["type"], facts.get("required")
            if not listed or facts.get("read_only") or shape in written:
                continue
            written.add(shape)
            for value in ODD_VALUES:
                call("update_record", object=name, id=listed[0]["id"], values={field: value})


def aimed(schema, known):
    """The schema with real ids and names in place of the random ones, which would all be a 404."""
    schema = copy.deepcopy(schema)
    for methods in schema["paths"].values():
        for parameter in (each for method in methods.values() for each in method.get("parameters", [])):
            if parameter["name"] in known and parameter["in"] == "path":
                parameter["schema"] = {"enum": known[parameter["name"]]}
    return schema


def test_schemathesis_finds_no_server_error(desk, cast, origin, api):
    deal, now = DealFactory(owner=cast.mona), clock.now()
    with writing("world"):
        message = deliver(sender=cast.ravi, to=cast.mona, text="Hi", files=[File("a.txt", b"a")])
    event = booking.book(cast.mona, title="Sync", start=now, end=now + timedelta(hours=1))
    known = {
        "object": ["deals", *(kind.slug for kind in OBJECTS.values())],
        "id": [deal.pk, deal.account_id, message.pk],
        "message": [message.pk],
        "attachment": [message.attachments.get().pk],
        "event": [event.pk],
        "name": list(every_tool()),
    }
    served = api(cast.mona).request("GET", "/api/schema").json()
    schema = schemathesis.openapi.from_dict(aimed(served, known))
    schemathesis.openapi.from_dict(served).validate()
    statuses = set()

    for operation in schema.get_all_operations():

        @seed(0)
        @settings(
            max_examples=8,
            deadline=None,
            database=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        @given(operation.ok().as_strategy())
        def fuzz(case):
            response = case.call(base_url=origin, headers={"Authorization": f"Bearer {desk.ticket}"})
            assert response.status_code < 500, case.as_curl_command()
            assert response.status_code == 200 or response.json()["error"]
            statuses.add(response.status_code)

        fuzz()
    assert {200, 400, 404} <= statuses
    assert Header.objects.get().requests > 5 * len(every_tool())
