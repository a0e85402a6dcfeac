"""Cuts from a tree what an open dialog has made unusable."""

import re

_KEPT = re.compile(r"( *)- '?(dialog|alertdialog|alert|status)\b")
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
