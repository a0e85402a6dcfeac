"""The agents that `deskgym run --agent` can name."""

from collections.abc import Callable
from functools import partial

from deskgym.agents.base import Agent
from deskgym.agents.builtin import Baseline, Idle, Random, Reference
from deskgym.agents.command import Command
from deskgym.agents.function import Function, imported
from deskgym.errors import BadInput
from deskgym.spec.base import unknown
from deskgym.territory import BASELINES

_BUILT_IN: dict[str, Callable[[], Agent]] = {"reference": Reference, "idle": Idle, "random": Random}
_BUILT_IN |= {name: partial(Baseline, name) for name in BASELINES if name not in _BUILT_IN}
_FORMS = [
    *_BUILT_IN,
    "openai:MODEL",
    "openai-computer:MODEL",
    "anthropic-computer:MODEL",
    "module:callable",
    "cmd:COMMAND",
]


def is_ours(name: str) -> bool:
    """Whether it runs no code but deskgym's."""
    return name in _BUILT_IN or f"{name.partition(':')[0]}:MODEL" in _FORMS


def load(name: str, *, screenshots: bool = False) -> Agent:
    kind, colon, rest = name.partition(":")
    if name in _BUILT_IN:
        return _BUILT_IN[name]()
    if not (kind and colon and rest.strip()):
        raise BadInput(f"{unknown('agent', name, _FORMS)} The choices are {', '.join(_FORMS)}.")
    if kind == "openai":
        # The client takes most of a second to import.
        from deskgym.agents.chat import Chat

        return Chat(rest, screenshots=screenshots)
    if kind == "openai-computer":
        from deskgym.agents.openai_computer import OpenAIComputer

        return OpenAIComputer(rest)
    if kind == "anthropic-computer":
        from deskgym.agents.anthropic_computer import AnthropicComputer

        return AnthropicComputer(rest)
    return Command(rest) if kind == "cmd" else Function(imported(kind, rest), name)
