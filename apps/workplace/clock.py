"""The one simulated clock. It moves only when someone waits, and timers fire as it does."""

from collections.abc import Callable
from datetime import date, datetime, timedelta
from typing import TYPE_CHECKING, cast

from django.apps import apps
from django.utils import timezone

from apps.workplace.transactions import Actor, state, writing

if TYPE_CHECKING:
    from apps.workplace.models import Timer

Handler = Callable[[int], None]
_handlers: dict[str, Handler] = {}


def now() -> datetime:
    return state().now


def today() -> date:
    """The date in the active time zone, which in a request is the user's."""
    return timezone.localtime(now()).date()


def on_timer(kind: str) -> Callable[[Handler], Handler]:
    """Register what a kind of timer does. The handler gets the id of the timer's subject."""

    def register(handler: Handler) -> Handler:
        _handlers[kind] = handler
        return handler

    return register


def set_timer(kind: str, subject: int, due: datetime) -> None:
    """Fire once at `due`, in place of any earlier timer. Its effects belong to whoever acts now."""
    if kind not in _handlers:
        raise LookupError(f"No handler is registered for timers of kind {kind!r}.")
    with writing():
        cancel_timer(kind, subject)
        _timers().objects.create(kind=kind, subject=subject, due=due, actor=state().actor)


def cancel_timer(kind: str, subject: int) -> None:
    _timers().objects.filter(kind=kind, subject=subject).delete()


def advance(span: timedelta) -> datetime:
    """Let time pass, and fire each timer at its own moment."""
    with writing():
        end = now() + span
        while timer := _timers().objects.filter(due__lte=end).order_by("due", "id").first():
            _move_to(max(timer.due, now()))
            with writing(cast(Actor, timer.actor)):
                timer.delete()
                _handlers[timer.kind](timer.subject)
        _move_to(end)
    return end


def _move_to(moment: datetime) -> None:
    current = state()
    current.now, current.batch = moment, current.batch + 1
    current.save(update_fields=["now", "batch"])


def _timers() -> "type[Timer]":
    return apps.get_model("workplace.Timer")
