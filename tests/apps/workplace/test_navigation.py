from apps.workplace import extensions
from apps.workplace.extensions import Tab, registered
from apps.workplace.navigation import MAX_TABS, navigation


def test_the_app_follows_the_role_then_the_choice_then_the_page(cast):
    assert navigation(cast.sam, "/", "").app.key == "service"
    assert navigation(cast.ravi, "/accounts/", "service").app.key == "service"
    assert navigation(cast.ravi, "/deals/5/", "service").app.key == "sales"
    assert "Deals" not in [tab.label for tab in navigation(cast.sam, "/", "sales").every_tab]


def test_tabs_that_do_not_fit_go_under_more_but_never_the_current_one(cast, monkeypatch):
    extra = [Tab(f"Extra {number}", f"/extra-{number}/", "box", ("sales",)) for number in range(MAX_TABS)]
    monkeypatch.setitem(extensions._REGISTERED, Tab, [*registered(Tab), *extra])
    shown = navigation(cast.ravi, extra[-1].url, "")
    assert len(shown.tabs) == MAX_TABS - 1
    assert extra[-1] in dict(shown.tabs)
    assert extra[-2] in shown.more
