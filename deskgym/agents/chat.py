"""`openai:MODEL`: any OpenAI-compatible chat endpoint, given our actions or the episode's tools."""

import base64
from collections import deque
from typing import Any

import openai
from openai.types.chat import ChatCompletionMessage

from deskgym.agents import endpoint
from deskgym.agents.base import Agent, Attempt
from deskgym.aio.storable import storable
from deskgym.errors import AgentError
from deskgym.spec import chat
from deskgym.spec.actions import Finish, Observation
from deskgym.spec.chat import Message

HISTORY_TURNS = 20


class Chat(Agent):
    def __init__(
        self,
        model: str,
        *,
        screenshots: bool,
        client: openai.AsyncOpenAI | None = None,
        instructions: str | None = None,
    ) -> None:
        self._client = client or openai.AsyncOpenAI(
            api_key=endpoint.key("OPENAI"), max_retries=endpoint.RETRIES
        )
        self._model, self._screenshots, self._instructions = model, screenshots, instructions

    async def play(self, attempt: Attempt) -> Finish:
        episode = attempt.episode
        by_tools, tools = episode.mode == "tools", chat.tools(episode.mode, episode.tools)
        opening = chat.opening(episode.mode, episode.prompt, episode.files)
        opening[0]["content"] = self._instructions or opening[0]["content"]
        turns: deque[list[Message]] = deque(maxlen=HISTORY_TURNS)
        seen = await episode.observe()
        while not episode.done:
            history = [message for turn in turns for message in turn]
            page = [] if by_tools else [self._page(seen)]
            reply = await self._ask([*opening, *history, *page], tools, attempt)
            call = next((call for call in reply.tool_calls or [] if call.type == "function"), None)
            if call is None:
                return Finish(answer=storable(reply.content))
            action = chat.action(call.function.name, call.function.arguments, episode.mode)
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
        where = f"The model at {self._client.base_url}"
        request = self._client.chat.completions.create(model=self._model, messages=messages, tools=tools)
        completion = await endpoint.reply(request, attempt, where, openai.OpenAIError)
        if not getattr(completion, "choices", None) or not completion.choices[0].message:
            raise AgentError(f"{where} sent something that is not a chat completion.")
        if used := completion.usage:
            endpoint.count(attempt, used.prompt_tokens, used.completion_tokens)
        choice = completion.choices[0]
        if choice.message.refusal or choice.finish_reason == "content_filter":
            raise AgentError(f"{where} refused: {choice.message.refusal or 'content filter'}")
        if choice.finish_reason == "length":
            raise AgentError(f"{where} was cut off at its token limit.")
        return choice.message

    async def close(self) -> None:
        await self._client.close()
