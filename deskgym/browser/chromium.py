"""One browser for many episodes, started when first needed and again after it dies."""

import asyncio
from contextlib import suppress
from typing import Any

from playwright.async_api import Browser, BrowserContext, Error, Playwright, async_playwright

from deskgym.browser.discovery import find_browser
from deskgym.browser.scripts import script
from deskgym.errors import BrowserError

_ARGUMENTS = [
    "--disable-smooth-scrolling",
    "--font-render-hinting=none",
    # A page is left before its optimised code has repaid the compiling, and small heaps cost no time.
    "--js-flags=--no-maglev --no-turbofan --optimize-for-size",
    # Keep one frame and compositor from page to page. This replaces Playwright's list, hence the second.
    "--enable-features=RenderDocument:level/crashed-frame,CDPScreenshotNewSurface",
]
_SELECTOR_ENGINES = ("announce", "front")
_STARTING_SECONDS = 120
CLOSING_SECONDS = 10


def first_line(error: BaseException) -> str:
    """Playwright's message without the name of the call or its log."""
    line = str(error).partition("\n")[0]
    head, _, rest = line.partition(": ")
    return (rest if rest and " " not in head else line).removeprefix("Error: ")


class Chromium:
    def __init__(self) -> None:
        self._playwright: Playwright | None = None
        self._browser: Browser | None = None
        self._starting = asyncio.Lock()

    async def started(self) -> Browser:
        # Cancelling a start halfway would leave processes that nothing knows of.
        return await asyncio.shield(self._start())

    async def _start(self) -> Browser:
        async with self._starting:
            if self._browser and self._browser.is_connected():
                return self._browser
            await self._stop()
            path = find_browser()
            try:
                async with asyncio.timeout(_STARTING_SECONDS):
                    self._playwright = await async_playwright().start()
                    for name in _SELECTOR_ENGINES:
                        await self._playwright.selectors.register(name, script(name), content_script=True)
                    self._browser = await self._playwright.chromium.launch(
                        executable_path=path, args=_ARGUMENTS, handle_sigint=False
                    )
            except Exception as error:
                raise BrowserError(f"{path} did not start: {first_line(error) or 'no answer'}") from error
            return self._browser

    async def new_context(self, options: dict[str, Any]) -> BrowserContext:
        browser = await self.started()
        try:
            return await browser.new_context(**options)
        except Exception:
            # The browser or Playwright's driver died, and the news has not arrived yet.
            if self._browser is browser:
                self._browser = None
        try:
            return await (await self.started()).new_context(**options)
        except Error as error:
            raise BrowserError(f"The browser opened no window: {first_line(error)}") from error

    async def close(self) -> None:
        async with self._starting:
            await self._stop()

    async def _stop(self) -> None:
        """Stopping the driver closes its browser. One that is already dead raises a bare `Exception`."""
        playwright, self._playwright, self._browser = self._playwright, None, None
        if playwright:
            with suppress(Exception):
                await asyncio.wait_for(playwright.stop(), CLOSING_SECONDS)
