import re

import pytest
from django.test import Client

from apps.studio import credentials
from apps.studio.models import Member


@pytest.fixture
def admin(signed_in):
    Member.objects.update(is_active=False)
    return signed_in("admin", "only-admin")


def link_in(response):
    return re.search(r'value="http://testserver(/studio/sign-in/[^"]+)"', response.text)[1]


def test_a_new_member_comes_in_by_the_link_that_is_shown_once(admin, client):
    made = admin.post("/studio/members/new/", {"username": " Ana ", "name": "<b>Ana</b>", "role": "reviewer"})
    listed = admin.get("/studio/members/").text
    assert link_in(made) not in listed
    assert "&lt;b&gt;Ana" in listed
    assert "<b>Ana" not in listed + made.text
    client.post(link_in(made))
    ana = client.get("/studio/account/").wsgi_request.user
    assert (ana.username, ana.role, ana.has_usable_password()) == ("ana", "reviewer", False)


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"username": "Only-Admin"}, "Another member has that username."),
        ({"username": "two words"}, "Use letters"),
        ({"role": "server"}, "Select a valid choice"),
    ],
)
def test_a_bad_member_is_refused(admin, fields, said):
    refused = admin.post("/studio/members/new/", {"username": "ana", "role": "author", **fields})
    assert (refused.status_code, said in refused.text) == (422, True)
    assert Member.objects.filter(is_active=True).count() == 1


def test_a_new_role_holds_at_once_for_sessions_and_tokens(admin, signed_in):
    other = signed_in("admin", "other")
    bearer = {"Authorization": f"Bearer {credentials.new_token(other.member, 'CI')}"}
    assert other.get("/api/v1/moves", headers=bearer).status_code == 200
    admin.post(f"/studio/members/{other.member.pk}/", {"role": "author"})
    assert other.get("/studio/members/").status_code == 403
    assert other.get("/api/v1/moves", headers=bearer).status_code == 403


def test_the_last_admin_stays(admin, signed_in):
    page = f"/studio/members/{admin.member.pk}/"
    assert "is the last admin" in admin.post(page, {"role": "author"}).text
    assert "is the last admin" in admin.post(f"{page}deactivate/").text
    assert admin.get("/studio/members/").status_code == 200
    signed_in("admin", "heir")
    assert admin.post(page, {"role": "author"}).url == "/studio/"
    assert admin.get("/studio/members/").status_code == 403


def test_nothing_that_a_deactivated_member_held_works_again(admin, signed_in):
    ana = signed_in("author", "ana")
    bearer = {"Authorization": f"Bearer {credentials.new_token(ana.member, 'CI')}"}
    old_link = credentials.new_link(ana.member)
    admin.post(f"/studio/members/{ana.member.pk}/deactivate/")
    admin.get(f"/studio/members/{ana.member.pk}/link/")
    assert not Member.objects.get(username="ana").is_active
    new_link = link_in(admin.post(f"/studio/members/{ana.member.pk}/link/"))
    assert ana.get("/studio/account/").status_code == 303
    assert ana.get("/api/v1/load", headers=bearer).status_code == 401
    assert Client().post(old_link).status_code == 410
    assert Client().post(new_link).url == "/studio/"
