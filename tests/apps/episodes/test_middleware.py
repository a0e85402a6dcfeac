import pytest
from django.test import Client

from apps.crm.models import Contact
from apps.episodes.middleware import COOKIE, MAX_BODY
from apps.episodes.models import Header, Served

NEW = "/contacts/new/"


@pytest.fixture
def ravi(desk, cast):
    return desk.client(cast.ravi)


@pytest.fixture
def contact(cast):
    return {"last_name": "Lee", "owner": cast.ravi.pk}


def test_the_entry_url_signs_in_with_no_account_and_leaves_no_id_in_later_urls(desk, ravi):
    entered = Client().get(f"/enter/{desk.ticket}")
    assert (entered.status_code, entered["Location"]) == (302, "/")
    assert entered.cookies[COOKIE]["httponly"]
    page = ravi.get("/")
    assert "Ravi" in page.text
    assert desk.file.id not in page.text
    assert "default-src 'self'" in page["Content-Security-Policy"]


@pytest.mark.parametrize("target", ["//elsewhere.example", "https://elsewhere.example/", "javascript:x"])
def test_the_entry_url_lands_in_the_workplace_only(desk, target):
    assert Client().get(f"/enter/{desk.ticket}", {"next": target})["Location"] == "/"


def test_without_the_whole_ticket_nobody_gets_in(desk, ravi):
    assert Client().get("/").status_code == 401
    assert Client().get(f"/enter/{desk.file.id}").status_code == 401
    assert Client().get("/enter/../../registry.sqlite").status_code == 401
    assert Client().get(f"/enter/{'0' * 48}").status_code == 410
    assert not (desk.file.path.parent / f"{'0' * 16}.sqlite").exists()


def test_a_leftover_tab_cannot_write_into_a_new_episode(ravi, contact):
    assert ravi.post(NEW, contact, headers={"X-Page-Token": "from the last episode"}).status_code == 409
    assert not Contact.objects.exists()
    assert ravi.post(NEW, contact).status_code == 303
    assert Contact.objects.exists()


def test_a_late_write_is_refused(desk, ravi, contact):
    desk.file.end()
    assert ravi.post(NEW, contact).status_code == 410
    assert not Contact.objects.exists()


def test_requests_are_logged_and_capped(ravi):
    Header.objects.update(request_limit=2)
    assert [ravi.get(path).status_code for path in ("/?a=1", "/nowhere/", "/")] == [200, 404, 429]
    assert list(Served.objects.values_list("path", "status")) == [("/?a=1", 200), ("/nowhere/", 404)]


def test_an_oversized_request_is_refused_unread(ravi):
    refused = ravi.generic("POST", NEW, b"x", CONTENT_LENGTH=str(MAX_BODY + 1))
    assert refused.status_code == 413
    assert "12 MB" in refused.text
