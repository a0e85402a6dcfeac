"""`module:callable`: a user's Python function, plain or async."""

import asyncio
import ctypes
import inspect
import sys
import threading
import traceback
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial, reduce
from importlib import import_module
from pathlib import Path
from typing import Any

from deskgym.agents.base import Agent, Attempt, as_finish
from deskgym.errors import AgentError, BadInput, DeskgymError
from deskgym.spec.actions import Finish, Observation
from deskgym.spec.base import unknown
from deskgym.spec.control import Tool
from deskgym.spec.task import Mode


@dataclass(frozen=True)
class Turn:
    """A step as the agent may know it: no reward, and no verdict."""

    observation: Observation
    done: bool


@dataclass(frozen=True)
class View:
    """An episode as the agent may know it."""

    url: str
    observe: Callable[[], Any]
    step: Callable[[object], Any]
    files: list[str]
    context_options: dict[str, Any]
    mode: Mode
    tools: list[Tool]
    token: str | None


class _TimeIsUp(BaseException):
    """Not an `Exception`, so that an agent's own retry loop lets it through."""


class Function(Agent):
    sight = "both"
    uses_our_browser = False

    def __init__(self, function: Callable[..., Any], name: str) -> None:
        self._function = function
        self._spread = _accepts(self._function, 4) and not _accepts(self._function, 2)
        if not (self._spread or _accepts(self._function, 2)):
            raise BadInput(f"{name} must take (prompt, episode) or (prompt, url, observe, step).")
        self._is_async = any(
            map(inspect.iscoroutinefunction, (self._function, type(self._function).__call__))
        )

    async def play(self, attempt: Attempt) -> Finish:
        episode, loop = attempt.episode, asyncio.get_running_loop()

        def offered(work: Coroutine[Any, Any, Any]) -> Any:
            return work if self._is_async else asyncio.run_coroutine_threadsafe(work, loop).result()

        async def step(action: object) -> Turn:
            taken = await episode.step(action)
            return Turn(taken.observation, taken.done)

        view = View(
            url=episode.url,
            observe=lambda: offered(episode.observe()),
            step=lambda action: offered(step(action)),
            files=list(episode.files),
            context_options=episode.context_options,
            mode=episode.mode,
            tools=episode.tools,
            token=episode.token,
        )
        arguments = (view.url, view.observe, view.step) if self._spread else (view,)
        call = partial(self._function, episode.prompt, *arguments)
        try:
            return as_finish(await (call() if self._is_async else _on_a_thread(call)))
        except DeskgymError:
            raise
        except (Exception, SystemExit) as error:
            raise AgentError(f"The agent raised {_located(error)}") from error


async def _on_a_thread(call: Callable[[], object]) -> object:
    """A pool's thread would keep the process alive for as long as an agent hangs."""
    result: Future[object] = Future()
    result.set_running_or_notify_cancel()

    def work() -> None:
        try:
            result.set_result(call())
        except _TimeIsUp:
            pass
        except (Exception, SystemExit) as error:
            known = isinstance(error, DeskgymError)
            result.set_exception(error if known else AgentError(f"The agent raised {_located(error)}"))

    thread = threading.Thread(target=work, name="deskgym-agent", daemon=True)
    thread.start()
    try:
        return await asyncio.wrap_future(result)
    finally:
        if not result.done() and thread.ident:
            # Python's only way to stop a thread. It lands when the thread next runs Python code.
            ctypes.pythonapi.PyThreadState_SetAsyncExc(
                ctypes.c_ulong(thread.ident), ctypes.py_object(_TimeIsUp)
            )


def _located(error: BaseException) -> str:
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__}: {error} ({Path(frame.filename).name}, line {frame.lineno})"


def _accepts(function: Callable[..., Any], count: int) -> bool:
    try:
        inspect.signature(function).bind(*range(count))
    except (TypeError, ValueError):
        return False
    return True


def imported(module: str, name: str) -> Callable[..., Any]:
    if str(Path.cwd()) not in sys.path[:1]:
        sys.path.insert(0, str(Path.cwd()))
    try:
        loaded = import_module(module.removesuffix(".py").replace("/", "."))
    except ModuleNotFoundError as error:
        raise BadInput(
            f"The agent's module {module!r} can't be imported from {Path.cwd()}: {error}."
        ) from None
    except Exception as error:
        raise BadInput(f"Importing {module!r} raised {_located(error)}") from None
    try:
        function: Callable[..., Any] = reduce(getattr, name.split("."), loaded)  # type: ignore[assignment]
    except AttributeError:
        public = [key for key, value in vars(loaded).items() if callable(value) and not key.startswith("_")]
        raise BadInput(unknown(f"callable in {module}", name, public)) from None
    return function
