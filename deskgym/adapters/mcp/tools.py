"""What an agent can call over MCP. No result holds a reward, a check or the episode's status."""

import asyncio
import base64
from collections.abc import Callable
from importlib.metadata import version
from typing import Any

import mcp_types as types
from mcp.server.lowlevel import Server

from deskgym.aio import Episode
from deskgym.errors import EpisodeEnded, Outage
from deskgym.spec import chat
from deskgym.spec.actions import Observation

_INSTRUCTIONS = """\
You work in a company that has a CRM, an inbox, a calendar and written policies.
Do the request below, and change nothing else. Follow the company's policies. {how}
When you are done, call finish. If you were asked a question, give the value alone as the answer.

{request}"""
_HOW = {
    "browser": "observe shows the page, and so does each action. Aim by a ref of the latest page.",
    "tools": "get_context says who you are and what time it is.",
}
_LOOKS = {
    "get_request": "Read what you have been asked to do. Call this first.",
    "observe": "Look at the current page.",
}
_ENDED = "The episode has ended. Call no more tools."


class Tools:
    def __init__(self, episode: Episode, ended: Callable[[], None] = lambda: None) -> None:
        """`ended` is called once the episode has its verdict, before the agent hears that it is over."""
        self._episode, self._ended = episode, ended
        self.used = False
        request = chat.request(episode.mode, episode.prompt, episode.files)
        self._instructions = _INSTRUCTIONS.format(how=_HOW[episode.mode], request=request)
        self._looks = ["get_request", "observe"] if episode.mode == "browser" else ["get_request"]
        self.server: Server[Any] = Server(
            "deskgym",
            version=version("deskgym"),
            instructions=self._instructions,
            on_list_tools=self._list,
            on_call_tool=self._call,
        )

    async def _list(self, _context: object, _page: object) -> types.ListToolsResult:
        nothing = {"type": "object", "properties": {}}
        functions = [
            {"name": name, "description": _LOOKS[name], "parameters": nothing} for name in self._looks
        ]
        functions += [
            tool["function"] for tool in chat.tools(self._episode.mode, self._episode.tools, by_role=True)
        ]
        tools = [
            types.Tool(name=each["name"], description=each["description"], input_schema=each["parameters"])
            for each in functions
        ]
        return types.ListToolsResult(tools=tools)

    async def _call(self, _context: object, call: types.CallToolRequestParams) -> types.CallToolResult:
        self.used = True
        # A client can cancel a call, which must not leave an action done and unrecorded.
        return await asyncio.shield(self._answer(call.name, call.arguments or {}))

    async def _answer(self, name: str, arguments: dict[str, Any]) -> types.CallToolResult:
        episode = self._episode
        if name == "get_request":
            return _said(self._instructions)
        try:
            if name in self._looks:
                return self._shown(await episode.observe())
            step = await episode.step(chat.action(name, arguments, episode.mode))
        except EpisodeEnded:
            return _said(_ENDED, failed=True)
        except Outage:
            # Its cause is for the launcher, who finds it in the verdict.
            return _said(_ENDED, failed=name != "finish")
        finally:
            if episode.done:
                self._ended()
        return _said(_ENDED) if step.done else self._shown(step.observation)

    def _shown(self, seen: Observation) -> types.CallToolResult:
        lines = [chat.outcome(seen)] if seen.error or seen.result is not None else []
        if self._episode.mode == "browser":
            lines.append(chat.page(seen))
        result = _said("\n".join(lines) or "Done.", failed=bool(seen.error))
        if seen.screenshot:
            image = base64.b64encode(seen.screenshot).decode()
            result.content.append(types.ImageContent(type="image", data=image, mime_type="image/jpeg"))
        return result


def _said(text: str, *, failed: bool = False) -> types.CallToolResult:
    return types.CallToolResult(content=[types.TextContent(type="text", text=text)], is_error=failed)
