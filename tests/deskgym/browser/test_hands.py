import re

import pytest

from deskgym.spec.actions import Click, Drag, Fill, Hover, Press, Scroll, Select, Type, Upload

STAGES = """<style>select, ::picker(select) { appearance: base-select }</style>
<select aria-label="Stage"><option>Lead<option>Proposal<option disabled>Lost</select>"""
NAME = {"role": "textbox", "name": "Name"}
VALUE = "document.querySelector('input, select').value"


def centre(window, selector):
    box = window.evaluate("s => document.querySelector(s).getBoundingClientRect().toJSON()", selector)
    return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}


@pytest.mark.parametrize("way", ["ref", "role", "point"])
def test_a_button_is_clicked_and_a_field_filled_by_any_way_of_aiming(show, way):
    window = show('<input aria-label=Name value=old><button onclick="this.innerText=`Saved`">Save</button>')
    tree = window.observe().tree

    def aim(role, name, selector):
        ref = re.search(rf'{role} "{name}".*?ref=(\w+)', tree)[1]
        return {"ref": {"ref": ref}, "role": {"role": role, "name": name}, "point": centre(window, selector)}[
            way
        ]

    fill, click = (
        Fill(**aim("textbox", "Name", "input"), text="Zoë"),
        Click(**aim("button", "Save", "button")),
    )
    assert 'button "Saved"' in window.play(fill, click).tree
    assert window.evaluate(VALUE) == "Zoë"


def test_a_button_far_down_a_pane_is_scrolled_to(show):
    window = show("""<div style="height:200px;overflow:auto"><p style="height:400px"></p>
        <button onclick="this.innerText='Done'">Go</button></div>""")
    assert '"Done"' in window.play(Click(role="button", name="Go")).tree


def test_a_hidden_checkbox_is_ticked_through_its_label(show):
    window = show('<label><input type=checkbox style="position:absolute;width:1px;height:1px">Urgent</label>')
    assert "[checked]" in window.play(Click(role="checkbox", name="Urgent")).tree


def test_double_clicks_right_clicks_and_hovers_reach_the_page(show):
    window = show("""<script>seen = []</script><button onmouseenter="seen.push('over')"
        ondblclick="seen.push('twice')" oncontextmenu="seen.push('right')" style="margin:50px">Go</button>""")
    window.play(Hover(role="button"), Click(role="button", count=2), Click(role="button", button="right"))
    assert window.evaluate("seen") == ["over", "twice", "right"]


def test_a_picker_opened_by_coordinates_survives_two_observations(show):
    window = show(STAGES, observe="both")
    window.play(Click(**centre(window, "select")))
    window.observe()
    window.play(Click(**centre(window, "option:nth-child(2)")))
    assert window.evaluate(VALUE) == "Proposal"


@pytest.mark.parametrize(
    "actions",
    [
        [Select(role="combobox", option="Proposal")],
        [Click(role="combobox"), Select(role="combobox", option="Proposal")],
        [Click(role="combobox"), Click(role="option", name="Proposal")],
    ],
)
def test_an_option_is_chosen_and_the_picker_ends_closed(show, actions):
    window = show(STAGES)
    window.play(*actions)
    assert window.evaluate(VALUE) == "Proposal"
    assert not window.evaluate("document.querySelector('select').matches(':open')")


def test_a_wrong_option_names_the_nearest_and_a_disabled_one_is_refused(show):
    window = show(STAGES)
    assert "Did you mean 'Proposal'" in window.act(Select(role="combobox", option="Proposl")).error
    assert "disabled" in window.act(Select(role="combobox", option="Lost")).error
    assert "Try `select`" in window.act(Fill(role="combobox", text="Lead")).error
    assert window.evaluate(VALUE) == "Lead"


def test_select_searches_a_lookup_and_picks_what_it_offers(show, site):
    site.routes["/find"] = lambda _: (
        200,
        {},
        "<li role=option onclick='picked=1'>Alderwick <i>Oslo</i></li>",
    )
    window = show("""<input role=combobox aria-label=Account hx-get=/find hx-target=ul
        hx-trigger="input delay:100ms"><ul role=listbox></ul><select><option>Alderwick</select>""")
    window.play(Select(role="combobox", name="Account", option="Alderwick"))
    assert window.evaluate("picked") == 1


