from collections import defaultdict
from types import SimpleNamespace

import pytest
from django.db import transaction

from apps.episodes import middleware
from apps.workplace.transactions import writing
from e2e.workplace import privileges
from e2e.workplace.privileges import KINDS, TABLE
from seeds.dice import seeded
from tests.api import Caller

EVERYONE = "RMPALFO"
ANSWERED = {200, 204, 302, 400, 409, 422}


@pytest.fixture
def scene(desk):
    with seeded("privileges"), writing("world"):
        cast = privileges.people()
        return SimpleNamespace(cast=cast, subjects=privileges.subjects(cast))


@pytest.fixture
def undone(monkeypatch):
    """Rolls back what each request changes, so that the next finds the same records."""
    act = middleware.act

    def act_and_undo(*arguments):
        with writing():
            response = act(*arguments)
            transaction.set_rollback(True, using="world")
        return response

    monkeypatch.setattr(middleware, "act", act_and_undo)


def status_of(client, method, path, body):
    send = getattr(client, method.lower())
    if path.startswith("/api/") and method in ("POST", "PATCH"):
        return send(path, body, content_type="application/json").status_code
    return send(path, query_params=body, headers={"HX-Request": "true"}).status_code


def answers(desk, scene, letter, entries):
    for api in (False, True):
        client = Caller(desk, scene.cast[letter]).signed_in() if api else desk.client(scene.cast[letter])
        client.raise_request_exception = False
        for entry in entries:
            path, body = entry.request(scene.subjects)
            if path.startswith("/api/") == api:
                yield entry, status_of(client, entry.method, path, body)


def test_the_table_has_every_route_and_object_and_no_other():
    assert {entry.route for entry in privileges.entries()} == set(privileges.every_route())
    assert set(TABLE["objects"]) == set(KINDS)


@pytest.mark.parametrize("letter", EVERYONE)
def test_each_route_answers_those_whom_the_table_names_and_refuses_the_rest(desk, scene, undone, letter):
    wrong = []
    for entry, status in answers(desk, scene, letter, privileges.entries()):
        allowed = {entry.status} if entry.status else ANSWERED
        if status not in (allowed if letter in entry.who else {403}):
            wrong.append(f"{entry.method} /{entry.route} ({entry.of}) gave {status}")
    assert not wrong, "\n".join(wrong)


def test_a_route_takes_no_method_that_the_table_leaves_out(desk, scene, undone):
    stated, examples = defaultdict(set), {}
    for entry in privileges.entries():
        stated[entry.route].add(entry.method)
        examples[entry.route] = entry
    others = [
        privileges.Entry(method, route, "", examples[route].of)
        for route, methods in stated.items()
        for method in sorted({"GET", "POST", *(("PATCH", "DELETE") if "api/" in route else ())} - methods)
    ]
    taken = [f"{e.method} /{e.route}" for e, status in answers(desk, scene, "O", others) if status != 405]
    assert not taken, "\n".join(taken)


@pytest.mark.parametrize("letter", EVERYONE)
def test_search_lookups_and_exports_hold_a_record_only_for_those_who_may_open_it(desk, scene, letter):
    user, wrong = scene.cast[letter], []
    for slug, kind in KINDS.items():
        record, columns = scene.subjects[slug], TABLE["objects"][slug]
        if kind.part_of or letter not in columns["list"]:
            continue
        title, key = kind.title.text(record), str(record.pk)
        pages, api = desk.client(user), Caller(desk, user)
        export = pages.post(f"/{slug}/export/", {"ids": key, "drawn": 1}, query_params={"view": "all"})
        seen = {
            "list": key in pages.get(f"/{slug}/", {"view": "all", "q": title, "sort": "-modified_at"}).text,
            "lookup": key in pages.get(f"/{slug}/lookup/", {"q": title}).text,
            "search": key in pages.get("/search/", {"q": title}).text,
            "export": export.status_code == 200 and title in export.text,
            "run_report": key
            in str(api("run_report", object=slug, filters=[f"{kind.title.name}:is:{title}"])),
            "list_records": key in str(api("list_records", object=slug, search=title)),
            "search tool": key in str(api("search", text=title)),
        }
        wrong += [
            f"{where} of {slug}" for where, found in seen.items() if found != (letter in columns["open"])
        ]
    assert not wrong, "\n".join(wrong)


@pytest.mark.parametrize(("subject", "who"), [("conversation", "R"), ("private event", "RA")])
def test_search_finds_mail_and_private_events_only_for_their_own_people(desk, scene, subject, who):
    key = str(scene.subjects[subject].pk)
    for letter, user in scene.cast.items():
        assert (key in desk.client(user).get("/search/?q=confidential").text) == (letter in who), letter


@pytest.mark.parametrize("letter", EVERYONE)
def test_a_restricted_field_shows_only_to_its_roles_wherever_fields_show(desk, scene, letter):
    user, account = scene.cast[letter], scene.subjects["accounts"]
    type(account).objects.filter(pk=account.pk).update(credit_limit=987654)
    pages, api = desk.client(user), Caller(desk, user)
    query = {"view": "all", "q": account.name, "columns": "credit_limit"}
    texts = [
        pages.get(account.get_absolute_url()).text,
        pages.get("/accounts/", query).text,
        pages.post("/accounts/export/", {"ids": account.pk, "drawn": 1}, query_params=query).text,
        str(api("get_record", object="accounts", id=account.pk)),
    ]
    assert ["987654" in text.replace(",", "") for text in texts] == [letter in "MLFO"] * len(texts)
    exported = api.request("POST", "/api/exports", {"object": "accounts", "fields": ["credit_limit"]})
    assert (exported.status_code == 200) == (letter in "MLFO")
