"""Each kind of page and dialog, once, as an agent gets it."""

import re
from itertools import groupby
from statistics import median

import pytest

from apps.workplace.skins import SKINS
from deskgym.spec.actions import Goto, Press
from e2e.workplace.crawling import first_of_each_kind, someone

# In characters, of which a token of GPT-2 takes about 2. The median page stays well under 6,000 tokens.
TYPICAL_TREE, LARGEST_TREE = 10_800, 24_000
OPEN_DIALOG = "async url => (await import('/static/js/dialogs.js')).openDialog(url)"
# One template draws these for every object, so a deal's stands for the rest.
REPEATED = re.compile(
    r"^(?!deals/|policies/|calendar/).*(/filters/|/columns/|/views/|/edit/|/import/|tab=history)"
    r"|^reports/build/(?!deals/).*(/export/|/save/)"
)


def tour(crawled):
    """Role, kind and visit, for each kind of page and dialog."""
    kinds = first_of_each_kind(crawled).items()
    shown = [(role, kind, visit) for kind, (role, visit) in kinds if visit.whole_page or visit.dialog]
    return [each for each in shown if not REPEATED.match(each[1])]


def show(tab, visit):
    if visit.dialog:
        tab.window.play(Goto(url=visit.source if "/calendar/" in visit.url else "/bin/"))
        tab.evaluate(OPEN_DIALOG, visit.url)
        return tab.do(Press(key="Shift"))  # Any action waits for the page to settle.
    return tab.do(Goto(url=visit.url))


@pytest.mark.parametrize("skin", SKINS)
def test_nothing_has_a_console_error_a_serious_violation_or_a_large_tree(crawled, browse, skin):
    """Skins share their markup, so each takes a quarter of the kinds."""
    share, faults = tour(crawled)[list(SKINS).index(skin) :: len(SKINS)], []
    assert len(share) > 25
    sizes = []
    for role, stops in groupby(share, key=lambda stop: stop[0]):
        tab = browse(someone(role), skin=skin)
        for _, kind, visit in stops:
            tree = show(tab, visit)
            assert ("A dialog is open" in tree) == visit.dialog, kind
            sizes += [len(tree)] * visit.whole_page
            found = [*tab.serious_violations(), *tab.console_errors]
            found += [f"the tree has {len(tree)} characters"] * (len(tree) > LARGEST_TREE)
            found += ["it is wider than the screen"] * tab.evaluate("document.body.scrollWidth > innerWidth")
            faults += [f"{kind}: {each}" for each in found]
            tab.console_errors.clear()
    assert not faults, "\n".join(faults)
    assert median(sizes) < TYPICAL_TREE
