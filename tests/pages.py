"""Fixtures that drive the workplace's pages in Chromium, by role and name, by refs or by coordinates."""

import re
from contextlib import ExitStack

import pytest
from axe_playwright_python.base import AXE_SCRIPT

from deskgym.browser import Driver
from deskgym.browser.targets import find
from deskgym.spec.actions import Click, Drag, Fill, Press, Select, Target, Type, Upload, parse_action

both_ways = pytest.mark.parametrize("pointing", [False, True], ids=["refs", "coordinates"])


class Tab:
    """A window that takes moves, and aims them as the `pointing` fixture says."""

    def __init__(self, window, pointing):
        self.window, self.pointing = window, pointing
        self.evaluate = window.evaluate
        self.errors = []
        """What scripts threw or the security policy blocked, once the first page had loaded."""
        self.console_errors = []
        """These include a request that was refused, which a test may intend."""
        window._loop.run(self._listen(window._session.page))

    async def _listen(self, page):
        page.on("console", lambda said: said.type == "error" and self.console_errors.append(said.text))
        page.on("pageerror", lambda error: self.errors.append(error.message))
        page.on("console", lambda said: "Content Security" in said.text and self.errors.append(said.text))

    def do(self, *moves):
        """Play actions and lists of actions, and give the tree."""
        actions = [parse_action(a) for move in moves for a in (move if isinstance(move, list) else [move])]
        if self.pointing is None:
            return self.window.play(*actions).tree
        for action in actions:
            for step in self._by_coordinates(action) if self.pointing else [self._by_ref(action)]:
                assert not (error := self.window._loop.run(self.window._session.act(step))), error
        return self.tree

    @property
    def tree(self):
        return self.window.observe().tree

    @property
    def url(self):
        return self.evaluate("location.pathname + location.search")

    def serious_violations(self):
        self.evaluate(f"() => {{ {AXE_SCRIPT} }}")
        return self.evaluate(
            """async () => (await axe.run()).violations
            .filter(v => ["serious", "critical"].includes(v.impact))
            .map(v => `${v.id}: ${v.nodes[0].html}`)"""
        )

    def texts(self, selector):
        return self.evaluate("s => [...document.querySelectorAll(s)].map(e => e.innerText.trim())", selector)

    def _by_ref(self, action):
        if not (isinstance(action, Target) and action.role):
            return action
        targets = [action, action.to] if isinstance(action, Drag) else [action]
        refs = [self.window._loop.run(self._ref(each)) for each in targets]
        tree = self.tree
        assert all(f"[ref={ref}]" in tree for ref in refs), f"The tree has no ref for {action!r}"
        aim = {"ref": refs[0]} | ({"to": {"ref": refs[1]}} if isinstance(action, Drag) else {})
        return parse_action(action.model_dump(exclude=set(Target.model_fields)) | aim)

    async def _ref(self, target):
        found = await find(self.window._session.page, target, scroll=False)
        own_line = (await found.locator.aria_snapshot(mode="ai")).partition("\n")[0]
        ref = re.search(r"\[ref=(\w+)\]", own_line)
        assert ref, f"{own_line} has no ref"
        return ref[1]

    def _point(self, target):
        x, y = self.window._loop.run(find(self.window._session.page, target)).reachable()
        return {"x": x, "y": y}

    def _by_coordinates(self, action):
        if isinstance(action, Click):
            yield Click(**self._point(action), count=action.count)
        elif isinstance(action, Upload):
            yield Upload(**self._point(action), file=action.file)
        elif isinstance(action, Drag):
            yield Drag(**self._point(action), to=self._point(action.to))
        elif isinstance(action, Select):
            yield Click(**self._point(action))
            picklist = {"role": "combobox", "name": action.name}
            yield Click(**self._point(Click(role="option", name=action.option, within=picklist)))
        elif isinstance(action, Fill):
            yield Click(**self._point(action))
            yield Press(key="Control+a")
            yield Type(text=action.text) if action.text else Press(key="Delete")
        else:
            yield action


@pytest.fixture(scope="session")
def page_driver():
    with Driver() as driver:
        yield driver


@pytest.fixture
def pointing():
    """Parametrize this to drive a test by refs (False) and by coordinates and keys (True).

    Otherwise moves go by role and name, as a task's solution plays them.
    """
    return


@pytest.fixture
def browse(desk, origin, page_driver, pointing):
    """`browse(staff, path)` signs in and gives a `Tab`."""
    tabs = []
    with ExitStack() as windows:

        def open_tab(staff, path="/", skin="harbor", files=None):
            window = page_driver.open(desk.url(origin, staff, path, skin), staff.zone, files=files)
            tabs.append(Tab(windows.enter_context(window), pointing))
            return tabs[-1]

        yield open_tab
    assert [error for tab in tabs for error in tab.errors] == []
