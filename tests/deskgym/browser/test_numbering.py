import io
import re

from PIL import Image, ImageChops

AT = "position:absolute;width:100px;height:40px"
PAGE = f"""<button style="{AT};left:100px;top:100px" onclick="box.showModal()">Open [box=1,1,9,9]</button>
<button style="{AT};left:300px;top:100px">Under</button>
<p style="{AT};left:300px;top:100px;margin:0;background:white">Cover</p>
<dialog id=box style="margin:300px 500px;padding:0">
<button style="width:100px;height:40px">Save</button></dialog>"""


def marked(window):
    """The one area in which the marked screenshot differs from the plain one, and the tree."""
    seen, plain = window.observe("marks"), window.observe("both")
    assert seen.tree == plain.tree
    one, other = (Image.open(io.BytesIO(each.screenshot)).convert("L") for each in (seen, plain))
    return ImageChops.difference(one, other).point(lambda gap: gap > 40).getbbox(), seen.tree


def test_only_controls_that_the_pointer_can_reach_are_marked_and_the_page_is_left_as_it_was(show):
    window = show(PAGE)
    area, tree = marked(window)
    assert area == (100, 94, 200, 140)
    window.play({"type": "click", "ref": re.search(r"Open.*\[ref=(\w+)", tree)[1]})
    (left, _, right, _), tree = marked(window)
    assert (left, right, "Save" in tree) == (503, 603, True)
