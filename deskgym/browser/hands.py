"""The actions that touch a page: pointer, keyboard and fields."""

import mimetypes
import re
from collections.abc import Mapping
from typing import Any

from playwright.async_api import ElementHandle, FilePayload, Page
from playwright.async_api import TimeoutError as PlaywrightTimeout

from deskgym.browser import keys
from deskgym.browser.scripts import script
from deskgym.browser.tabs import Tabs
from deskgym.browser.targets import Found, Refused, find
from deskgym.spec.actions import Click, Drag, Fill, Hover, Press, Scroll, Select, Target, Type, Upload
from deskgym.spec.base import unknown
from deskgym.spec.control import Mark

_KEY_BY_KEY = 200
_CHOOSER_MS = 2000


class Hands:
    def __init__(self, tabs: Tabs, files: Mapping[str, bytes]) -> None:
        self._tabs, self._files = tabs, files
        self.aimed_at: list[Mark | None] = []

    @property
    def _page(self) -> Page:
        return self._tabs.front.page

    async def click(self, action: Click) -> None:
        point = (await self._find(action)).enabled().reachable()
        await self._page.mouse.click(*point, button=action.button, click_count=action.count)

    async def hover(self, action: Hover) -> None:
        await self._page.mouse.move(*(await self._find(action)).reachable())

    async def drag(self, action: Drag) -> None:
        mouse = self._page.mouse
        await find(self._page, action.to, scroll=False)
        x, y = (await self._find(action)).enabled().reachable()
        await mouse.move(x, y)
        await mouse.down()
        try:
            # The drag must have begun before its goal is scrolled into view.
            await mouse.move(x + 6, y + 6, steps=2)
            await mouse.move(*(await self._find(action.to)).visible(), steps=4)
        finally:
            await mouse.up()

    async def scroll(self, action: Scroll) -> None:
        point = (await self._find(action)).point if action.aimed else None
        await self._page.evaluate(script("scroll"), {"point": point, "dx": action.dx, "dy": action.dy})

    async def fill(self, action: Fill) -> None:
        found, element, field = await self._field(action)
        if not field["text"]:
            hint = "`select`" if field["options"] is not None else "`click`"
            raise Refused(f"The {found.words} is not a text field. Try {hint}.")
        if field["readonly"]:
            raise Refused(f"The {found.words} is read-only.")
        found.visible()
        if not field["rich"]:
            await element.fill(action.text, force=True)
            return
        # An editor keeps its own model of the text, which follows keys better than it follows the DOM.
        await element.evaluate(script("focus"))
        await self._page.keyboard.press(f"{keys.CONTROL}+a")
        await self._page.keyboard.press("Backspace")
        await self._insert(action.text.replace("\r\n", "\n"))

    async def type(self, action: Type) -> None:
        await self._focus(action)
        await self._page.keyboard.type(action.text[:_KEY_BY_KEY])
        await self._insert(action.text[_KEY_BY_KEY:])

    async def press(self, action: Press) -> None:
        try:
            chord = keys.chord(action.key)
        except ValueError as error:
            raise Refused(str(error)) from None
        await self._focus(action)
        if command := keys.CLIPBOARD_CHORDS.get(chord):
            order = {"command": command, "buffer": self._tabs.clipboard}
            self._tabs.clipboard = await self._page.evaluate(script("clipboard"), order)
        else:
            await self._page.keyboard.press(chord)

    async def select(self, action: Select) -> None:
        found, element, field = await self._field(action)
        if field["options"] is None:
            await self._select_in_widget(found, element, action.option, searchable=field["text"])
            return
        options = field["options"]
        labels = [option["label"] for option in options]
        if action.option.strip() not in labels:
            raise Refused(unknown("option", action.option, labels))
        chosen = labels.index(action.option.strip())
        if options[chosen]["disabled"]:
            raise Refused(f"The option {action.option!r} is disabled.")
        select = await element.evaluate_handle("one => one.closest('select') ?? one.closest('label').control")
        kept = [index for index, option in enumerate(options) if option["kept"]]
        await (select.as_element() or element).select_option(index=sorted({*kept, chosen}), force=True)
        if await select.evaluate("select => CSS.supports('selector(:open)') && select.matches(':open')"):
            await self._page.keyboard.press("Escape")

    async def _select_in_widget(
        self, found: Found, element: ElementHandle, option: str, *, searchable: bool
    ) -> None:
        opens = "one => Boolean(one.closest('[role=combobox], [role=listbox], [aria-haspopup]'))"
        if not await element.evaluate(opens):
            raise Refused(f"The {found.words} is not a picklist.")
        if searchable:
            await element.fill(option, force=True)
        elif await element.evaluate("one => !one.closest('[role=listbox], [aria-expanded=true]')"):
            await self._page.mouse.click(*found.reachable())
        await self._tabs.settle()
        try:
            await self.click(Click(role="option", name=option))
        except Refused:
            # A lookup shows a second line under each name.
            await self.click(Click(role="option", containing=option))

    async def upload(self, action: Upload) -> None:
        kind = mimetypes.guess_type(action.file)[0] or "application/octet-stream"
        payload = FilePayload(name=action.file, mimeType=kind, buffer=await self._content(action.file))
        found, element, field = await self._field(action)
        if field["file"]:
            await element.set_input_files(payload)
            return
        point = found.reachable()
        try:
            async with self._page.expect_file_chooser(timeout=_CHOOSER_MS) as choosing:
                # Playwright asks to intercept without waiting. A round trip lets that land first.
                await self._page.evaluate("0")
                await self._page.mouse.click(*point)
        except PlaywrightTimeout:
            raise Refused(f"The {found.words} was clicked, but asked for no file.") from None
        await (await choosing.value).set_files(payload)

    async def _content(self, name: str) -> bytes:
        downloads = {download.suggested_filename: download for download in self._tabs.downloads}
        if name in downloads:
            return (await downloads[name].path()).read_bytes()
        if name in self._files:
            return self._files[name]
        names = [*self._files, *downloads]
        raise Refused(unknown("file", name, names) if names else "There are no files to upload.")

    async def _find(self, target: Target) -> Found:
        found = await find(self._page, target)
        self.aimed_at.append(found.mark)
        return found

    async def _field(self, target: Target) -> tuple[Found, ElementHandle, dict[str, Any]]:
        found = (await self._find(target)).enabled()
        element = await found.element()
        field = await element.evaluate(script("field"))
        if field["disabled"]:
            raise Refused(f"The {found.words} is disabled.")
        return found, element, field

    async def _focus(self, target: Target) -> None:
        if not target.aimed:
            return
        found = (await self._find(target)).enabled()
        if not await (await found.element()).evaluate(script("focus")):
            raise Refused(f"The {found.words} does not take the keyboard. Click it, or aim at a field.")

    async def _insert(self, text: str) -> None:
        """Whole lines at a time, since 20,000 key presses would take most of a minute."""
        pieces = re.split(r"([\n\t])", text) if text.count("\n") + text.count("\t") < _KEY_BY_KEY else [text]
        for piece in filter(None, pieces):
            keyboard = self._page.keyboard
            await (keyboard.type(piece) if piece in ("\n", "\t") else keyboard.insert_text(piece))
