"""`anthropic-computer:MODEL`: the computer toolset of Anthropic's Messages API."""

from functools import partial
from typing import Any

from deskgym.adapters import needs_extra
from deskgym.agents import endpoint
from deskgym.agents.base import Agent, Attempt
from deskgym.agents.computer import INSTRUCTIONS, Screen, functions
from deskgym.aio.storable import storable
from deskgym.errors import AgentError
from deskgym.spec import chat
from deskgym.spec.actions import Finish
from deskgym.spec.chat import Message

with needs_extra("anthropic"):
    import anthropic
    from anthropic.types import ToolUseBlock

MOST_SCREENSHOTS, KEPT_SCREENSHOTS = 20, 5
_MAX_TOKENS = 8192
_TOOLSET = {"type": "computer_toolset_20260801", "configs": {"zoom": {"enabled": False}}}
_SKIPPED = "Not executed: an earlier computer action in this turn failed."


class AnthropicComputer(Agent):
    sight = "screenshot"

    def __init__(self, model: str) -> None:
        key = endpoint.key("ANTHROPIC")
        self._client = anthropic.AsyncAnthropic(api_key=key, max_retries=endpoint.RETRIES)
        self._model = model
        own = (
            {"name": each["name"], "description": each["description"], "input_schema": each["parameters"]}
            for each in functions()
        )
        self._tools: Any = [_TOOLSET, *own]

    async def play(self, attempt: Attempt) -> Finish:
        episode = attempt.episode
        screen, shown = Screen(attempt, await episode.observe()), _Screenshots()
        request = _text(chat.request(episode.mode, episode.prompt, episode.files))
        messages: list[Message] = [{"role": "user", "content": [request, shown.add(screen)]}]
        while screen.wants_a_reply():
            reply = await self._ask(messages, attempt)
            calls = [block for block in reply.content if block.type == "tool_use"]
            if not calls:
                said = "".join(block.text for block in reply.content if block.type == "text")
                return Finish(answer=storable(said or None))
            results: list[Message] = []
            for call in calls:
                skipped = bool(results) and results[-1]["is_error"]
                problem = _SKIPPED if skipped else await _play(call, screen)
                content = [_text(problem or _outcome(call, screen))]
                if not problem and (call is calls[-1] or call.name == "screenshot"):
                    content.append(shown.add(screen))
                family = {"toolset_name": call.toolset_name} if call.toolset_name else {}
                result = {"type": "tool_result", "tool_use_id": call.id, "is_error": bool(problem)}
                results.append({**result, **family, "content": content})
            messages += [
                {"role": "assistant", "content": reply.content},
                {"role": "user", "content": results},
            ]
        return screen.finish or Finish()

    async def _ask(self, messages: Any, attempt: Attempt) -> anthropic.types.Message:
        where = f"The model at {self._client.base_url}"
        request = self._client.messages.create(
            model=self._model,
            max_tokens=_MAX_TOKENS,
            system=INSTRUCTIONS,
            messages=messages,
            tools=self._tools,
            cache_control={"type": "ephemeral"},
        )
        reply = await endpoint.reply(request, attempt, where, anthropic.AnthropicError)
        if not isinstance(getattr(reply, "content", None), list):
            raise AgentError(f"{where} sent something that is not a message.")
        if used := reply.usage:
            read = (used.input_tokens, used.cache_read_input_tokens, used.cache_creation_input_tokens)
            endpoint.count(attempt, sum(filter(None, read)), used.output_tokens)
        if reply.stop_reason == "refusal":
            raise AgentError(f"{where} refused.")
        if reply.stop_reason not in ("end_turn", "tool_use", "stop_sequence", None):
            raise AgentError(f"{where} was cut off: {reply.stop_reason}.")
        return reply

    async def close(self) -> None:
        await self._client.close()


class _Screenshots:
    """The images in one conversation. Old ones go many at a time, since each edit voids the prompt cache."""

    def __init__(self) -> None:
        self._blocks: list[Message] = []

    def add(self, screen: Screen) -> Message:
        source = {"type": "base64", "media_type": "image/jpeg", "data": screen.image}
        self._blocks.append({"type": "image", "source": source})
        if len(self._blocks) > MOST_SCREENSHOTS:
            for block in self._blocks[:-KEPT_SCREENSHOTS]:
                block.clear()
                block.update(_text("(An earlier screenshot is left out.)"))
            del self._blocks[:-KEPT_SCREENSHOTS]
        return self._blocks[-1]


async def _play(call: ToolUseBlock, screen: Screen) -> str | None:
    # The toolset has a `wait` and so have we: the name alone does not say whose a call is.
    if not call.toolset_name:
        return await screen.call(call.name, call.input)
    translate = partial(screen.translator.anthropic, call.name, call.input)
    return await screen.do({"name": call.name, "input": call.input}, translate)


def _outcome(call: ToolUseBlock, screen: Screen) -> str:
    if not call.toolset_name:
        return chat.outcome(screen.seen)
    return "X={:g},Y={:g}".format(*screen.translator.pointer) if call.name == "cursor_position" else "Done."


def _text(text: str) -> Message:
    return {"type": "text", "text": text}
