import re

import pytest

from apps.administration import urls
from apps.administration.pages import PAGES
from apps.administration.views.roles import extent
from apps.calendar.models import Room
from apps.crm.models import Account, Deal, LeadRule
from apps.workplace.models import Attempt, Export, Queue, QueueMember
from apps.workplace.objects.services import create_record, delete_record, update_record
from apps.workplace.rights import Role
from seeds.factories.crm import AccountFactory
from seeds.factories.workplace import StaffFactory


def addresses(pk):
    return [
        "/admin/" + re.sub(r"<\w+:\w+>", "industry", str(each.pattern).replace("<int:pk>", str(pk)))
        for each in urls.urlpatterns
    ]


def rows(client, query=""):
    return client.get(f"/admin/audit/?{query}").text.partition("<tbody>")[2].partition("</tbody>")[0]


@pytest.mark.parametrize("who", ["ravi", "mona", "sam", "lena", "fiona"])
def test_every_route_and_method_refuses_anyone_but_an_admin_and_records_it(desk, cast, who):
    client, before, every = desk.client(getattr(cast, who)), len(desk.journal()), addresses(cast.petra.pk)
    assert len(every) > 35
    for url in every:
        for method in ("get", "post", "put", "delete", "head"):
            assert getattr(client, method)(url, headers={"HX-Request": "true"}).status_code == 403, (
                method,
                url,
            )
    assert {entry.model for entry in desk.journal()[before:]} == {"workplace.Attempt"}
    assert Attempt.objects.count() == 5 * len(every)


def test_junk_sent_by_an_admin_is_no_server_error(desk, cast, service_desk):
    client = desk.client(cast.ada)
    junk = dict.fromkeys(
        ("name", "label", "value", "object", "user", "first", "role", "seats", "page", "log"), "\0<'9" * 90
    )
    for url in {*addresses(cast.petra.pk), *addresses(service_desk.large.pk)}:
        assert client.get(url, junk).status_code < 500, url
        assert client.post(url, junk).status_code < 500, url


def test_no_page_makes_more_queries_for_more_rows(desk, cast, service_desk, queries):
    client = desk.client(cast.ada)

    def grow(name):
        queue, staff = (
            create_record(cast.ada, Queue, name=name, holds="leads"),
            StaffFactory(manager=cast.mona),
        )
        QueueMember.objects.create(queue=queue, staff=staff)
        LeadRule.objects.create(position=3, name=name, assignee=staff, industry="Media")
        update_record(cast.ada, AccountFactory(owner=staff), phone=name)
        client.post("/admin/export/", {"object": "accounts"})
        return [queries(client, url) for url in ("/admin/audit/?log=exports", *(page.url for page in PAGES))]

    assert grow("One") == grow("Two")


def test_the_audit_log_says_who_changed_what(desk, cast):
    alder, birch = (AccountFactory(owner=cast.ravi, name=name, phone="1") for name in ("Alder", "Birch"))
    update_record(cast.ravi, alder, phone="222")
    update_record(cast.mona, birch, phone="333")
    delete_record(cast.ada, create_record(cast.ada, Room, name="Attic", seats=3))
    desk.client(cast.sam).get("/admin/users/")
    client = desk.client(cast.ada)
    assert "Ravi Shah" in rows(client, "record=alder")
    assert "Mona Reyes" not in rows(client, "record=alder")
    assert "Alder" not in rows(client, f"user={cast.mona.pk}")
    assert "Attic" in rows(client, "object=calendar.Room")
    assert "Birch" not in rows(client, "object=calendar.Room")
    assert "Birch" in rows(client, "first=2026-04-14&last=2026-04-14")
    assert rows(client, "first=2026-04-15") == ""
    assert re.search("Sam Okafor.*/admin/users/", rows(client, "log=refused"))


def test_a_bulk_export_has_every_record_and_is_recorded(desk, cast):
    accounts = [AccountFactory(owner=cast.ravi, name=name) for name in ("=SUM(1)", "Birch")]
    client = desk.client(cast.ada)
    sheet = client.post("/admin/export/", {"object": "accounts"}).text
    assert "'=SUM(1)" in sheet
    assert "Credit limit" in sheet
    assert Export.objects.get().record_ids == sorted(each.pk for each in accounts)
    assert "Ada Lindqvist" in rows(client, "log=exports")


def test_the_roles_table_follows_the_models_rights(desk, cast):
    assert [
        extent(Deal.rights, role, "read") for role in (Role.SALES_REP, Role.SUPPORT_AGENT, Role.FINANCE)
    ] == ["Own and team's", "", "All"]
    assert [extent(Account.rights, role, "edit") for role in (Role.SALES_REP, Role.FINANCE)] == [
        "Own and team's",
        "All",
    ]
    assert "Hidden: Credit limit" in desk.client(cast.ada).get("/admin/roles/?role=sales_rep").text


def test_a_bad_rule_is_refused_and_a_queue_in_use_stays(desk, cast, service_desk):
    client, rule = desk.client(cast.ada), {"name": "New", "position": 4, "queue": service_desk.large.pk}
    for extra, cause in (
        ({"assignee": cast.ravi.pk}, "exactly one"),
        ({"min_headcount": 9, "max_headcount": 2}, "less than"),
    ):
        assert cause in client.post("/admin/lead-rules/new/", rule | extra).text
    assert "in use" in client.post(f"/admin/queues/{service_desk.large.pk}/delete/").text
    assert (
        "can&#x27;t work on leads"
        in client.post(f"/admin/queues/{service_desk.large.pk}/members/", {"members": cast.sam.pk}).text
    )
