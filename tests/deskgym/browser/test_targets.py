import re

import pytest

from deskgym.spec.actions import Click, Drag
from deskgym.spec.control import Mark

PAGE = """<table><tr><td>Alderwick<td><button onclick="hit='first'">Edit</button>
<tr><td>Birchall<td><button onclick="hit='second'">Edit</button></table>
<button onclick="hit='page'">Save</button><button disabled>Send</button><input aria-label=Code readonly>
<p style="position:relative"><button>Under</button>
<span role=alert style="position:absolute;inset:0">Toast</span>
<p><button onclick="box.showModal()">Open</button><a href=/next>Next</a>
<dialog id=box aria-label=Note><button onclick="hit='dialog'">Save</button></dialog>"""
EDIT = {"type": "click", "role": "button", "name": "Edit"}


def test_each_action_that_cannot_be_done_says_why_and_does_nothing(show):
    window = show(PAGE)
    for action, reason in [
        (EDIT, '2 elements match button "Edit"'),
        ({**EDIT, "nth": 2}, "Only 2"),
        ({**EDIT, "name": "Sav"}, 'There is no button "Sav". Nearest: "Save"'),
        ({**EDIT, "within": {"role": "row", "containing": "Cedar"}}, 'no row containing "Cedar"'),
        ({**EDIT, "name": "Send"}, "is disabled"),
        ({**EDIT, "name": "Under"}, 'covered by alert "Toast"'),
        ({**EDIT, "name": '"] >> css=button \\'}, "There is no button"),
        ({**EDIT, "role": "buton"}, "Did you mean 'button'"),
        ({"type": "click", "ref": "e999"}, "latest tree"),
        ({"type": "click", "ref": "f7e1"}, "latest tree"),
        ({"type": "click", "ref": "e1 >> css=button"}, "ref"),
        ({"type": "click", "x": 5000, "y": 1}, "outside the screen"),
        ({"type": "fill", "role": "textbox", "text": "x"}, "read-only"),
        ({"type": "select", "role": "button", "name": "Save", "option": "x"}, "not a picklist"),
        ({"type": "clik"}, "Did you mean 'click'"),
        ("click", "An action is an object"),
    ]:
        assert reason in window.act(action).error
    assert window.evaluate("window.hit") is None


@pytest.mark.parametrize("narrowed", [{"nth": 1}, {"within": {"role": "row", "containing": "Birchall"}}])
def test_one_of_several_matches_can_be_named(show, narrowed):
    window = show(PAGE)
    window.play({**EDIT, **narrowed})
    assert window.evaluate("hit") == "second"


@pytest.mark.parametrize("within", [None, {"role": "dialog", "name": "Note"}])
def test_an_open_dialog_is_searched_in_place_of_the_page(show, within):
    window = show(PAGE)
    window.play(Click(role="button", name="Open"), Click(role="button", name="Save", within=within))
    assert window.evaluate("hit") == "dialog"
    assert "behind a dialog" in window.act(Click(role="link")).error


def test_the_tree_leaves_out_the_page_behind_a_dialog_but_not_its_messages(show):
    window = show(PAGE)
    tree = window.play(Click(role="button", name="Open")).tree
    assert ("Toast" in tree, "Alderwick" in tree) == (True, False)
    window.play(Click(ref=re.search(r'button "Save".*?ref=(\w+)', tree)[1]))
    assert window.evaluate("hit") == "dialog"
    assert "Alderwick" in window.play({"type": "press", "key": "esc"}).tree


def test_a_ref_outlives_a_miss_but_not_its_page(show, site):
    site.routes["/next"] = "<h1>Second</h1>"
    window = show(PAGE)
    ref = re.search(r'link "Next".*?ref=(\w+)', window.observe().tree)[1]
    assert window.act(Click(role="link", name="Nxt")).error
    assert "Second" in window.act(Click(ref=ref)).tree
    assert "latest tree" in window.act(Click(ref=ref)).error


def test_an_action_is_marked_where_its_target_was_before_any_scrolling(show):
    style = "position:absolute; left:40px; width:80px; height:30px"
    window = show(
        f'<button style="{style}; top:20px">Near</button><button style="{style}; top:2000px">Far</button>'
    )
    size = {"x": 40, "width": 80, "height": 30}
    for action, marks in [
        (Click(role="button", name="Near"), [Mark(y=20, **size)]),
        (Drag(x=5, y=6, to={"role": "button", "name": "Near"}), [Mark(x=5, y=6), Mark(y=20, **size)]),
        (Click(role="button", name="Far"), [Mark(y=2000, scrolled=True, **size)]),
        (Click(role="button", name="Missing"), []),
    ]:
        window.act(action)
        assert window.marks == marks
