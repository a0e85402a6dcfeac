import re
from html import unescape

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from apps.crm.models import Account, ContactRole, Deal, Quota
from apps.workplace import clock
from apps.workplace import urls as workplace_urls
from apps.workplace.models import Attempt, SavedView
from apps.workplace.objects.declaration import OBJECTS
from apps.workplace.objects.services import delete_record, update_record
from seeds.factories.activities import CallFactory, FileFactory, NoteFactory, TodoFactory
from seeds.factories.billing import ContractFactory
from seeds.factories.crm import AccountFactory, ContactFactory, DealFactory
from seeds.moves import records as moves

MARKUP = "<img src=x>"


def busy_deal(cast, account=None):
    """A deal with one of everything that pages can show about it."""
    account = account or AccountFactory(owner=cast.ravi, name=f"Alder {MARKUP}")
    deal = DealFactory(account=account, name=f"Secret {MARKUP}", stage="proposal", close_date=clock.today())
    contact = ContactFactory(account=account, last_name=MARKUP)
    ContactRole.objects.create(deal=deal, contact=contact, role="champion")
    AccountFactory(parent=account)
    TodoFactory(deal=deal, contact=contact, status="open", due_date=clock.today(), subject=f"Secret {MARKUP}")
    CallFactory(deal=deal, contact=contact, subject="Secret")
    NoteFactory(deal=deal, title="Secret", body=MARKUP)
    FileFactory(deal=deal, name="Secret", content=MARKUP.encode())
    return deal


def shape(url):
    return re.sub(r"\d{16}|(?<=sort=)[^&]*|(?<=in_place=).*", "", url)


@pytest.mark.parametrize("who", ["ravi", "petra", "sam", "fiona", "ada"])
def test_a_crawl_finds_no_dead_link_changes_nothing_and_shows_only_what_is_allowed(desk, cast, who):
    deal = busy_deal(cast)
    client, before = desk.client(getattr(cast, who)), len(desk.journal())
    ours = ("/search/", "/bin/", "/notifications/", *(kind.url for kind in OBJECTS.values()))
    waiting, shapes = (
        ["/", "/search/?q=secret", "/search/suggest/?q=alder", f"/accounts/{deal.account_id}/"],
        set(),
    )
    pages = ""
    while waiting:
        url = waiting.pop()
        response = client.get(url)
        assert response.status_code == 200, url
        if not response["Content-Type"].startswith("text/html"):
            continue
        pages += response.text
        for link in map(unescape, re.findall(r'(?:href|hx-get)="([/?][^"]*)"', response.text)):
            link = url.partition("?")[0] + link if link.startswith("?") else link
            key = shape(link if "tab=" in link else link.partition("?")[0])
            if link.startswith(ours) and key not in shapes:
                shapes.add(key)
                waiting.append(link)
    assert len(shapes) > 20
    assert [entry for entry in desk.journal()[before:] if not entry.derived] == []
    assert MARKUP not in pages
    assert ("Secret" in pages) == (who in ("ravi", "fiona", "ada"))
    assert ("Credit limit" in pages) == (who in ("fiona", "ada"))


def test_junk_sent_to_any_route_is_no_server_error(desk, cast):
    deal = busy_deal(cast)
    client, junk = desk.client(cast.ravi), "\0'\"{[%9" + "9" * 30
    names = (
        "q f view sort columns page ids only clone step field drawn_as field1 operator1 seen theirs to every"
    )
    values = dict.fromkeys(
        [*names.split(), "editing", "account", "amount", "close_date", "in_place", "tab"], junk
    )
    for pattern in workplace_urls.urlpatterns:
        if str(pattern.pattern).startswith(("deals/", "search/", "bin/", "notifications/")):
            url = "/" + str(pattern.pattern).replace("<int:pk>", str(deal.pk))
            assert client.get(url, values).status_code < 500, url
            assert client.post(url, values, query_params=values).status_code < 500, url
    assert client.get(f"/deals/{'9' * 30}/").status_code == 404


def test_no_page_makes_more_queries_as_its_rows_grow(desk, cast, queries):
    deal = busy_deal(cast)
    account, client = deal.account.get_absolute_url(), desk.client(cast.ravi)
    paths = ["/", "/bin/", "/deals/?as=kanban", "/search/?q=secret", "/deals/lookup/", f"{account}hierarchy/"]
    paths += [f"/{slug}/" for slug in ("accounts", "contacts", "deals", "todos", "calls", "files")]
    paths += [
        f"{url}?tab={tab}" for url in (account, deal.get_absolute_url()) for tab in ("related", "history")
    ]
    delete_record(cast.ravi, ContactFactory(account=deal.account))
    client.get("/search/?q=secret")  # The first search makes the mailbox that the cast lacks.
    few = {path: queries(client, path) for path in paths}
    for number in range(4):
        other = busy_deal(cast, deal.account)
        ContactRole.objects.create(deal=deal, contact=other.contact_roles.get().contact, role="evaluator")
        update_record(cast.mona, deal, amount=number)
        delete_record(cast.ravi, ContactFactory(account=deal.account))
    assert {path: queries(client, path) for path in paths} == few


