"""Reports, merges and imports in Chromium: by roles in one skin, and by coordinates in another."""

import pytest

from apps.crm.models import Account, Deal, Lead
from apps.workplace.models import Dashboard, Export, Report
from deskgym.spec.actions import Click
from seeds.factories.crm import AccountFactory, DealFactory
from seeds.factories.leads import LeadFactory
from seeds.moves import importing, merging, records, reports

pytestmark = pytest.mark.parametrize(("pointing", "skin"), [(False, "slate"), (True, "ember")])


def test_a_report_is_built_saved_exported_and_drilled_from_a_dashboard(browse, cast, skin, pointing):
    for name, stage, amount in (
        ("Big", "proposal", 9000),
        ("Mid", "discovery", 4000),
        ("Tiny", "proposal", 5),
    ):
        DealFactory(account__owner=cast.ravi, name=name, stage=stage, amount=amount, currency="USD")
    tab = browse(cast.ravi, skin=skin)
    tab.do(reports.build(Deal, groups=["stage", "owner"], totals=["sum:amount"], chart="column"))
    tree = tab.do(records.filter_list(Deal, ("amount", "gte", 100)))
    assert "Proposal: $9,000" in tree
    assert pointing or tab.serious_violations() == []
    tab.do(reports.save_report("Large"), reports.export(summary=False))
    assert (Report.objects.get().filters, len(Export.objects.get().record_ids)) == (["amount:gte:100"], 2)
    tab.do(reports.make_dashboard("Mine", ["Large"]), reports.open_saved(Dashboard(name="Mine")))
    assert pointing or tab.serious_violations() == []
    tab.do(reports.drill_chart("Proposal", "$9,000", Report.objects.get()))
    assert tab.texts("tbody td:first-child") == ["Big"]
    tab.do(Click(role="link", name="Summary"), reports.drill("Discovery"))
    assert tab.texts("tbody td:first-child") == ["Mid"]


def test_a_duplicate_is_saved_anyway_and_then_merged(browse, cast, skin, pointing):
    first = AccountFactory(owner=cast.ravi, name="Alderwick")
    tab = browse(cast.ravi, skin=skin)
    assert "may be a duplicate" in tab.do(records.create(Account, name="Alderwick Ltd", phone="555 0100"))
    assert pointing or tab.serious_violations() == []
    assert "Possible duplicates" in tab.do(merging.save_anyway())
    second = Account.objects.exclude(pk=first.pk).get()
    *choosing, commit = merging.merge(first, [second], phone=second)
    tab.do(records.follow(first), choosing)
    assert pointing or tab.serious_violations() == []
    tab.do(commit)
    assert Account.objects.values_list("name", "phone").get() == ("Alderwick", "555 0100")


def test_ticked_rows_are_merged_into_the_one_that_is_chosen(browse, cast, skin):
    accounts = [AccountFactory(owner=cast.ravi, name=name) for name in ("Alder", "Birch", "Cedar")]
    tab = browse(cast.ravi, "/accounts/", skin=skin)
    tab.do(records.tick_rows(accounts), Click(role="button", name="Merge"))
    tab.do(
        Click(role="radio", within={"role": "row", "containing": "Record to keep"}, nth=2),
        records.save("Merge"),
    )
    assert Account.objects.values_list("pk", "name").get() == (accounts[2].pk, "Cedar")


def test_a_file_is_mapped_previewed_and_imported(browse, cast, skin, pointing):
    LeadFactory(owner=cast.ravi, email="ann@a.example")
    text = b"Surname;Firm;Email\nLee;Alder;ann@a.example\nLi;Birch;bo@b.example\nNg;Cedar;nope\n"
    tab = browse(cast.ravi, "/leads/", skin=skin, files={"fair.csv": text})
    *preparing, commit = importing.import_file(
        Lead, "fair.csv", columns={"Firm": "company"}, mode="both", key="email"
    )
    assert "“nope” is not an email address" in tab.do(preparing)
    assert Lead.objects.count() == 1
    tab.do(records.save("Back"))
    assert pointing or tab.serious_violations() == []
    tab.do(records.save("Preview"), commit, importing.download_rejected())
    assert sorted(Lead.objects.values_list("company", flat=True)) == ["Alder", "Birch"]
