"""Reads the many ways in which agents spell a key."""

import re

from deskgym.spec.base import unknown

CONTROL = "ControlOrMeta"
_MODIFIERS = {
    **dict.fromkeys(("control", "ctrl", "cmd", "command", "meta", "super", "win", "controlormeta"), CONTROL),
    **dict.fromkeys(("alt", "option"), "Alt"),
    "shift": "Shift",
}
_NAMES = ["Enter", "Tab", "Escape", "Backspace", "Delete", "Insert", "Space", "Home", "End", "PageUp"]
_NAMES += ["PageDown", "ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight", *(f"F{n}" for n in range(1, 13))]
_KEYS = {
    **{name.lower(): name for name in _NAMES},
    **{way: f"Arrow{way.title()}" for way in ("up", "down", "left", "right")},
    **{"return": "Enter", "kpenter": "Enter", "esc": "Escape", "del": "Delete", "ins": "Insert"},
    **{"pgup": "PageUp", "pgdn": "PageDown", "prior": "PageUp", "next": "PageDown", "spacebar": "Space"},
    **{"plus": "+", "minus": "-", "slash": "/", "comma": ",", "period": ".", "equal": "="},
    **_MODIFIERS,
}
_WHITESPACE = {" ": "Space", "\n": "Enter", "\t": "Tab"}

CLIPBOARD_CHORDS = {
    f"{CONTROL}+c": "copy",
    f"{CONTROL}+Insert": "copy",
    f"{CONTROL}+x": "cut",
    "Shift+Delete": "cut",
    f"{CONTROL}+v": "paste",
    f"{CONTROL}+Shift+V": "paste",
    "Shift+Insert": "paste",
}


def chord(given: str) -> str:
    """Playwright's spelling of a chord such as `ctrl+A`. Playwright itself would fail with keys held down."""
    *held, last = [given] if len(given) == 1 else re.split(r"(?<=[^+-])[+-](?=.)", given.strip())
    modifiers = set()
    for name in held:
        if name.strip().lower() not in _MODIFIERS:
            raise ValueError(unknown("modifier key", name, ["Control", "Shift", "Alt", "Meta"]))
        modifiers.add(_MODIFIERS[name.strip().lower()])
    key = _key(last.strip() or last)
    if len(key) == 1 and modifiers:
        key = key.upper() if "Shift" in modifiers else key.lower()
    return "+".join([*sorted(modifiers), key])


def _key(name: str) -> str:
    if name in _WHITESPACE:
        return _WHITESPACE[name]
    if len(name) == 1 and name.isascii() and name.isprintable():
        return name
    if code := re.fullmatch(r"(?:Key|Digit)([A-Z0-9])", name):
        return code[1].lower()
    folded = re.sub(r"[ _]", "", name.lower())
    if folded not in _KEYS:
        raise ValueError(f"{unknown('key', name, _NAMES)} To enter text, use `type`.")
    return _KEYS[folded]
