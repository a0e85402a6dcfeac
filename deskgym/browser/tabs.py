"""An episode's tabs and downloads, and the wait until the front tab has settled."""

import asyncio
import base64
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from playwright.async_api import BrowserContext, CDPSession, Download, Error, Page

from deskgym.browser.scripts import script

MAX_TABS = 8
_ARRIVAL_SECONDS = 10
_SCREENSHOT = {"format": "jpeg", "quality": 80, "optimizeForSpeed": True}
_NEXT_FRAME = "document.hidden || new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)))"


class Tab:
    """A page, and a DevTools session that reports in order what Playwright reports late or never."""

    def __init__(self, page: Page, cdp: CDPSession) -> None:
        self.page, self.cdp = page, cdp
        self.opened = 0
        self.modal = False
        self.unreachable: str | None = None
        self._committed = True
        self._telling: asyncio.Task[None] | None = None
        cdp.on("Page.windowOpen", self._opened)
        cdp.on("Page.frameRequestedNavigation", self._requested)
        cdp.on("Page.frameStartedLoading", self._started)
        cdp.on("Page.frameNavigated", self._navigated)
        cdp.on("Page.frameStoppedLoading", self._stopped)

    def _opened(self, _: dict[str, Any]) -> None:
        self.opened += 1

    def _requested(self, event: dict[str, Any]) -> None:
        self.opened += event["disposition"] in ("newTab", "newWindow")

    def _started(self, _: dict[str, Any]) -> None:
        self._committed = False

    def _navigated(self, event: dict[str, Any]) -> None:
        self._committed = True
        if "parentId" not in event["frame"]:
            self.unreachable = event["frame"].get("unreachableUrl")

    def _stopped(self, _: dict[str, Any]) -> None:
        if not self._committed:
            self._telling = asyncio.create_task(self._tell_it_stayed())

    async def _tell_it_stayed(self) -> None:
        with suppress(Error):
            await self.page.evaluate("window.settled?.stayed()")

    async def settle(self) -> dict[str, Any]:
        while True:
            try:
                report: dict[str, Any] = await self.page.evaluate(script("settle"))
            except Error as error:
                if "context was destroyed" not in error.message:
                    raise
            else:
                self.modal = report["modal"]
                return report

    async def can_go_back(self) -> bool:
        history = await self.cdp.send("Page.getNavigationHistory")
        return bool(history["currentIndex"])

    async def tree(self) -> str:
        """Behind a dialog, the page is left out of the observation, so it need not be read."""
        scope = self.page.locator("front=dialog") if self.modal else self.page
        return await scope.aria_snapshot(mode="ai", timeout=0)

    async def next_frame(self) -> None:
        """A failure here is about to be met again, by the call that waits for this."""
        with suppress(Error):
            await self.cdp.send("Runtime.evaluate", {"expression": _NEXT_FRAME, "awaitPromise": True})

    async def screenshot(self) -> bytes:
        return base64.b64decode((await self.cdp.send("Page.captureScreenshot", _SCREENSHOT))["data"])


class Tabs:
    """The newest tab is in front. When it closes, the one before it is."""

    def __init__(self, context: BrowserContext) -> None:
        self.context = context
        self.downloads: list[Download] = []
        self.clipboard: dict[str, str] = {}
        self.all: list[Tab] = []
        self._new: list[Page] = []
        self._downloads_seen = 0
        self._news = asyncio.Event()
        context.on("page", self._arrived)

    @property
    def front(self) -> Tab:
        return self.all[-1]

    def _arrived(self, page: Page) -> None:
        page.on("download", self._downloading)
        self._new.append(page)
        self._news.set()

    def _downloading(self, download: Download) -> None:
        self.downloads.append(download)
        self._news.set()

    async def adopt(self) -> None:
        while self._new:
            page = self._new.pop(0)
            try:
                tab = Tab(page, await self.context.new_cdp_session(page))
                await tab.cdp.send("Page.enable")
            except Error:
                if not page.is_closed():
                    raise
            else:
                self.all.append(tab)
        while len(self.all) > MAX_TABS:
            await self.all.pop(0).page.close()

    async def close_front(self) -> None:
        await self.all.pop().page.close()

    async def settle(self) -> str:
        """Wait for the front tab, and for any tab or download that it began. Gives the front tab's URL."""
        while True:
            tab = self.front
            try:
                report = await tab.settle()
            except Error:
                if not tab.page.is_closed() or len(self.all) == 1:
                    raise
                self.all.pop()
                continue
            if report["copied"] is not None:
                self.clipboard = {"text/plain": report["copied"]}
            if report["downloads"] or tab.opened:
                await self._until(lambda: bool(self._new or self.downloads[self._downloads_seen :]))
            tab.opened, self._downloads_seen = 0, len(self.downloads)
            if not self._new:
                return str(report["url"])
            await self.adopt()

    async def _until(self, arrived: Callable[[], bool]) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(_ARRIVAL_SECONDS):
                while not arrived():
                    self._news.clear()
                    await self._news.wait()
