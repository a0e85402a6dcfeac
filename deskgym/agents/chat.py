"""`openai:MODEL`: any OpenAI-compatible chat endpoint, given our actions or the episode's tools."""

import asyncio
import base64
import json
import os
from collections import deque
from typing import Any

import openai
from openai.types.chat import ChatCompletionMessage

from deskgym.agents.base import Agent, Attempt
from deskgym.aio.storable import storable
from deskgym.errors import AgentError, BadInput
from deskgym.spec import chat
from deskgym.spec.actions import Finish, Observation
from deskgym.spec.chat import Message
from deskgym.spec.control import Usage

HISTORY_TURNS = 20
_REPLY_SECONDS = 300
_RETRIES = 2


class Chat(Agent):
    def __init__(self, model: str, *, screenshots: bool) -> None:
        key = os.environ.get("OPENAI_API_KEY")
        if not key and not os.environ.get("OPENAI_BASE_URL"):
            raise BadInput("Set OPENAI_API_KEY, or OPENAI_BASE_URL for an endpoint of your own.")
        self._client = openai.AsyncOpenAI(api_key=key or "unused", max_retries=_RETRIES)
        self._model, self._screenshots = model, screenshots

    async def play(self, attempt: Attempt) -> Finish:
        episode = attempt.episode
        by_tools, tools = episode.mode == "tools", chat.tools(episode.mode, episode.tools)
        opening = chat.opening(episode.mode, episode.prompt, episode.files)
        turns: deque[list[Message]] = deque(maxlen=HISTORY_TURNS)
        seen = await episode.observe()
        while not episode.done:
            history = [message for turn in turns for message in turn]
            page = [] if by_tools else [self._page(seen)]
            reply = await self._ask([*opening, *history, *page], tools, attempt)
            call = next((call for call in reply.tool_calls or [] if call.type == "function"), None)
            if call is None:
                return Finish(answer=storable(reply.content))
            action = _action(call.function.name, call.function.arguments, episode.mode)
            if isinstance(action, dict) and action["type"] == "finish":
                try:
                    return Finish.model_validate(action)
                except ValueError:
                    pass
            seen = (await episode.step(action)).observation
            # Servers parse the history's arguments again, and refuse a request in which they are broken.
            arguments = call.function.arguments if isinstance(action, dict) else "{}"
            made = {"id": call.id, "type": "function"}
            made_call = made | {"function": {"name": call.function.name, "arguments": arguments}}
            said = {"role": "assistant", "content": storable(reply.content or ""), "tool_calls": [made_call]}
            turns.append([said, {"role": "tool", "tool_call_id": call.id, "content": chat.outcome(seen)}])
        return Finish()

    def _page(self, seen: Observation) -> Message:
        text = chat.page(seen)
        if not (self._screenshots and seen.screenshot):
            return {"role": "user", "content": text}
        image = {"url": f"data:image/jpeg;base64,{base64.b64encode(seen.screenshot).decode()}"}
        parts = [{"type": "text", "text": text}, {"type": "image_url", "image_url": image}]
        return {"role": "user", "content": parts}

    async def _ask(self, messages: Any, tools: Any, attempt: Attempt) -> ChatCompletionMessage:
        # Were a silent endpoint to use up the episode's time, its outage would be graded as a failure.
        seconds = min(_REPLY_SECONDS, attempt.seconds / 2)
        where = f"The model at {self._client.base_url}"
        try:
            async with asyncio.timeout(seconds):
                completion = await self._client.chat.completions.create(
                    model=self._model, messages=messages, tools=tools
                )
        except TimeoutError:
            raise AgentError(f"{where} gave no reply in {seconds:g} seconds.") from None
        except (openai.OpenAIError, ValueError) as error:
            raise AgentError(f"{where} failed: {str(error)[:500]}") from None
        if not getattr(completion, "choices", None) or not completion.choices[0].message:
            raise AgentError(f"{where} sent something that is not a chat completion.")
        if used := completion.usage:
            attempt.usage = Usage(
                input_tokens=attempt.usage.input_tokens + (used.prompt_tokens or 0),
                output_tokens=attempt.usage.output_tokens + (used.completion_tokens or 0),
            )
        choice = completion.choices[0]
        if choice.message.refusal or choice.finish_reason == "content_filter":
            raise AgentError(f"{where} refused: {choice.message.refusal or 'content filter'}")
        if choice.finish_reason == "length":
            raise AgentError(f"{where} was cut off at its token limit.")
        return choice.message

    async def close(self) -> None:
        await self._client.close()


def _action(name: str, arguments: str, mode: str) -> Message | str:
    """The tool call as an action. A broken one stays text, which the episode counts as malformed."""
    try:
        given = json.loads(arguments or "{}")
        if mode == "tools" and name not in ("wait", "ask", "finish"):
            return {"type": "call", "tool": name, "arguments": given}
        return {key: value for key, value in given.items() if value is not None} | {"type": name}
    except (ValueError, TypeError, AttributeError, RecursionError):
        return f"{name}({arguments})"
