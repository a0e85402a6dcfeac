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
from deskgym.aio import Episode
from deskgym.aio.storable import storable
from deskgym.errors import AgentError, BadInput
from deskgym.spec.actions import ACTION_TYPES, Finish, Observation, actions_of
from deskgym.spec.control import Usage

HISTORY_TURNS = 20
_TREE_CHARACTERS = 60_000
_REPLY_SECONDS = 300
_RETRIES = 2
_INSTRUCTIONS = """\
You work in a company's web workplace, which has a CRM, an inbox, a calendar and written policies.
Do the request below, and change nothing else. Follow the company's policies.
Each turn shows the current page. Call exactly one tool. Aim at an element by its ref in the current tree.
Earlier pages are not shown again, so write down the facts that you will need before you call the tool.
When you are done, call finish. If you were asked a question, give the value alone as the answer."""
_TOOL_INSTRUCTIONS = """\
You work in a company that has a CRM, an inbox, a calendar and written policies, which you reach by tools.
Do the request below, and change nothing else. Follow the company's policies.
Call one tool at a time. get_context says who you are and what time it is.
When you are done, call finish. If you were asked a question, give the value alone as the answer."""

Message = dict[str, Any]


def _tool(name: str) -> Message:
    """Models aim by ref or by point, which keeps each schema flat and short."""
    schema = ACTION_TYPES[name].model_json_schema()
    aim = {"ref": {"type": "string"}, "x": {"type": "number"}, "y": {"type": "number"}}
    simpler = aim | {
        "to": {"type": "object", "properties": aim},
        "answer": {"type": "string"},
        "outcome": {"type": "string", "enum": ["done", "declined", "could_not"]},
    }
    properties = {
        key: simpler.get(key) or {part: field[part] for part in ("type", "enum") if part in field}
        for key, field in schema["properties"].items()
        if key not in ("type", "role", "name", "containing", "within", "nth")
    }
    parameters = {"type": "object", "properties": properties, "required": schema.get("required", [])}
    function = {"name": name, "description": schema["description"], "parameters": parameters}
    return {"type": "function", "function": function}


class Chat(Agent):
    def __init__(self, model: str, *, screenshots: bool) -> None:
        key = os.environ.get("OPENAI_API_KEY")
        if not key and not os.environ.get("OPENAI_BASE_URL"):
            raise BadInput("Set OPENAI_API_KEY, or OPENAI_BASE_URL for an endpoint of your own.")
        self._client = openai.AsyncOpenAI(api_key=key or "unused", max_retries=_RETRIES)
        self._model, self._screenshots = model, screenshots

    async def play(self, attempt: Attempt) -> Finish:
        episode = attempt.episode
        by_tools, tools = episode.mode == "tools", _tools(episode)
        opening = [
            {"role": "system", "content": _TOOL_INSTRUCTIONS if by_tools else _INSTRUCTIONS},
            {"role": "user", "content": episode.prompt + _files(episode)},
        ]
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
            turns.append([said, {"role": "tool", "tool_call_id": call.id, "content": _outcome(seen)}])
        return Finish()

    def _page(self, seen: Observation) -> Message:
        tree = seen.tree or ""
        if len(tree) > _TREE_CHARACTERS:
            tree = f"{tree[:_TREE_CHARACTERS]}\n(The rest of the page is left out.)"
        text = f"The current page is {seen.url}\n{tree}"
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


def _tools(episode: Episode) -> list[Message]:
    own = [{"type": "function", "function": tool.model_dump()} for tool in episode.tools]
    return [*own, *(_tool(name) for name in actions_of(episode.mode) if name != "call")]


def _files(episode: Episode) -> str:
    if episode.mode == "tools":
        texts = (
            f"\n\nThe file {name}:\n{file.decode(errors='replace')}" for name, file in episode.files.items()
        )
        return "".join(text[:_TREE_CHARACTERS] for text in texts)
    return f"\n\nFiles that you can upload: {', '.join(episode.files)}" if episode.files else ""


def _outcome(seen: Observation) -> str:
    if seen.error or seen.result is None:
        return f"Error: {seen.error}" if seen.error else f"Done. The page is {seen.url}"
    text = json.dumps(seen.result, ensure_ascii=False, separators=(",", ":"))
    return text[:_TREE_CHARACTERS] + "\n(The rest is left out.)" * (len(text) > _TREE_CHARACTERS)


def _action(name: str, arguments: str, mode: str) -> Message | str:
    """The tool call as an action. A broken one stays text, which the episode counts as malformed."""
    try:
        given = json.loads(arguments or "{}")
        if mode == "tools" and name not in ("wait", "ask", "finish"):
            return {"type": "call", "tool": name, "arguments": given}
        return {key: value for key, value in given.items() if value is not None} | {"type": name}
    except (ValueError, TypeError, AttributeError, RecursionError):
        return f"{name}({arguments})"
