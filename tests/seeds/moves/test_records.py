from datetime import date
from decimal import Decimal

import pytest

from apps.crm.models import Account, Call, Contact, ContactRole, Deal, File, Note, Stage, Todo
from apps.workplace.models import Export, SavedView
from apps.workplace.skins import SKINS
from seeds.factories.activities import TodoFactory
from seeds.factories.crm import AccountFactory, ContactFactory, DealFactory
from seeds.moves import records as moves
from tests.pages import both_ways

# Each skin is played once, and the two ways to aim share them.
every_skin = pytest.mark.parametrize(("skin", "pointing"), list(zip(SKINS, [False, True] * 2, strict=True)))


@pytest.fixture
def deal(cast):
    account = AccountFactory(name="Alder Freight", owner=cast.ravi)
    return DealFactory(account=account, name="Alder pilot", stage=Stage.PROPOSAL, amount=9000)


@every_skin
def test_a_deal_is_found_among_namesakes_edited_lost_and_given_activity(browse, cast, deal, skin):
    twin = DealFactory(account=deal.account, name=deal.name, stage=Stage.DISCOVERY)
    ann, _ = (
        ContactFactory(first_name="Ann", last_name="Lee", account=a) for a in (deal.account, AccountFactory())
    )
    browse(cast.ravi, skin=skin).do(
        moves.open_record(deal),
        moves.edit(
            deal, name="Alder trial", amount=Decimal("12500.50"), close_date=date(2026, 6, 3), type="renewal"
        ),
        moves.move_stage(deal, Stage.CLOSED_LOST, loss_reason="price"),
        moves.log_call("Debrief", contact=ann, outcome="voicemail"),
        moves.create_related("Contact roles", ContactRole, contact=ann, role="champion", primary=True),
    )
    deal.refresh_from_db()
    assert (deal.name, deal.amount, deal.close_date, deal.type) == (
        "Alder trial",
        12500.5,
        date(2026, 6, 3),
        "renewal",
    )
    assert (deal.stage, deal.loss_reason, deal.probability) == ("closed_lost", "price", 0)
    assert list(Call.objects.values_list("deal", "contact", "outcome")) == [(deal.pk, ann.pk, "voicemail")]
    assert list(deal.contact_roles.values_list("contact", "role", "primary")) == [(ann.pk, "champion", True)]
    assert Deal.objects.get(pk=twin.pk).stage == "discovery"


@every_skin
def test_a_list_is_filtered_saved_changed_in_bulk_and_exported(browse, cast, deal, skin):
    others = [
        DealFactory(account=deal.account, name=name, stage=stage, amount=amount)
        for name, stage, amount in [
            ("Birch", "discovery", 7000),
            ("Cedar", "discovery", 10),
            ("Dale", "closed_won", 8000),
        ]
    ]
    tab = browse(cast.mona, skin=skin)
    tab.do(
        moves.open_list(Deal),
        moves.filter_list(
            Deal,
            ("amount", "gte", 5000),
            ("stage", "in", ["discovery", "proposal"]),
            ("owner", "is", cast.ravi),
        ),
        moves.sort_list(Deal, "amount"),
    )
    assert tab.texts("tbody td:nth-child(2)") == ["Birch", "Alder pilot"]
    tab.do(
        moves.save_view("Large"),
        moves.export_matches(),
        moves.tick_rows(others[:1]),
        moves.change_ticked(Deal, "next_step", "Call"),
        moves.tick_page(),
        moves.change_ticked(Deal, "owner", cast.petra),
    )
    assert SavedView.objects.get().filters == [
        "amount:gte:5000",
        f"owner:is:{cast.ravi.pk}",
        "stage:in:discovery|proposal",
    ]
    assert Export.objects.get().record_ids == sorted([deal.pk, others[0].pk])
    assert set(Deal.objects.filter(owner=cast.petra)) == {deal, others[0]}
    assert Deal.objects.get(next_step="Call") == others[0]


@both_ways
def test_records_are_created_cloned_handed_over_deleted_and_restored(browse, cast, deal):
    tab = browse(cast.ravi)
    tab.do(moves.create(Account, name="Birch Labs", parent=deal.account, headcount=40))
    birch = Account.objects.get(name="Birch Labs", parent=deal.account, headcount=40, owner=cast.ravi)
    tab.do(
        moves.create_related("Contacts", Contact, last_name="Okoro", email="o@birch.example"),
        moves.clone(birch, name="Birch West", parent=None),
        moves.delete(),
    )
    west = Account.with_binned.get(name="Birch West", parent=None, headcount=40)
    assert birch.contacts.get().email == "o@birch.example"
    assert west.deleted_at
    tab.do(moves.restore(west), moves.open_list(Account), moves.search_list("west"), moves.follow(west))
    tab.do(moves.change_owner(west, cast.petra))
    assert Account.objects.get(pk=west.pk).owner == cast.petra


@both_ways
def test_to_dos_notes_and_files_land_on_the_open_record(browse, cast, deal):
    old = TodoFactory(deal=deal, subject="Send terms", status="open")
    tab = browse(cast.ravi, deal.get_absolute_url(), files={"terms.txt": b"Net 30"})
    tree = tab.do(
        moves.add_todo("Chase", due_date=date(2026, 4, 20), priority="high"),
        moves.add_note("Plan", "Go slowly"),
        moves.add_file("terms.txt"),
        moves.finish_todo(old),
    )
    assert all(name in tree for name in ("Chase", "Go slowly", "terms.txt"))
    assert dict(deal.todos.values_list("subject", "status")) == {"Send terms": "done", "Chase": "open"}
    assert Todo.objects.get(subject="Chase").due_date == date(2026, 4, 20)
    assert Note.objects.get().deal == deal
    assert "Net 30" in tab.do(moves.follow(File.objects.get(deal=deal)))


def test_every_match_is_ticked_and_deleted_across_pages(browse, cast):
    AccountFactory.create_batch(17, owner=cast.ravi, tier="gold")
    kept = AccountFactory(owner=cast.ravi, tier="silver")
    tab = browse(cast.ravi, "/accounts/?f=tier:is:gold")
    tab.do(
        moves.sort_list(Account, "phone", descending=True),
        moves.tick_page(every_match=17),
        moves.delete_ticked(),
    )
    assert list(Account.objects.all()) == [kept]
    tab.do({"type": "click", "role": "button", "name": "Undo"})
    assert Account.objects.count() == 18


def test_a_move_refuses_a_label_that_skins_rename(deal):
    with pytest.raises(ValueError, match="another name"):
        moves.log_call("Hello", deal=deal)
