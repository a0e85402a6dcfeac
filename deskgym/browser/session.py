"""One episode's browser context: actions in, observations out."""

import asyncio
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from itertools import takewhile
from typing import Literal, Self
from urllib.parse import urldefrag

from playwright.async_api import Error, Page

from deskgym.browser.chromium import CLOSING_SECONDS, Chromium, first_line
from deskgym.browser.hands import Hands
from deskgym.browser.numbering import numbered
from deskgym.browser.origin import context_options, inside, require_world
from deskgym.browser.scripts import script
from deskgym.browser.tabs import Tab, Tabs
from deskgym.browser.targets import Refused
from deskgym.browser.tree import compact, in_front
from deskgym.errors import BrowserError, DeskgymError, ServerError
from deskgym.spec.actions import Action, Back, Drag, Finish, Goto, Observation, Wait
from deskgym.spec.control import Mark, Viewport

Sight = Literal["tree", "screenshot", "both", "marks", "none"]

PATIENCE_SECONDS = 60.0
_ELEMENT_MS = 5000


class Session:
    def __init__(self, tabs: Tabs, url: str, files: Mapping[str, bytes]) -> None:
        self._tabs = tabs
        self._hands = Hands(tabs, files)
        self.url = url
        self.marks: list[Mark] = []
        """Where the last action landed."""

    @classmethod
    async def open(
        cls, chromium: Chromium, url: str, *, zone: str, viewport: Viewport, files: Mapping[str, bytes]
    ) -> Self:
        context = await chromium.new_context(context_options(url, zone, viewport))
        session = cls(Tabs(context), url, files)
        try:
            async with session._watched():
                context.set_default_timeout(_ELEMENT_MS)
                context.set_default_navigation_timeout(0)
                await context.add_init_script(script("prepare"))
                await context.new_page()
                await session._tabs.adopt()
                await session._enter(url)
        except BaseException:
            await session.close()
            raise
        return session

    @property
    def page(self) -> Page:
        return self._tabs.front.page

    async def _enter(self, url: str) -> None:
        try:
            response = await self.page.goto(url, wait_until="commit")
        except Error:
            await require_world(url)
            raise
        # A fork may begin on a page that the agent has broken, which is no outage.
        if response and response.status >= 500 and "next=" not in url:
            raise ServerError(f"The workplace's first page failed with status {response.status}.")
        self.url = await self._tabs.settle()
        await self._tabs.front.cdp.send("Page.resetNavigationHistory")

    @asynccontextmanager
    async def _watched(self) -> AsyncIterator[None]:
        """Whatever escapes from here is an outage. A dead driver raises a bare `Exception`."""
        try:
            async with asyncio.timeout(2 * PATIENCE_SECONDS):
                yield
        except DeskgymError:
            raise
        except TimeoutError:
            raise BrowserError("The browser stopped answering.") from None
        except Exception as error:
            raise BrowserError(f"The browser failed: {first_line(error)}") from error

    async def act(self, action: Action) -> str | None:
        """Do it, and wait until the page has settled. Gives the reason if it could not be done."""
        async with self._watched():
            try:
                async with asyncio.timeout(PATIENCE_SECONDS):
                    problem = await self._attempt(action)
                    return await self._settle() or problem
            except TimeoutError:
                await self._tabs.front.cdp.send("Page.stopLoading")
                await require_world(self.url)
                return "The page took too long, and was stopped."

    async def _attempt(self, action: Action) -> str | None:
        self._hands.aimed_at.clear()
        try:
            match action:
                case Goto():
                    await self._goto(action.url)
                case Back():
                    await self._back()
                case Wait():
                    # Reloading would send a form again, if one led to this page.
                    await self._goto(urldefrag(self.url).url)
                case Finish():
                    pass
                case _:
                    await getattr(self._hands, action.type)(action)
        except Refused as refusal:
            return str(refusal)
        except Error as error:
            # If the browser has died, settling is about to say so.
            expected = self.page.is_closed() or "context was destroyed" in error.message
            return None if expected else f"The {action.type} failed: {first_line(error)[:300]}"
        finally:
            # An option that a picklist opened on the way is on no screenshot.
            shown = self._hands.aimed_at[: 2 if isinstance(action, Drag) else 1]
            self.marks = [*filter(None, takewhile(bool, shown))]
        return None

    async def _goto(self, given: str) -> None:
        url = inside(given, page=self.url)
        if url is None:
            raise Refused("Only the workplace's own pages can be opened. Give a path, such as /.")
        # Playwright's `goto` raises before the error page arrives, which would then surprise the next action.
        await self._tabs.front.cdp.send("Page.navigate", {"url": url})

    async def _back(self) -> None:
        if await self._tabs.front.can_go_back():
            await self.page.go_back(wait_until="commit")
        elif len(self._tabs.all) > 1:
            await self._tabs.close_front()
        else:
            raise Refused("There is no earlier page.")

    async def _settle(self) -> str | None:
        """Wait for the page. If it is no page of the workplace, return to the last one that was."""
        url = await self._tabs.settle()
        if inside(url, page=self.url):
            self.url = url
            return None
        await require_world(self.url)
        ours = inside(self._tabs.front.unreachable or url, page=self.url)
        with suppress(Refused, Error):
            await self._back()
        url = await self._tabs.settle()
        if not inside(url, page=self.url):
            await self._goto(self.url)
            url = await self._tabs.settle()
        self.url = url if inside(url, page=self.url) else self.url
        return "That page could not be shown." if ours else "That leads out of the workplace."

    async def observe(self, sight: Sight, error: str | None = None) -> Observation:
        tab = self._tabs.front
        async with self._watched():
            tree, screenshot = await (numbered(tab) if sight == "marks" else _plain(tab, sight))
        if tree and tab.modal:
            tree = in_front(tree)
        # Text that a script has cut in the middle of a character can't be stored.
        tree = tree and compact(tree).encode(errors="replace").decode()
        return Observation(url=self.url, tree=tree, screenshot=screenshot, error=error)

    async def close(self) -> None:
        with suppress(Exception):
            await asyncio.wait_for(self._tabs.context.close(), CLOSING_SECONDS)


async def _plain(tab: Tab, sight: Sight) -> tuple[str | None, bytes | None]:
    if sight != "both":
        tree = await tab.tree() if sight == "tree" else None
        return tree, await tab.screenshot() if sight == "screenshot" else None
    screenshot, tree = await asyncio.gather(tab.screenshot(), _tree_after_the_frame(tab))
    return tree, screenshot


async def _tree_after_the_frame(tab: Tab) -> str:
    """Reading the tree blocks the page. Once that has drawn, the screenshot needs only other processes."""
    await tab.next_frame()
    return await tab.tree()
