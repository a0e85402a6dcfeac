"""A screenshot on which each control is boxed and numbered with its ref."""

import re

from deskgym.browser.scripts import script
from deskgym.browser.tabs import Tab

_ROLES = (
    "link|button|tab|menuitem|menuitemcheckbox|menuitemradio|option|checkbox|radio|switch|slider"
    "|textbox|searchbox|spinbutton|combobox|treeitem"
)
# A page's own text may look like an attribute, so these are read only from after the name.
_ELEMENT = re.compile(r"""^( *- '?(\w+)(?: "(?:[^"\\\n]|\\.)*")?)((?: \[[^\]\n]*\])+)""", re.MULTILINE)
_BOX = re.compile(r" \[box=([-\d.,]+)\]")
_REF = re.compile(r"\[ref=(\w+)\]")


async def numbered(tab: Tab) -> tuple[str, bytes]:
    """The tree, as it is without marks, and the marked screenshot."""
    tree = await tab.page.aria_snapshot(mode="ai", boxes=True, timeout=0)
    controls = [
        {"ref": ref[1], "box": [float(side) for side in box[1].split(",")]}
        for _, role, attributes in _ELEMENT.findall(tree)
        if re.fullmatch(_ROLES, role) or "[cursor=pointer]" in attributes
        if (ref := _REF.search(attributes)) and (box := _BOX.search(attributes))
    ]
    sheet = await tab.page.evaluate_handle(script("number"), controls)
    try:
        screenshot = await tab.screenshot()
    finally:
        await sheet.evaluate("sheet => sheet.remove()")
        await sheet.dispose()
    return _ELEMENT.sub(lambda element: element[1] + _BOX.sub("", element[3]), tree), screenshot
