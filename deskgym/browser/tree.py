"""Cuts from a tree what an agent can't use, since it pays for every token."""

import re

from pydantic import JsonValue

_KEPT = re.compile(r"( *)- '?(dialog|alertdialog|alert|status)\b")
_WRAPPER = re.compile(r"- generic( \[active\])?( \[ref=\w+\])?:?")
_HIDDEN = re.compile(r"- '?generic \[aria-hidden\]")
_PLAIN_TEXT = re.compile(r"^- generic \[ref=\w+\]: ")
_CONTROL_CURSOR = re.compile(r"^(- '?(?:link|button|tab|option|menuitem)\b.*\[ref=\w+\]) \[cursor=pointer\]")
_NOTE = "# A dialog is open. The page behind it is left out."


def in_front(tree: str) -> str:
    """Dialogs, and the messages that appear beside them. Playwright lists the inert page too."""
    kept = []
    depth = None
    for line in tree.split("\n"):
        if depth is None or not line.startswith(" " * (depth + 1)):
            start = _KEPT.match(line)
            depth = len(start[1]) if start else None
        if depth is not None:
            kept.append(line[depth:])
    return "\n".join([_NOTE, *kept]) if kept else tree


def compact(tree: str) -> str:
    """One space for each level, and no bare wrapper, hidden decoration or cursor that a role implies."""
    kept = []
    above: list[tuple[int, bool]] = []
    hidden_at = None
    for line in tree.split("\n"):
        text = line.lstrip(" ")
        indent = len(line) - len(text)
        if hidden_at is not None and indent > hidden_at:
            continue
        hidden_at = indent if _HIDDEN.match(text) else None
        while above and above[-1][0] >= indent:
            above.pop()
        shown = hidden_at is None and not _WRAPPER.fullmatch(text)
        if shown:
            depth = sum(counts for _, counts in above)
            kept.append(" " * depth + _PLAIN_TEXT.sub("- text: ", _CONTROL_CURSOR.sub(r"\1", text)))
        above.append((indent, shown))
    return "\n".join(kept)


def named(action: JsonValue, tree: str) -> JsonValue:
    """For people to read: the action with a role and name in place of each ref that the tree knows."""
    if not isinstance(action, dict):
        return action
    goal = action.get("to")
    action = {**action, "to": _named_target(goal, tree)} if isinstance(goal, dict) else action
    return _named_target(action, tree)


def _named_target(target: dict[str, JsonValue], tree: str) -> dict[str, JsonValue]:
    if not isinstance(ref := target.get("ref"), str):
        return target
    line = next((line for line in tree.splitlines() if f"[ref={ref}]" in line), "")
    element = re.match(r"""\s*- '?(\w+) "(.*)" \[""", line)
    return {**target, "ref": None, "role": element[1], "name": element[2]} if element else target
