from datetime import date, time

import pytest
from django.http import HttpResponse
from django.template import RequestContext, Template
from django.urls import path
from django_cotton.compiler_regex import CottonCompiler

from apps.crm.models import Account, Call, Contact, Deal, Note
from apps.server.urls import world
from apps.workplace import fields
from apps.workplace.models import Notification, PinnedView, Staff
from apps.workplace.objects.services import update_record
from apps.workplace.responses import sent
from deskgym.spec.actions import Back, Click, Drag, Fill, Press, Select, Type
from seeds.factories.crm import AccountFactory, ContactFactory, DealFactory
from seeds.moves import records as moves
from tests.pages import both_ways


def button(name, **aim):
    return Click(role="button", name=name, **aim)


@pytest.fixture
def deal(cast):
    account = AccountFactory(name="Alder Freight", owner=cast.ravi)
    return DealFactory(
        account=account, name="Pilot", stage="proposal", amount=9000, close_date=date(2026, 5, 8)
    )


class PickersForm(fields.Form):
    starts = fields.TimeField()
    to = fields.AddressesField(domain="halcyonfleet.example")


@pytest.fixture
def pickers(cast):
    """A page with the widgets that no declared object has. It gives what the form last read."""
    read = {}
    page = """{% extends "base.html" %}{% block content %}<c-form :form="form" class="stack pad">
        {% for field in form %}<c-field :field="field" />{% endfor %}
        <c-button type="submit">Save</c-button></c-form>{% endblock %}"""

    def view(request):
        form = PickersForm(sent(request))
        form.fields["guests"] = fields.ChipsField(Staff.objects.all(), "/people/lookup/")
        read.update(form.cleaned_data if form.is_valid() else {})
        return HttpResponse(
            Template(CottonCompiler().process(page)).render(RequestContext(request, {"form": form}))
        )

    world.urlpatterns.append(path("pickers/", view))
    yield read
    world.urlpatterns.pop()


@both_ways
def test_a_time_is_picked_and_chips_are_pasted_suggested_and_removed(browse, cast, pickers):
    tab = browse(cast.ravi, "/pickers/")
    tree = tab.do(
        Click(role="combobox", name="Starts"),
        Click(role="option", name="10:30 AM"),
        Fill(role="combobox", name="To", text='"Lee, Ann" <Ann@alder.example>; nonsense'),
        Fill(role="combobox", name="Guests", text="pet"),
        Click(role="option", containing="Petra Novak"),
        button("Save"),
    )
    assert not pickers
    assert "“nonsense” is not an email address." in tree
    assert "(external)" in tree
    tab.do(button("Remove nonsense"), button("Save"))
    assert pickers == {"starts": time(10, 30), "to": ["ann@alder.example"], "guests": [cast.petra]}


@both_ways
def test_a_field_is_edited_in_place_with_the_date_picker(browse, cast, deal):
    tab = browse(cast.ravi, deal.get_absolute_url())
    tree = tab.do(
        button("Edit Close date"),
        button("Open calendar"),
        button("Next month"),
        button("Wednesday, June 17, 2026"),
        button("Save"),
    )
    assert Deal.objects.get().close_date == date(2026, 6, 17)
    assert "Deal “Pilot” was saved." in tree
    tab.do(moves.open_tab("History"))
    assert tab.texts("tbody tr:first-child td")[1:] == [
        "Close date",
        "Ravi Shah",
        "May 8, 2026",
        "Jun 17, 2026",
    ]


def test_a_failed_save_keeps_the_input_and_typed_text_is_no_selection(browse, cast, deal):
    tab = browse(cast.ravi, deal.get_absolute_url())
    tree = tab.do(
        button("Edit"),
        Fill(role="combobox", name="Account", text="Alder"),
        Fill(role="textbox", name="Amount", text="lots"),
        Fill(role="textbox", name="Next step", text="<b>Call</b>"),
        moves.save(),
    )
    for text in (
        "Pick “Alder” from the suggestions",
        "Enter a number such as",
        "<b>Call</b>",
        "Check Account, Amount.",
    ):
        assert text in tree
    assert tab.evaluate("document.querySelectorAll('[aria-invalid=true]').length") == 2
    assert Deal.objects.get().next_step == deal.next_step


def test_a_double_click_saves_once(browse, cast):
    tab = browse(cast.ravi, "/accounts/")
    tab.do(button("New", count=2), moves.fill_in(Account, name="Birch"), button("Save", count=2))
    assert Account.objects.count() == 1


@both_ways
def test_picking_a_stage_only_previews_it(browse, cast, deal):
    tab = browse(cast.ravi, deal.get_absolute_url())
    assert "Probability 80%" in tab.do(Click(role="radio", name="Negotiation"))
    assert Deal.objects.get().stage == "proposal"
    tab.do(button("Set stage"))
    assert Deal.objects.values_list("stage", "forecast").get() == ("negotiation", "commit")


@both_ways
def test_a_card_moves_by_drag_and_by_menu_and_the_sums_follow(browse, cast, deal):
    Deal.objects.update(currency="USD")
    tab = browse(cast.ravi, "/deals/?as=kanban")
    tab.do(Drag(role="link", name="Pilot", to={"role": "region", "name": "Discovery"}))
    assert tab.texts("[data-to=discovery] .board-head") == ["Discovery (1)\n$9,000"]
    tab.do(button("Move Pilot"), Click(role="menuitem", name="Closed Lost"))
    assert "This is required when stage is Closed Lost." in tab.do(moves.save())
    tab.do(moves.fill_in(Deal, loss_reason="competitor"), moves.save())
    assert Deal.objects.values_list("stage", "loss_reason").get() == ("closed_lost", "competitor")