def test_missing_and_denied_records_get_real_pages(desk, cast):
    deal = busy_deal(cast)
    denied = desk.client(cast.petra).get(deal.get_absolute_url())
    delete_record(cast.ravi, deal)
    missing = desk.client(cast.ravi).get(deal.get_absolute_url())
    assert (denied.status_code, missing.status_code) == (403, 404)
    assert "permission to see this deal" in denied.text
    assert "has been deleted" in missing.text


def test_history_hides_a_field_that_the_reader_may_not_see(desk, cast):
    account = update_record(cast.fiona, AccountFactory(owner=cast.ravi), credit_limit=4242)
    url = f"{account.get_absolute_url()}?tab=history"
    assert ["4,242" in desk.client(who).get(url).text for who in (cast.mona, cast.ravi)] == [True, False]


def test_history_names_a_linked_record_only_to_those_who_may_open_it(desk, cast, api):
    account = AccountFactory(owner=cast.ravi)
    own, other = (
        DealFactory(account=account, name=f"Sold by {who}", owner=who) for who in (cast.ravi, cast.petra)
    )
    contract = update_record(
        cast.fiona, ContractFactory(account=account, deal=own, status="draft"), deal=other
    )
    for who, shown in ((cast.fiona, [True, True]), (cast.ravi, [True, False]), (cast.sam, [False, False])):
        page = desk.client(who).get(f"{contract.get_absolute_url()}?tab=history").text
        answer = api(who)("get_record", object="contracts", id=contract.pk, include=["history"])
        for text in (page, str(answer["history"])):
            assert [deal.name in text for deal in (own, other)] == shown


def test_a_bulk_change_names_what_is_not_the_users_and_is_no_denied_attempt(desk, cast):
    keys = [AccountFactory(owner=owner, name=owner.name).pk for owner in (cast.ravi, cast.petra)]
    response = desk.client(cast.ravi).post(
        "/accounts/delete/", {"ids": keys, "drawn": 1}, headers={"HX-Request": "1"}
    )
    assert response.text == "You can't delete 1 of the selected records, such as Petra Novak."
    assert (Account.objects.count(), Attempt.objects.count()) == (2, 0)


def test_home_sets_the_quarter_against_quota_and_shows_what_is_overdue(desk, cast):
    account = AccountFactory(owner=cast.ravi)
    DealFactory(account=account, stage="closed_won", amount=1000, currency="GBP", close_date=clock.today())
    Quota.objects.create(owner=cast.ravi, starts="2026-04-01", amount=5000)
    TodoFactory(account=account, status="open", due_date=clock.today().replace(day=2))
    page = desk.client(cast.ravi).get("/").text
    assert all(text in page for text in ("Q2 2026", "$1,250", "25%", "Overdue: Apr 2"))


def test_a_file_over_the_limit_is_refused(desk, cast):
    upload = SimpleUploadedFile("big.txt", b"x" * (5 * 2**20 + 1))
    assert "larger than 5 MB" in desk.client(cast.ravi).post("/files/new/", {"file": upload}).text


def test_axe_finds_nothing_serious_in_ticked_rows_or_a_refused_form(browse, cast):
    deal, tab = busy_deal(cast), browse(cast.ravi)
    tab.do(moves.open_list(Deal), moves.tick_page())
    assert tab.serious_violations() == []
    edit = {"type": "click", "role": "button", "name": "Edit"}
    tab.do(moves.open_record(deal), edit, moves.fill_in(Deal, amount="x"), moves.save())
    assert tab.serious_violations() == []


def test_a_saved_view_is_updated_from_the_list_and_deleted(desk, cast):
    client = desk.client(cast.ravi)
    client.post("/deals/views/new/?f=amount:gt:5", {"name": "Large", "audience": "me"})
    view = SavedView.objects.get()
    client.post(f"/deals/views/{view.pk}/?view={view.pk}&scope=mine", {"name": "Big", "audience": "everyone"})
    assert SavedView.objects.values_list("name", "filters", "scope").get() == ("Big", ["amount:gt:5"], "mine")
    assert desk.client(cast.petra).post(f"/deals/views/{view.pk}/delete/").status_code == 403
    desk.client(cast.ravi).post(f"/deals/views/{view.pk}/delete/")
    assert not SavedView.objects.exists()
