from contextlib import ExitStack

import pytest

from apps.inbox.delivery import deliver
from apps.inbox.models import Conversation, Mailbox
from apps.workplace.transactions import writing
from deskgym.browser import Driver
from deskgym.spec.actions import Click, Fill, Hover, Press, Select, Target, Type


@pytest.fixture
def arrives(cast):
    """`arrives(...)` is a message from Ann, outside the company, to Ravi unless it says otherwise."""

    def make(**given):
        usual = {"sender": "Ann Lee <ann@alder.example>", "to": cast.ravi, "text": "Could you send prices?"}
        if "parent" not in given:
            usual["subject"] = "Prices"
        with writing("world"):
            return deliver(**{**usual, **given})

    return make


@pytest.fixture
def view_of():
    """`view_of(staff, message)` is that person's conversation, as it is now."""
    return lambda staff, message: Conversation.objects.get(mailbox__owner=staff, thread=message.thread)


@pytest.fixture
def support(desk):
    return Mailbox.objects.create(
        team="support", team_name="Halcyon Support", team_address="support@halcyonfleet.example"
    )


@pytest.fixture(scope="package")
def chromium():
    with Driver() as driver:
        yield driver


@pytest.fixture
def browse(desk, cast, origin, chromium):
    """`browse(path)` is a window in which Ravi, or someone else, is signed in."""
    with ExitStack() as windows:

        def start(path="/mail/", who=cast.ravi, skin="harbor"):
            url = desk.url(origin, who, path, skin)
            files = {"sites.csv": b"Site,People\nLeeds,40\n"}
            return windows.enter_context(chromium.open(url, zone=who.zone, files=files, observe="tree"))

        yield start


@pytest.fixture(params=["roles", "coordinates"])
def play(request):
    """Plays moves as they are, and again with nothing but clicks on points and key presses."""

    def by_coordinates(window, action):
        if not isinstance(action, Click | Fill | Select):
            return window.play(action)
        window.evaluate("addEventListener('mousemove', (e) => (window.at = {x: e.clientX, y: e.clientY}))")
        window.play(Hover(**{name: getattr(action, name) for name in Target.model_fields}))
        seen = window.play(Click(**window.evaluate("window.at")))
        if isinstance(action, Select):
            return by_coordinates(window, Click(role="option", name=action.option))
        return window.play(Press(key="Control+a"), Type(text=action.text)) if action.type == "fill" else seen

    def run(window, *actions):
        if request.param == "roles":
            return window.play(*actions)
        return [by_coordinates(window, action) for action in actions][-1]

    return run
