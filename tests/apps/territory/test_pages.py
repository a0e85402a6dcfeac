from deskgym.spec.actions import Click, Goto
from deskgym.territory import BASELINES


def test_the_pages_are_sound_in_chromium_at_their_fullest(territory, browse):
    seen = territory.seen
    while seen["week"] < seen["weeks"]:
        territory.call("manage_territory", **BASELINES["heuristic"](seen))
        seen = territory.next_week()
    tab = browse(territory.manager)
    closing = Click(role="button", name="Carry out and wait a week")
    for action in (Goto(url="/territory/books/"), Goto(url="/territory/"), closing):
        tree = tab.do(action)
        assert len(tree) < 24_000
        assert [*tab.serious_violations(), *tab.console_errors] == []
        assert not tab.evaluate("document.body.scrollWidth > innerWidth")
    assert "The books are closed" in tree
    assert "textbox" not in tree