def test_fill_replaces_an_editors_text_line_by_line(show):
    window = show("<div contenteditable role=textbox aria-label=Name><p>Old</p><p>words</p></div>")
    window.play(Fill(**NAME, text="Dear <b>Ann</b>,\nThanks"))
    assert window.evaluate("document.querySelector('div').innerText").split("\n\n") == [
        "Dear <b>Ann</b>,",
        "Thanks",
    ]


def test_typing_continues_after_the_text_however_long_it_is(show):
    window = show("<input aria-label=Name value=Ann>")
    window.play(Type(**NAME, text=" Lee"), Type(text="é" * 5000))
    assert window.evaluate(VALUE) == "Ann Lee" + "é" * 5000


def test_a_wrong_key_leaves_no_modifier_held(show):
    window = show("<input aria-label=Name value=Ann>")
    assert "Did you mean 'Enter'" in window.act(Press(**NAME, key="ctrl+Entr")).error
    window.play(Type(**NAME, text="a"), Press(key="BackSpace"), Type(text="e"))
    assert window.evaluate(VALUE) == "Anne"


def test_each_window_has_a_clipboard_of_its_own(show):
    one, other = show("<input aria-label=Name value=secret>"), show("<input aria-label=Name>")
    one.play(Press(**NAME, key="ctrl+a"), Press(key="ctrl+x"), Press(key="cmd+V"), Press(key="Control+v"))
    other.play(Press(**NAME, key="ctrl+v"), Press(key="shift+insert"), Click(**NAME, button="middle"))
    assert (one.evaluate(VALUE), other.evaluate(VALUE)) == ("secretsecret", "")


def test_a_copy_button_fills_the_windows_clipboard(show):
    window = show(
        "<input aria-label=Name><button onclick=\"navigator.clipboard.writeText('Q-7')\">Copy</button>"
    )
    window.play(Click(role="button"), Press(**NAME, key="ctrl+v"))
    assert window.evaluate(VALUE) == "Q-7"


def test_scroll_moves_the_pane_under_the_target_or_else_the_largest(show):
    pane = "<div role=region aria-label={} style=width:{}px;height:200px;overflow:auto><p style=height:999px>"
    window = show(pane.format("Small", 100) + "</div>" + pane.format("Large", 400))
    window.play(Scroll(role="region", name="Small", dy=50), Scroll(dy=120))
    assert window.evaluate("[...document.querySelectorAll('div')].map(pane => pane.scrollTop)") == [50, 120]


def test_a_card_is_dragged_to_a_column_that_is_out_of_view(show):
    window = show("""<article draggable=true id=card>Deal</article><p style="height:1500px"></p>
        <section aria-label=Won style="height:99px" ondragover="return false" ondrop="this.append(card)">""")
    window.play(Drag(role="article", to={"role": "region", "name": "Won"}))
    assert window.evaluate("card.parentElement.ariaLabel") == "Won"


@pytest.mark.parametrize("button", ["File", "Attach"])
def test_upload_takes_a_tasks_file_or_a_download_and_never_a_path(show, site, button):
    site.routes["/export"] = lambda _: (200, {"Content-Type": "text/csv"}, "exported")
    window = show(
        """<a href=/export download=deals.csv>Export</a><input type=file id=file aria-label=File>
        <button onclick="file.click()">Attach</button>""",
        files={"notes.txt": b"given"},
    )
    aim = {"role": "button", "name": button}
    assert "Unknown file" in window.act(Upload(**aim, file=__file__)).error
    window.play(Upload(**aim, file="notes.txt"))
    assert window.evaluate("file.files[0].text()") == "given"
    window.play(Click(role="link"), Upload(**aim, file="deals.csv"))
    assert window.evaluate("file.files[0].text()") == "exported"
