from datetime import date

import pytest

from apps.policies import services
from apps.policies.models import Category, Policy
from deskgym.spec.actions import Click, Fill, Press
from tests.pages import both_ways

BODY = "Intro.\n\n## Limits\n\n| Who | Up to |\n|---|---|\n| Reps | 10% |\n\n"
BODY += "## Asking\n\nSee [refunds](/policies/refunds/)."


@pytest.fixture
def write(cast):
    category = Category.objects.create(name="Pricing", parent=Category.objects.create(name="Sales"))
    usual = {"title": "Discounts", "body": BODY, "category": category, "effective": date(2026, 1, 5)}
    return lambda **values: services.write_page(cast.mona, **usual | values)


def test_a_page_has_its_owner_date_contents_tables_and_links(desk, cast, write):
    page = desk.client(cast.ravi).get(write().get_absolute_url()).text
    for part in (
        "Owner: Mona Reyes",
        "Effective Jan 5, 2026",
        'href="#section-limits"',
        "<td>10%</td>",
        'href="/policies/refunds/"',
    ):
        assert part in page
    assert "/edit/" not in page


def test_markup_in_a_page_stays_text(desk, cast, write):
    body = "<script>x()</script> [a](javascript:x) ![b](https://elsewhere.example/b.png)"
    page = desk.client(cast.ravi).get(write(body=body).get_absolute_url()).text
    assert "&lt;script&gt;" in page
    assert 'href="javascript' not in page
    assert 'src="https:' not in page


def test_a_restricted_page_is_nowhere_for_other_roles(desk, cast, write):
    url = write(title="Margins", audience="managers").get_absolute_url()
    ravi = desk.client(cast.ravi)
    assert {ravi.get(url + tail).status_code for tail in ("", "history/", "history/1/", "edit/")} == {403}
    assert not any(
        "Margins" in ravi.get(path).text
        for path in ("/policies/", "/policies/?q=limits", "/search/?q=limits")
    )
    assert "Margins" in desk.client(cast.lena).get("/search/?q=limits").text


def test_a_superseded_page_points_on_and_cannot_be_replaced_in_a_circle(desk, cast, write):
    new = write()
    old = write(superseded_by=new)
    assert old.slug == "discounts-2"
    mona = desk.client(cast.mona)
    assert f'superseded by <a href="{new.get_absolute_url()}"' in mona.get(old.get_absolute_url()).text
    fields = {
        "title": "Discounts",
        "category": new.category_id,
        "effective": "5 Jan",
        "audience": "everyone",
        "body": "x",
    }
    refused = mona.post(f"{new.get_absolute_url()}edit/", {**fields, "superseded_by": old.pk})
    assert (refused.status_code, "by one that it replaces" in refused.text) == (422, True)


def test_the_list_makes_no_query_for_each_page(desk, cast, write, queries):
    write()
    few = queries(ravi := desk.client(cast.ravi), "/policies/")
    for _ in range(5):
        write()
    assert queries(ravi, "/policies/") == few


@both_ways
def test_a_page_is_found_through_the_tree_and_its_edit_is_kept_in_the_history(browse, cast, write):
    write()
    tab, tree = browse(cast.mona, "/policies/"), {"role": "navigation", "name": "Policy pages"}
    tab.do(
        [Click(role="button", name=name) for name in ("Sales", "Pricing")],
        Click(role="link", name="Discounts", within=tree),
    )
    tab.do(
        Click(role="button", name="Edit"),
        Fill(role="textbox", name="Text", text="Nothing off."),
        Click(role="button", name="Save"),
    )
    assert Policy.objects.get().body == "Nothing off."
    assert "insertion" in tab.do(Click(role="link", name="History"))
    assert "This is an old version" in tab.do(Click(role="link", name="Version 1"))
    assert "No pages found" in tab.do(
        Fill(role="searchbox", name="Search policies", text="limits"), Press(key="Enter")
    )
