"""Turns a ref, a role and name, or a point into an element and a place to click. It never waits."""

from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any, get_args, get_type_hints

from playwright.async_api import ElementHandle, Error, Locator, Page

from deskgym.browser.scripts import script
from deskgym.spec.actions import Scope, Target
from deskgym.spec.base import unknown
from deskgym.spec.control import Mark

_ROLES: tuple[str, ...] = get_args(get_type_hints(Page.get_by_role)["role"])
_NAMES = """matches => matches.slice(0, 500).map(match => (
    match.ariaLabel || match.ariaLabelledByElements?.[0]?.innerText || match.labels?.[0]?.innerText
    || match.innerText || match.title || match.placeholder || match.alt || ""
).trim().replace(/\\s+/g, " ").slice(0, 100))"""


class Refused(Exception):
    """An action that can't be done. The agent is told why, and goes on."""


@dataclass(frozen=True)
class Found:
    page: Page
    words: str
    point: dict[str, float] | None
    locator: Locator | None = None
    tag: str = ""
    cover: str | None = None
    disabled: bool = False
    mark: Mark | None = None

    def visible(self) -> tuple[float, float]:
        if self.point is None:
            hint = " Use `select` on its picklist." if self.tag == "option" else ""
            raise Refused(f"The {self.words} is not visible.{hint}")
        return self.point["x"], self.point["y"]

    def reachable(self) -> tuple[float, float]:
        if self.cover:
            raise Refused(f"The {self.words} is covered by {self.cover}.")
        return self.visible()

    def enabled(self) -> "Found":
        if self.disabled:
            raise Refused(f"The {self.words} is disabled.")
        return self

    async def element(self) -> ElementHandle:
        if self.locator:
            return await self.locator.element_handle()
        handle = await self.page.evaluate_handle("({x, y}) => document.elementFromPoint(x, y)", self.point)
        if element := handle.as_element():
            return element
        raise Refused(f"There is no {self.words}.")


async def find(page: Page, target: Target, *, scroll: bool = True) -> Found:
    if target.x is not None and target.y is not None:
        return _at(page, target.x, target.y)
    how = {"nth": target.nth, "scroll": scroll}
    if target.ref:
        matches, words = page.get_by_ref(target.ref), f"element {target.ref}"
        # A stale ref would wait out the timeout, and `evaluate_all` runs where refs are not known.
        if not await _is_current(matches):
            raise Refused(f"There is no {words} on the page now. Use a ref from the latest tree.")
        aim = await _aim_at_announced(page, 1, how) or await matches.evaluate(
            f"(match, how) => ({script('aim')}\n)([match], how)", how
        )
    else:
        matches, words = _by_role(_scope(page, target), target), _in_words(target)
        count = await _announce(matches)
        aim = await _aim_at_announced(page, count, how) or await matches.evaluate_all(script("aim"), how)
    if "index" in aim:
        locator = matches if target.ref else matches.nth(aim["index"])
        box = {side: round(pixels) for side, pixels in (aim["box"] or {}).items()}
        mark = Mark(**box, scrolled=aim["scrolled"]) if box else None
        return Found(page, words, aim["point"], locator, aim["tag"], aim["cover"], aim["disabled"], mark)
    if aim["count"] and target.nth is None:
        raise Refused(f"{aim['count']} elements match {words}. Add nth, containing or within, or use a ref.")
    if aim["count"]:
        raise Refused(f"Only {aim['count']} of {words} found, and nth counts from 0.")
    if aim["behind"]:
        raise Refused(f"The {words} is behind a dialog. Finish or close the dialog first.")
    raise Refused(await _missing(page, target))


async def _announce(matches: Locator) -> int:
    return await matches.locator("announce=match").count()


async def _aim_at_announced(page: Page, count: int, how: dict[str, Any]) -> dict[str, Any] | None:
    """Handing elements to a script makes Playwright load a second copy of itself into every new page.

    None if the page did not hear of just these matches, as when they are in a frame.
    """
    aim: dict[str, Any] | None = await page.evaluate(
        f"""([count, how]) => {{
          const matches = window[Symbol.for("deskgym")]?.matches.splice(0);
          return matches?.length === count ? ({script("aim")}\n)(matches, how) : null;
        }}""",
        [count, how],
    )
    return aim


async def _is_current(ref: Locator) -> bool:
    try:
        return bool(await _announce(ref))
    except Error:
        # The ref names a frame, or an earlier page, that is gone.
        return False


def _at(page: Page, x: float, y: float) -> Found:
    size = page.viewport_size
    if size and (x >= size["width"] or y >= size["height"]):
        raise Refused(f"({x:g}, {y:g}) is outside the screen, which is {size['width']} by {size['height']}.")
    return Found(page, f"element at ({x:g}, {y:g})", {"x": x, "y": y}, mark=Mark(x=x, y=y))


def _scope(page: Page, target: Target) -> Page | Locator:
    return _by_role(page, target.within) if target.within else page


def _by_role(scope: Page | Locator, wanted: Target | Scope) -> Locator:
    if wanted.role not in _ROLES:
        raise Refused(unknown("role", wanted.role, _ROLES))
    role: Any = wanted.role
    matches = scope.get_by_role(role, name=wanted.name, exact=True)
    return matches.filter(has_text=wanted.containing) if wanted.containing else matches


def _in_words(wanted: Target | Scope) -> str:
    words = str(wanted.role)
    if wanted.name is not None:
        words += f' "{wanted.name[:100]}"'
    if wanted.containing:
        words += f' containing "{wanted.containing[:100]}"'
    if isinstance(wanted, Target) and wanted.within:
        words += f" within {_in_words(wanted.within)}"
    return words


async def _missing(page: Page, target: Target) -> str:
    """Name the nearest elements of that role. A snapshot would name them better, but voids the refs."""
    wanted: Target | Scope = target
    scope = _scope(page, target)
    if target.within and not await _by_role(page, target.within).count():
        wanted, scope = target.within, page
    names = await _by_role(scope, Scope(role=str(wanted.role))).evaluate_all(_NAMES)
    sought = (wanted.name or wanted.containing or "")[:100]
    nearest = get_close_matches(sought, set(filter(None, names)), n=5, cutoff=0)
    hint = " Nearest: " + ", ".join(f'"{name}"' for name in nearest) + "." if nearest else ""
    return f"There is no {_in_words(wanted)}.{hint}"
