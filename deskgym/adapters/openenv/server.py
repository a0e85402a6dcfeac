"""OpenEnv's own application, over one gym."""

import asyncio
from contextlib import AbstractAsyncContextManager
from functools import partial

from fastapi import Request
from fastapi.responses import JSONResponse
from openenv.core.env_server.http_server import create_fastapi_app
from openenv.core.env_server.types import ConcurrencyConfig

from deskgym import aio
from deskgym.adapters.hosting import hosted
from deskgym.adapters.openenv.environment import NAME, DeskEnvironment
from deskgym.adapters.openenv.messages import DeskAction, DeskObservation, DeskState
from deskgym.errors import DeskgymError, Outage


def serving(
    gym: aio.Gym, host: str, port: int, *, sessions: int, idle: float
) -> AbstractAsyncContextManager[str]:
    """Gives the URL."""
    app = create_fastapi_app(
        partial(DeskEnvironment, gym, asyncio.get_running_loop()),
        DeskAction,
        DeskObservation,
        concurrency_config=ConcurrencyConfig(max_concurrent_envs=sessions, session_timeout=idle),
        env_name=NAME,
        state_cls=DeskState,
    )
    app.add_exception_handler(DeskgymError, _refusal)
    return hosted("OpenEnv", app, host, port)


def _refusal(_: Request, error: Exception) -> JSONResponse:
    return JSONResponse({"detail": str(error)}, 503 if isinstance(error, Outage) else 400)