@both_ways
def test_rows_are_edited_with_one_save_and_an_error_stops_them_all(browse, cast, deal):
    DealFactory(account=deal.account, name="Rollout", stage="discovery", amount=5)
    tab = browse(cast.ravi, "/deals/")
    tree = tab.do(
        button("Edit row", nth=0),
        button("Edit row"),
        Fill(role="textbox", name="Amount", nth=0, text="$1.5k"),
        Fill(role="textbox", name="Amount", nth=1, text="-3"),
        button("Save"),
    )
    assert "This can't be negative." in tree
    assert list(Deal.objects.values_list("amount", flat=True)) == [9000, 5]
    tab.do(Fill(role="textbox", name="Amount", nth=1, text="3"), button("Save"))
    assert list(Deal.objects.values_list("amount", flat=True)) == [1500, 3]


@both_ways
def test_columns_are_chosen_and_the_list_survives_back(browse, cast, deal):
    tab = browse(cast.ravi, "/deals/?view=open&q=pil")
    tab.do(
        moves.menu_item("Choose columns", "List options"),
        button("Remove Account"),
        button("Add Currency"),
        button("Move Currency up"),
        moves.save("Apply"),
        button("Pin this view"),
        moves.follow(deal),
        Back(),
    )
    assert [head.split("\n")[0].strip() for head in tab.texts(".sort")] == [
        "Name",
        "Stage",
        "Amount",
        "Close date",
        "Currency",
        "Owner",
    ]
    assert "Search: pil" in tab.texts(".chip")
    assert PinnedView.objects.get().view == "open"
    tab.do(Click(role="link", name="Remove Search: pil"))
    assert "q=" not in tab.url


@pytest.mark.parametrize(
    ("pointing", "choice", "amount"), [(False, "Save mine", 100), (True, "Keep theirs", 777)]
)
def test_saving_over_a_colleague_asks_whose_value_stays(browse, cast, deal, choice, amount):
    tab = browse(cast.ravi, deal.get_absolute_url())
    tab.do(button("Edit"), moves.fill_in(Deal, amount=100, next_step="Mine"))
    update_record(cast.mona, deal, amount=777, description="Hers")
    assert "Mona Reyes" in tab.do(moves.save())
    assert Deal.objects.get().next_step == deal.next_step
    tab.do(button(choice))
    assert Deal.objects.values_list("amount", "next_step", "description").get() == (amount, "Mine", "Hers")


@both_ways
def test_a_picklist_follows_another_and_a_mention_notifies(browse, cast, deal):
    tab = browse(cast.ravi, deal.get_absolute_url())
    tab.do(button("Log a call"), Select(role="combobox", name="Direction", option="Inbound"))
    assert tab.texts("[name=outcome] option") == ["Connected", "Missed"]
    tab.do(
        moves.fill_in(Call, subject="Rang", outcome="missed"),
        moves.save(),
        button("New note"),
        moves.fill_in(Note, title="Help", body="Over to @mon"),
        Click(role="option", containing="Mona Reyes"),
        Type(text="today"),
        moves.save(),
    )
    assert (Call.objects.get().outcome, Note.objects.get().body) == ("missed", "Over to @Mona Reyes today")
    tab = browse(cast.mona)
    tab.do(button("Notifications, 1 unread"), Click(role="button", containing="Ravi Shah mentioned you"))
    assert tab.url == Note.objects.get().get_absolute_url()
    assert Notification.objects.get().read


@both_ways
def test_the_hierarchy_folds_and_the_switcher_changes_app(browse, cast, deal):
    child = AccountFactory(name="Alder West", parent=deal.account)
    AccountFactory(name="Alder Depot", parent=child)
    tab = browse(cast.ravi, child.get_absolute_url())
    tab.do(Click(role="link", name="View hierarchy"))
    assert tab.texts(".tree a") == ["Alder Freight", "Alder West", "Alder Depot"]
    assert "Alder Depot" not in tab.do(button("Accounts under Alder West"))
    tab.do(button("App switcher"), Click(role="link", containing="Service"))
    assert tab.texts(".nav strong") == ["Service"]
    assert "Deals" not in tab.texts(".nav a")


def test_a_lookup_works_by_keyboard_and_escape_closes_it_before_the_dialog(browse, cast, deal):
    contact = ContactFactory(owner=cast.ravi)
    tab = browse(cast.ravi, contact.get_absolute_url())
    search = Fill(role="combobox", name="Account", text="alder fr")
    tab.do(
        button("Edit"),
        search,
        Press(key="Escape"),
        *(Press(key=key) for key in ("ArrowDown", "ArrowDown", "Enter", "Enter")),
    )
    assert Contact.objects.get().account == deal.account


def test_a_refusal_shows_as_a_toast(browse, cast, deal):
    tab = browse(cast.ravi, deal.account.get_absolute_url())
    assert "Alder Freight can't be deleted while it has deals." in tab.do(moves.delete())
