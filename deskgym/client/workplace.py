"""The workplace's API, which tool-mode episodes use in place of a browser."""

import json
from typing import Any

import httpx

from deskgym.errors import EpisodeEnded, ServerError
from deskgym.spec.actions import Call, Observation
from deskgym.spec.control import EpisodeInfo, Tool

_TIMEOUT = httpx.Timeout(120, connect=10)


class Workplace:
    """One pool of connections for all of a gym's episodes."""

    def __init__(self, *, trust_env: bool) -> None:
        self._trust_env = trust_env
        self._http: httpx.AsyncClient | None = None

    async def tools(self, episode: EpisodeInfo) -> list[Tool]:
        body, error = await self._ask(episode, "GET", "tools")
        if error:
            raise ServerError(f"The workplace did not list its tools: {error}")
        return [Tool.model_validate(each) for each in body["tools"]]

    async def call(self, episode: EpisodeInfo, action: Call) -> Observation:
        url = f"/api/tools/{action.tool}"
        try:
            content = json.dumps(action.arguments)
        except ValueError:
            return Observation(url=url, error="A number must be finite and below 2^53.")
        body, error = await self._ask(episode, "POST", f"tools/{action.tool}", content)
        return Observation(url=url, result=body, error=error)

    async def _ask(
        self, episode: EpisodeInfo, method: str, path: str, content: str = ""
    ) -> tuple[Any, str | None]:
        """A result or an error. Whatever the agent can provoke, a 500 included, is no outage."""
        if self._http is None:
            limits = httpx.Limits(max_connections=None)
            self._http = httpx.AsyncClient(timeout=_TIMEOUT, limits=limits, trust_env=self._trust_env)
        headers = {"Authorization": f"Bearer {episode.token}", "Content-Type": "application/json"}
        try:
            response = await self._http.request(method, episode.url + path, content=content, headers=headers)
            body: dict[str, Any] = response.json()
        except (httpx.HTTPError, ValueError) as error:
            cause = str(error) or type(error).__name__
            raise ServerError(f"The workplace at {episode.url} does not answer: {cause}") from None
        if response.status_code == httpx.codes.GONE:
            raise EpisodeEnded(f"The episode {episode.id} has ended.")
        if response.status_code == httpx.codes.UNAUTHORIZED:
            raise ServerError(f"The workplace at {episode.url} does not know this episode.")
        return (body, None) if response.is_success else (None, body.get("error", response.reason_phrase))

    async def close(self) -> None:
        if self._http:
            await self._http.aclose()
