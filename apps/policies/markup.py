"""A page's Markdown as safe HTML, with its table of contents."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import lru_cache

from django.utils.safestring import SafeString, mark_safe
from django.utils.text import Truncator, slugify
from markdown_it import MarkdownIt

# Raw HTML stays text, and images are off: a page must not make the browser fetch anything.
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")


@dataclass(frozen=True)
class Rendered:
    html: SafeString
    contents: list[tuple[str, str]]
    """Each section's anchor and title."""


@lru_cache(maxsize=256)
def render(body: str) -> Rendered:
    tokens, contents = _MARKDOWN.parse(body), {}
    for position, token in enumerate(tokens):
        if token.tag == "h1":
            token.tag = "h2"
        if token.type == "heading_open" and token.tag == "h2":
            title = "".join(part.content for part in tokens[position + 1].children or [])
            anchor = f"section-{slugify(title)}"
            anchor += f"-{position}" if anchor in contents else ""
            token.attrSet("id", anchor)
            contents[anchor] = title
    return Rendered(
        mark_safe(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {})), list(contents.items())
    )


def excerpt(body: str, text: str) -> str:
    """The first line that has one of the words, without its markup."""
    words = re.findall(r"\w+", text.casefold())
    lines = [line for line in body.splitlines() if any(word in line.casefold() for word in words)]
    prose = next((line for line in lines if not line.startswith(("#", "|"))), "")
    return Truncator(re.sub(r"\]\([^)]*\)|[\[*`]|^(- |\d+\. )", "", prose)).chars(180)


def differences(old: str, new: str) -> list[tuple[str, str]]:
    """The lines that were "removed" and "added"."""
    before, after = ([line for line in text.splitlines() if line.strip()] for text in (old, new))
    return [
        (change, line)
        for tag, i1, i2, j1, j2 in SequenceMatcher(None, before, after).get_opcodes()
        if tag != "equal"
        for change, lines in (("removed", before[i1:i2]), ("added", after[j1:j2]))
        for line in lines
    ]
