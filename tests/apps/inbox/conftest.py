import pytest

from apps.inbox.delivery import deliver
from apps.inbox.models import Conversation, Mailbox
from apps.workplace.transactions import writing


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


@pytest.fixture
def mail(browse, cast):
    """`mail(path)` is a tab in which Ravi, or someone else, is signed in."""

    def start(path="/mail/", who=cast.ravi, skin="harbor"):
        return browse(who, path, skin, files={"sites.csv": b"Site,People\nLeeds,40\n"})

    return start
