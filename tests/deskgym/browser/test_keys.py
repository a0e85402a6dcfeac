import pytest

from deskgym.browser.keys import chord


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        ("Return", "Enter"),
        ("ENTER", "Enter"),
        ("esc", "Escape"),
        ("Page_Down", "PageDown"),
        ("down", "ArrowDown"),
        (" ", "Space"),
        ("+", "+"),
        ("A", "A"),
        ("CTRL+A", "ControlOrMeta+a"),
        ("cmd-KeyK", "ControlOrMeta+k"),
        ("ctrl + Enter", "ControlOrMeta+Enter"),
        ("ctrl++", "ControlOrMeta++"),
        ("shift+ctrl+z", "ControlOrMeta+Shift+Z"),
    ],
)
def test_common_spellings_of_a_key_are_understood(given, meant):
    assert chord(given) == meant


@pytest.mark.parametrize("given", ["hello", "a+b", "ctrl+", "é", "\0"])
def test_what_is_no_key_is_refused(given):
    with pytest.raises(ValueError, match="Unknown"):
        chord(given)
