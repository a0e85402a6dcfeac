from datetime import timedelta

import pytest
from django.core.cache import cache
from django.test import Client

from apps.studio import credentials
from apps.studio.models import Member, SignInLink
from apps.studio.views.signing_in import TRIES

PASSWORD = "tangerine-harbour-9"


@pytest.fixture
def ana():
    cache.clear()
    member = Member(username="ana", role="author")
    member.set_password(PASSWORD)
    member.save()
    return member


def try_password(client, password=PASSWORD, query=""):
    return client.post(f"/studio/sign-in/{query}", {"username": "Ana", "password": password})


def is_in(client):
    return client.get("/studio/account/").status_code == 200


def test_the_servers_link_makes_one_admin_who_has_no_password(client):
    Member.objects.update(is_active=False)
    as_server = {"Authorization": "Bearer server-token"}
    first, second = (client.post("/api/v1/sign-in-links", headers=as_server).json() for _ in range(2))
    admin = Member.objects.get(is_active=True)
    assert (admin.role, admin.has_usable_password()) == ("admin", False)
    assert first["username"] == second["username"] == admin.username
    assert client.post(first["path"]).status_code == 410
    client.post(second["path"])
    assert is_in(client)


def test_a_link_works_once_and_looking_at_it_does_not_spend_it(ana):
    link, first, second = credentials.new_link(ana), Client(), Client()
    assert first.get(link).status_code == 200
    assert not is_in(first)
    assert first.post(link).url == "/studio/"
    assert second.post(link).status_code == 410
    assert (is_in(first), is_in(second)) == (True, False)


def test_a_link_expires(ana, client):
    link = credentials.new_link(ana)
    SignInLink.objects.update(expires_at=ana.link.expires_at - timedelta(days=credentials.LINK_DAYS))
    assert client.post(link).status_code == 410
    assert not is_in(client)


def test_someone_elses_link_waits_for_a_click(ana, client, signed_in):
    link = credentials.new_link(ana)
    assert "data-submit-at-once" in client.get(link).text
    assert "data-submit-at-once" not in signed_in().get(link).text


@pytest.mark.parametrize(
    ("wanted", "reached"),
    [("/studio/account/", "/studio/account/"), ("//elsewhere.example/", "/studio/"), ("", "/studio/")],
)
def test_a_password_leads_back_to_a_page_of_this_site(ana, client, wanted, reached):
    assert try_password(client, query=f"?next={wanted}").url == reached
    assert is_in(client)


def test_after_too_many_wrong_passwords_the_right_one_must_wait(ana, client):
    for _ in range(TRIES):
        assert "don&#x27;t match" in try_password(client, "wrong").text
    assert "Too many tries" in try_password(client).text
    assert not is_in(client)


def test_signing_out_takes_a_post(signed_in):
    client = signed_in()
    assert client.get("/studio/sign-out/").status_code == 405
    assert is_in(client)
    client.post("/studio/sign-out/")
    assert not is_in(client)


def test_a_write_needs_its_pages_token_and_the_studios_origin(signed_in):
    client = signed_in(enforce_csrf_checks=True)
    token = client.get("/studio/account/").wsgi_request.page_token

    def rename(**headers):
        return client.post("/studio/account/name/", {"name": "Ana"}, headers=headers).status_code

    assert rename() == 403
    assert rename(x_page_token=token, origin="http://testserver:8000") == 403
    assert rename(x_page_token=token, origin="http://testserver") == 303


@pytest.mark.parametrize("secure", [False, True])
def test_every_cookie_is_kept_to_the_studios_path(ana, client, secure):
    client.post(credentials.new_link(ana), secure=secure)
    client.post("/studio/account/name/", {"name": "Ana"}, secure=secure)
    assert {name: (each["path"], each["secure"]) for name, each in client.cookies.items()} == dict.fromkeys(
        ["deskgym_studio", "deskgym_studio_csrf", "studio_toast"], ("/studio/", secure)
    )
    assert client.cookies["deskgym_studio"]["httponly"]


def test_a_session_is_no_key_to_the_api(signed_in):
    assert signed_in().get("/api/v1/load").status_code == 401
