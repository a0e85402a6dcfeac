"""The control API over HTTP. Every refusal and failure becomes one of our errors."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Iterator
from contextlib import ExitStack, asynccontextmanager, contextmanager, suppress
from functools import cache
from typing import Any, TypeVar, cast
from urllib.parse import quote

import httpx
from pydantic import TypeAdapter, ValidationError

from deskgym import terminal
from deskgym.errors import AtCapacity, BadInput, DeskgymError, EpisodeEnded, ServerError
from deskgym.spec.base import Document, in_words
from deskgym.spec.control import Build, Problem

T = TypeVar("T")
D = TypeVar("D", bound=Document)

_TIMEOUT = httpx.Timeout(120, connect=10)
_BUILD_TIMEOUT = httpx.Timeout(900, connect=10)
_POLL_SECONDS = 0.5
_reader: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


def checked(kind: type[D], **fields: object) -> D:
    """Build a request from what a user passed."""
    try:
        return kind.model_validate(fields)
    except ValidationError as error:
        raise BadInput(in_words(error)) from None


def route(*parts: str) -> str:
    if any(not part.strip(".") for part in parts):
        raise BadInput("An id can't be empty.")
    return "/".join(quote(part, safe="") for part in parts)


class Api:
    def __init__(self, url: str, token: str) -> None:
        try:
            base = httpx.URL(url)
        except httpx.InvalidURL:
            base = httpx.URL()
        if base.scheme not in ("http", "https") or not base.host:
            raise BadInput(f"{url!r} is not a server's URL. One looks like http://127.0.0.1:8001.")
        if not (token and token.isascii() and token.isprintable() and " " not in token):
            raise BadInput("The token must be printable ASCII, with no spaces.")
        self.url = url.rstrip("/").removesuffix("/api/v1")
        self.settings: dict[str, Any] = {
            "base_url": f"{self.url}/api/v1/",
            "headers": {"Authorization": f"Bearer {token}", "Content-Type": "application/json"},
            "timeout": _TIMEOUT,
            # A proxy that the environment names can't reach this machine's loopback.
            "trust_env": base.host not in ("127.0.0.1", "localhost", "::1"),
        }
        self._http = httpx.AsyncClient(**self.settings, limits=httpx.Limits(max_connections=None))
        self._slow_calls = 0
        self._watcher: asyncio.Task[None] | None = None

    async def get(self, path: str, reply: type[T], *, builds: bool = False, **query: Any) -> T:
        return await self._call("GET", path, reply, builds, params=query)

    async def post(
        self, path: str, body: Document | None, reply: type[T], *, builds: bool = False, slow: bool = False
    ) -> T:
        """`builds` marks a call that may wait for a company to be built, and `slow` for a judge."""
        patience = {"timeout": _BUILD_TIMEOUT} if slow and not builds else {}
        content = body.model_dump_json() if body else "{}"
        return await self._call("POST", path, reply, builds, content=content, **patience)

    async def lines(self, path: str, body: Document) -> AsyncGenerator[str, None]:
        """A streamed reply, line by line."""
        request: dict[str, Any] = {"content": body.model_dump_json(), "timeout": _BUILD_TIMEOUT}
        with self._reaching():
            async with self._http.stream("POST", path, **request) as response:
                if not response.is_success:
                    await response.aread()
                    raise self._refusal(response)
                async for line in response.aiter_lines():
                    yield line

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        try:
            yield
        except httpx.HTTPError as error:
            cause = str(error) or type(error).__name__
            raise ServerError(f"The server at {self.url} does not answer: {cause}") from None

    async def _call(self, method: str, path: str, reply: type[T], builds: bool, **request: Any) -> T:
        with self._reaching():
            if builds:
                async with self._showing_builds():
                    response = await self._http.request(method, path, timeout=_BUILD_TIMEOUT, **request)
            else:
                response = await self._http.request(method, path, **request)
        if not response.is_success:
            raise self._refusal(response)
        try:
            return cast(T, _reader(reply).validate_json(response.content))
        except ValidationError as error:
            raise ServerError(f"{self.url} is no deskgym of this version: {in_words(error)}") from None

    def _refusal(self, response: httpx.Response) -> DeskgymError:
        status = response.status_code
        try:
            reason = Problem.model_validate_json(response.content).error
        except ValidationError:
            hint = " Is that the control port?" if status < 500 else ""
            return ServerError(f"The server at {self.url} answered {status} {response.reason_phrase}.{hint}")
        if status == 503:
            return AtCapacity(reason)
        if status == 409:
            return EpisodeEnded(reason)
        return BadInput(reason) if status in (400, 401, 403, 404) else ServerError(reason)

    @asynccontextmanager
    async def _showing_builds(self) -> AsyncIterator[None]:
        self._slow_calls += 1
        self._watcher = self._watcher or asyncio.create_task(self._watch_builds())
        try:
            yield
        finally:
            self._slow_calls -= 1
            if not self._slow_calls and self._watcher:
                self._watcher.cancel()
                self._watcher = None

    async def _watch_builds(self) -> None:
        bars: dict[str, terminal.Bar] = {}
        with ExitStack() as shown, suppress(DeskgymError):
            while True:
                await asyncio.sleep(_POLL_SECONDS)
                for build in await self.get("builds", list[Build]):
                    if build.company not in bars:
                        terminal.stderr.print(f"Building the company {build.company}. This happens once.")
                        bars[build.company] = shown.enter_context(terminal.bar(build.stage, build.total))
                    bars[build.company](f"{build.company}: {build.stage}", build.done, build.total)

    async def close(self) -> None:
        await self._http.aclose()
