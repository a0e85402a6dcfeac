"""What an upper app adds to the shared pages. Each app calls `register` from its `ready()`."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Any, TypeVar, cast

from django.http import HttpRequest

if TYPE_CHECKING:
    from apps.workplace.models import Record, Staff


def everyone(staff: "Staff") -> bool:
    return True


@dataclass(frozen=True, kw_only=True)
class Extension:
    order: int = 50


@dataclass(frozen=True)
class App(Extension):
    """An entry of the app switcher. It opens at its first tab, and is the default for `roles`."""

    key: str
    label: str
    icon: str
    description: str
    tone: str = "blue"
    roles: tuple[str, ...] = ()
    visible: Callable[["Staff"], bool] = everyone


@dataclass(frozen=True)
class Tab(Extension):
    """A link of the main navigation, current on every path under `url`. With no `apps` it is in all."""

    label: str
    url: str
    icon: str
    apps: tuple[str, ...] = ()
    visible: Callable[["Staff"], bool] = everyone
    count: Callable[["Staff"], int] | None = None
    switcher_only: bool = False


@dataclass(frozen=True)
class Hit:
    label: str
    url: str
    detail: str = ""


@dataclass(frozen=True)
class SearchSource(Extension):
    """A group of the global search. `find(staff, text, limit)` returns only what `staff` may see."""

    label: str
    icon: str
    find: Callable[["Staff", str, int], Sequence[Hit]]
    tone: str = "blue"


@dataclass(frozen=True)
class HomePanel(Extension):
    """A card of the home page, left out when `context` returns None."""

    template: str
    context: Callable[[HttpRequest], dict[str, Any] | None]
    side: bool = False


@dataclass(frozen=True)
class BarItem(Extension):
    """A control beside the top bar's clock, left out when `context` returns None."""

    template: str
    context: Callable[[HttpRequest], dict[str, Any] | None]


@dataclass(frozen=True)
class Entry:
    """One line of a timeline. `done_url` gives it a box that is ticked by a POST."""

    at: datetime
    title: str
    url: str = ""
    summary: str = ""
    body: str = ""
    upcoming: bool = False
    all_day: bool = False
    done_url: str = ""


@dataclass(frozen=True)
class TimelineSource(Extension):
    """One kind of activity. `entries(staff, record)` returns only what `staff` may see."""

    label: str
    icon: str
    entries: Callable[["Staff", "Record"], Iterable[Entry]]
    tone: str = "blue"


@dataclass(frozen=True)
class RecordButton(Extension):
    """Opens `url(staff, record)` as a dialog or as a page. It is left out when that returns None."""

    label: str
    icon: str
    url: Callable[["Staff", "Record"], str | None]
    dialog: bool = True
    post: bool = False
    """It acts at once, by a POST to the URL."""


@dataclass(frozen=True)
class Composer(RecordButton):
    """A button above a record's timeline."""


@dataclass(frozen=True)
class RecordAction(RecordButton):
    """A button in a record's header if `main`, else an item of its overflow menu."""

    main: bool = False


@dataclass(frozen=True)
class ListAction(Extension):
    """A button for a list's ticked rows. They are POSTed to `url(staff, model)`, which gives a dialog."""

    label: str
    url: Callable[["Staff", type[Any]], str | None]


@dataclass(frozen=True)
class RecordPanel(Extension):
    """A card of a record's page, left out when `context` returns None. `top` puts it under the header."""

    template: str
    context: Callable[[HttpRequest, "Record"], dict[str, Any] | None]
    top: bool = False


Kind = TypeVar("Kind", bound=Extension)
_REGISTERED: dict[type[Extension], list[Extension]] = defaultdict(list)


def register(*extensions: Extension) -> None:
    for extension in extensions:
        kept = _REGISTERED[type(extension)]
        if extension not in kept:
            kept.append(extension)
            kept.sort(key=lambda each: each.order)


def registered(kind: type[Kind]) -> list[Kind]:
    return cast(list[Kind], _REGISTERED[kind])
