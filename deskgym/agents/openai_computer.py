"""`openai-computer:MODEL`: the computer tool of OpenAI's Responses API."""

from functools import partial
from typing import Any

import openai

from deskgym.agents import endpoint
from deskgym.agents.base import Agent, Attempt
from deskgym.agents.computer import INSTRUCTIONS, Screen, functions
from deskgym.aio.storable import storable
from deskgym.errors import AgentError, BadInput
from deskgym.spec import chat
from deskgym.spec.actions import Finish
from deskgym.spec.chat import Message

try:
    from openai.types.responses import Response, ResponseComputerToolCall
except ImportError:
    raise BadInput(
        f"openai {openai.__version__} has no Responses API. Run: pip install --upgrade openai"
    ) from None


class OpenAIComputer(Agent):
    sight = "screenshot"

    def __init__(self, model: str) -> None:
        self._client = openai.AsyncOpenAI(api_key=endpoint.key("OPENAI"), max_retries=endpoint.RETRIES)
        self._model = model
        own = ({"type": "function", "strict": False, **function} for function in functions())
        self._tools: Any = [{"type": "computer"}, *own]

    async def play(self, attempt: Attempt) -> Finish:
        episode = attempt.episode
        screen = Screen(attempt, await episode.observe())
        news: list[Message] = [
            {"role": "user", "content": chat.request(episode.mode, episode.prompt, episode.files)}
        ]
        previous: Message = {}
        while screen.wants_a_reply():
            response = await self._ask(news, previous, attempt)
            previous = {"previous_response_id": response.id}
            news, problems = [], []
            for item in response.output:
                if item.type == "computer_call":
                    if problem := await _play(item, screen):
                        problems.append({"role": "user", "content": f"Error: {problem}"})
                    news.append(_screenshot(item, screen))
                elif item.type == "function_call":
                    await screen.call(item.name, item.arguments)
                    output = chat.outcome(screen.seen)
                    news.append({"type": "function_call_output", "call_id": item.call_id, "output": output})
            if not news:
                return Finish(answer=storable(response.output_text or None))
            # A computer call's output has room for a screenshot alone.
            news += problems
        return screen.finish or Finish()

    async def _ask(self, news: Any, previous: Message, attempt: Attempt) -> Response:
        where = f"The model at {self._client.base_url}"
        request = self._client.responses.create(
            model=self._model,
            instructions=INSTRUCTIONS,
            input=news,
            tools=self._tools,
            truncation="auto",
            **previous,
        )
        response: Response = await endpoint.reply(request, attempt, where, openai.OpenAIError)
        if not isinstance(getattr(response, "output", None), list):
            raise AgentError(f"{where} sent something that is not a response.")
        if used := response.usage:
            endpoint.count(attempt, used.input_tokens, used.output_tokens)
        if response.error:
            raise AgentError(f"{where} failed: {response.error.message}")
        if response.status not in ("completed", None):
            reason = response.incomplete_details and response.incomplete_details.reason
            raise AgentError(f"{where} was cut off: {reason or response.status}.")
        for part in (part for item in response.output if item.type == "message" for part in item.content):
            if part.type == "refusal":
                raise AgentError(f"{where} refused: {part.refusal}")
        return response

    async def close(self) -> None:
        await self._client.close()


async def _play(call: ResponseComputerToolCall, screen: Screen) -> str | None:
    """A batch was planned as a whole, so it stops at its first failure."""
    given = call.model_dump(exclude_none=True, warnings=False)
    for action in given.get("actions") or [given.get("action")]:
        if problem := await screen.do(action, partial(screen.translator.openai, action)):
            return problem
    return None


def _screenshot(call: ResponseComputerToolCall, screen: Screen) -> Message:
    image = {"type": "computer_screenshot", "image_url": f"data:image/jpeg;base64,{screen.image}"}
    output: Message = {"type": "computer_call_output", "call_id": call.call_id, "output": image}
    # The API goes no further until these are acknowledged, and nothing in the workplace is real.
    if checks := call.pending_safety_checks:
        output["acknowledged_safety_checks"] = [check.model_dump(exclude_none=True) for check in checks]
    return output
