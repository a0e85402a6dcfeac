"""Mail bodies: HTML that is safe to show, and the text that it says."""

import re
from html import escape
from html.parser import HTMLParser

import nh3

_BLOCKS = {"p", "div", "ul", "ol", "li", "blockquote", "h2", "h3", "pre", "table", "tr", "hr"}
_INLINE = {"a", "b", "strong", "i", "em", "u", "s", "strike", "br", "code", "tbody", "thead", "td", "th"}

# No styles, classes or images: a reader and a grader must see the same words, so nothing may hide text.
_CLEANER = nh3.Cleaner(
    tags=_BLOCKS | _INLINE,
    attributes={"a": {"href"}, "*": set()},
    url_schemes={"http", "https", "mailto"},
)
_URL = re.compile(r"https?://[^\s<>\"']*[^\s<>\"'.,;:!?)]")


def sanitise(html: str) -> str:
    return _CLEANER.clean(html.replace("\0", "")).strip()


def from_text(text: str) -> str:
    """Plain text as HTML: blank lines part paragraphs, and lines that all start with a dash are a list."""
    blocks = []
    for paragraph in filter(None, re.split(r"\n\s*\n", text.replace("\r\n", "\n").strip())):
        lines = [_linked(line.strip()) for line in paragraph.split("\n")]
        if all(line.startswith("- ") for line in lines):
            blocks.append("<ul>" + "".join(f"<li>{line[2:]}</li>" for line in lines) + "</ul>")
        else:
            blocks.append(f"<p>{'<br>'.join(lines)}</p>")
    return "".join(blocks)


def to_text(html: str) -> str:
    """What sanitised HTML says. A link's target is included, because it reaches the reader too."""
    reader = _Reader()
    reader.feed(html)
    reader.close()
    lines = (" ".join(line.split()) for line in "".join(reader.pieces).split("\n"))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


def _linked(line: str) -> str:
    pieces, at = [], 0
    for url in _URL.finditer(line):
        target = escape(url[0])
        pieces += [escape(line[at : url.start()], quote=False), f'<a href="{target}">{target}</a>']
        at = url.end()
    return "".join([*pieces, escape(line[at:], quote=False)])


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._link: tuple[str, int] | None = None

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "br":
            self.pieces.append("\n")
        elif tag == "a":
            self._link = (dict(attrs).get("href") or "", len(self.pieces))
        elif tag in _BLOCKS:
            self._end_line()
            if tag == "li":
                self.pieces.append("- ")

    def handle_endtag(self, tag: str) -> None:
        if tag == "a" and self._link:
            target, start = self._link
            if target.removeprefix("mailto:") not in ("", "".join(self.pieces[start:])):
                self.pieces.append(f" ({target})")
            self._link = None
        elif tag in ("td", "th"):
            self.pieces.append(" ")
        elif tag in _BLOCKS:
            self._end_line()
            if tag not in ("div", "li", "tr"):
                self.pieces.append("\n")

    def handle_data(self, data: str) -> None:
        self.pieces.append(data.replace("\n", " "))

    def _end_line(self) -> None:
        if self.pieces and not self.pieces[-1].endswith("\n"):
            self.pieces.append("\n")
