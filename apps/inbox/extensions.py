"""Where the apps above the inbox plug into it. Each appends to these lists when it is ready."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from apps.inbox.models import Message
from apps.workplace.models import Record, Staff
from apps.workplace.requests import DeskRequest


@dataclass(frozen=True)
class Person:
    """Someone who can be written to."""

    address: str
    name: str = ""
    detail: str = ""
    """What tells namesakes apart, such as their company."""
    fields: Mapping[str, str] = field(default_factory=dict)
    """Values for a template's merge fields."""


@dataclass(frozen=True)
class Action:
    """An item in a message's menu, which opens the dialog at `url`."""

    label: str
    icon: str
    url: str


directories: list[Callable[[Collection[str]], Iterable[Person]]] = []
"""Who has these lower-cased addresses. Mail to an outside address that nobody knows bounces."""

suggesters: list[Callable[[Staff, str], Iterable[Person]]] = []
"""A few people whom the user may mean by the text typed into To, Cc or Bcc."""

panels: list[Callable[[DeskRequest, Sequence[Message]], str]] = []
"""Safe HTML for the side of an open conversation, from the messages that the user can read; or nothing."""

cards: list[Callable[[DeskRequest, Sequence[Message]], Mapping[int, str]]] = []
"""Safe HTML to show above a message's body, such as an invitation, by the message's id."""

actions: list[Callable[[Staff, Message], Iterable[Action]]] = []
"""What else the user can do with a message. It runs once for each message, so it makes no query."""

listeners: list[Callable[[Message], None]] = []
"""Told of each message once it has been delivered, in the same transaction."""

correspondents: list[Callable[[Record], Iterable[str]]] = []
"""Besides its own `email`, the addresses whose mail is on a record's timeline: the main one first."""

log_targets: dict[type[Record], str] = {}
"""The kinds of record that a message can be logged to, each with the URL of its lookup."""
