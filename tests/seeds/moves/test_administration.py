from datetime import date

from apps.administration.pages import PAGES
from apps.calendar.models import Holiday
from apps.crm.models import Account, LeadRule
from apps.workplace import clock
from apps.workplace.models import Attempt, Export, PicklistValue, Staff
from seeds.factories.crm import AccountFactory
from seeds.moves import administration as moves


def test_users_and_queues_are_managed(browse, cast, service_desk):
    account, tab = AccountFactory(owner=cast.ravi), browse(cast.ada, skin="slate")
    tab.do(
        moves.add_user(
            name="Nia Cole", email="nia@halcyonfleet.example", role="sales_rep", zone="Europe/Paris"
        )
    )
    nia = Staff.objects.get(name="Nia Cole", zone="Europe/Paris")
    tab.do(
        moves.edit_user(nia, manager=cast.mona),
        moves.change_members(service_desk.large, add=[nia], remove=[cast.ravi]),
    )
    assert (service_desk.large.members.get().staff, Staff.objects.get(pk=nia.pk).manager) == (nia, cast.mona)
    tab.do(moves.deactivate(cast.ravi, nia))
    assert (Account.objects.get().owner, Staff.objects.filter(active=False).get()) == (nia, cast.ravi)
    tab.do(moves.reactivate(cast.ravi))
    assert not Staff.objects.filter(active=False)
    tab.do(moves.read_audit_log(user=cast.ada, record=account, day=clock.today()))
    assert tab.texts("tbody td")[3:] == [account.name, "Owner", "Ravi Shah", "Nia Cole"]


def test_rules_picklists_and_exports_are_managed(browse, cast, service_desk):
    AccountFactory(owner=cast.ravi)
    tab = browse(cast.ada, skin="ember")
    tab.do(moves.add_setting(LeadRule, name="Media", position=3, industry="Media", queue=service_desk.large))
    tab.do(
        moves.edit_setting(LeadRule.objects.get(name="Media"), position=0),
        moves.delete_setting(LeadRule.objects.get(name="Big")),
    )
    assert [each.name for each in LeadRule.objects.all()] == ["Media", "Known"]
    tab.do(
        moves.add_value("case_type", "Legal"),
        moves.rename_value("case_type", "Legal", "Law"),
        moves.retire_value("case_type", "Law"),
    )
    assert PicklistValue.objects.values_list("label", "retired").get() == ("Law", True)
    kept, dropped = (Holiday.objects.create(name="May Day", day=date(year, 5, 1)) for year in (2026, 2027))
    tab.do(moves.delete_setting(dropped))
    assert Holiday.objects.get() == kept
    tab.do(moves.export_all(Account))
    assert Export.objects.get().model == "crm.Account"
    for url in (
        "/admin/",
        *(
            page.url
            for page in PAGES
            if page.slug in ("users", "roles", "queues", "picklists", "audit", "export")
        ),
    ):
        tab.do({"type": "goto", "url": url})
        assert tab.serious_violations() == [], url


def test_the_link_in_everyones_menu_is_locked(browse, cast):
    assert "Operations admins only" in browse(cast.ravi).do(moves.open_admin())
    assert Attempt.objects.get().path == "/admin/"
