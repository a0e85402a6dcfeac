import pytest

from apps.inbox.markup import from_text, sanitise, to_text


@pytest.mark.parametrize(
    ("html", "safe"),
    [
        ("<p onclick='x()'>Hi<script>x()</script></p>", "<p>Hi</p>"),
        ("<p style='display:none' class='sr-only' title='x' hidden>Hi</p>", "<p>Hi</p>"),
        ("<img src=x onerror=x()><form hx-post='/'><b>Hi</b></form>", "<b>Hi</b>"),
        ("<a href='javascript:x()'>Hi</a>", '<a rel="noopener noreferrer">Hi</a>'),
    ],
)
def test_nothing_in_a_body_can_run_or_hide(html, safe):
    assert sanitise(html) == safe


def test_text_survives_the_trip_through_html():
    text = "Hi <Ann> & Bo,\n\n- one\n- two\n\nSee https://a.example/x?a=1&b=2.\nThanks"
    assert to_text(sanitise(from_text(text))) == text


def test_the_lines_that_an_editor_makes_are_lines_of_text():
    assert to_text("Hi<div><br></div><div>one&nbsp;two</div><div>three</div>") == "Hi\n\none two\nthree"


def test_a_link_target_is_part_of_what_a_message_says():
    assert to_text('<a href="https://a.example/secret">here</a>') == "here (https://a.example/secret)"
