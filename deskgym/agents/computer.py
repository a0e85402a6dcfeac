"""What the computer-use agents share: a model's calls in, and screenshots out."""

import base64
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from deskgym.adapters.computer_use import Translator
from deskgym.agents.base import Attempt
from deskgym.errors import BadInput
from deskgym.spec import chat
from deskgym.spec.actions import Finish, Observation
from deskgym.spec.chat import Message

INSTRUCTIONS = """\
You work in a company's web workplace, which has a CRM, an inbox, a calendar and written policies.
Do the request below, and change nothing else. Follow the company's policies.
The screen is one page, with no address bar, and has always finished loading.
When you are done, call finish. If you were asked a question, give the value alone as the answer."""

_BESIDE_THE_SCREEN = ("goto", "back", "upload", "wait", "ask", "finish")
_REPLIES_PER_STEP = 3


def functions() -> list[Message]:
    """Our actions that a pointer and a keyboard can't do."""
    offered = (tool["function"] for tool in chat.tools("browser", []))
    return [function for function in offered if function["name"] in _BESIDE_THE_SCREEN]


@dataclass
class Screen:
    """An episode as a computer-use model drives it."""

    attempt: Attempt
    seen: Observation
    translator: Translator = field(default_factory=Translator)
    finish: Finish | None = None
    _replies: int = 0

    @property
    def image(self) -> str:
        return base64.b64encode(self.seen.screenshot or b"").decode()

    @property
    def over(self) -> bool:
        return self.finish is not None or self.attempt.episode.done

    def wants_a_reply(self) -> bool:
        """Looking is no step, so without this a model that only looks would be paid until time is up."""
        if self.over:
            return False
        if self._replies == _REPLIES_PER_STEP * self.attempt.episode.step_limit:
            self.attempt.note = f"The limit of {self._replies} replies was reached."
            return False
        self._replies += 1
        return True

    async def do(self, given: object, translate: Callable[[], Sequence[object]]) -> str | None:
        """Play one of the vendor's actions. Gives the reason if it failed."""
        try:
            actions = translate()
        except BadInput as refusal:
            if not self.over:
                await self.attempt.episode.record({"untranslated": given, "why": str(refusal)})
            return str(refusal)
        for action in actions:
            if not self.over:
                self.seen = (await self.attempt.episode.step(action)).observation
            if self.seen.error:
                return self.seen.error
        return None

    async def call(self, name: str, arguments: str | Message) -> str | None:
        """Play a call of one of our own functions. Gives the reason if it failed."""
        action = chat.action(name, arguments, "browser")
        if name == "finish" and not self.over:
            # A malformed one is played below, so that the model is told what is wrong with it.
            with suppress(ValueError):
                self.finish = Finish.model_validate(action)
        return await self.do(action, lambda: [action])
