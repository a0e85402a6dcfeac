import re

import pytest

from apps.studio import credentials
from apps.studio.models import ApiToken, Member

FIRST, SECOND = "tangerine-harbour-9", "walnut-lantern-4"


def set_password(client, new, **fields):
    return client.post("/studio/account/password/", {"new": new, "again": new, **fields})


def has_password(client, password):
    return Member.objects.get(pk=client.member.pk).check_password(password)


def test_a_change_of_password_takes_the_old_one_and_signs_other_browsers_out(signed_in):
    here, there = signed_in("author"), signed_in("author")
    set_password(here, FIRST)
    assert [each.get("/studio/account/").status_code for each in (here, there)] == [200, 303]
    assert set_password(here, SECOND, current="wrong").status_code == 422
    assert has_password(here, FIRST)
    set_password(here, SECOND, current=FIRST)
    assert has_password(here, SECOND)


def test_a_link_replaces_a_forgotten_password_once(signed_in):
    client = signed_in("author")
    set_password(client, FIRST)
    client.post(credentials.new_link(client.member))
    set_password(client, SECOND)
    assert set_password(client, FIRST).status_code == 422
    assert has_password(client, SECOND)


@pytest.mark.parametrize(("new", "again"), [("short", "short"), ("password1", "password1"), (FIRST, SECOND)])
def test_a_weak_or_mistyped_password_is_refused(signed_in, new, again):
    client = signed_in("author")
    assert set_password(client, new, again=again).status_code == 422
    assert not has_password(client, new)


def test_a_token_is_shown_once_and_works_until_its_owner_revokes_it(signed_in):
    client = signed_in("author", "ana")
    secret = re.search(
        r'value="(dg_[^"]+)"', client.post("/studio/account/tokens/new/", {"name": "CI"}).text
    )[1]
    token = ApiToken.objects.filter(owner=client.member)
    assert secret not in client.get("/studio/account/").text + str(token.values().get())

    def call():
        return client.get("/api/v1/load", headers={"Authorization": f"Bearer {secret}"}).status_code

    revoke = f"/studio/account/tokens/{token.get().pk}/revoke/"
    assert signed_in("reviewer").post(revoke).status_code == 404
    assert call() == 200
    assert token.get().used_at
    client.post(revoke)
    assert call() == 401
