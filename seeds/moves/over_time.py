"""Moves for work over time: waiting, asking, and mail that has not come yet when the task is written."""

from datetime import datetime, timedelta
from typing import Any

from deskgym.spec.actions import Action, Ask, Wait
from deskgym.spec.references import result_of
from seeds.moves import inbox, tools


def wait(*, hours: int = 0, days: int = 0) -> list[Action]:
    return [Wait(minutes=60 * (hours + 24 * days))]


def wait_past(moment: datetime, now: datetime) -> list[Action]:
    return [Wait(minutes=(moment - now) // timedelta(minutes=1) + 5)]


def ask(question: str) -> list[Action]:
    return [Ask(text=question)]


def read_latest(sender: Any) -> list[Action]:
    """From any page: the newest conversation with mail from this person."""
    return [*inbox.open_inbox(), *inbox.search(f'from:"{sender.name}"'), *inbox.open_conversation(nth=0)]


def fetch_latest(sender: Any) -> list[Action]:
    """The same in tool mode."""
    newest = result_of("search_mail", "conversations.0.id")
    return [*tools.call("search_mail", query=f'from:"{sender.name}"'), *tools.call("read_mail", id=newest)]
