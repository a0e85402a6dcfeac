"""Agents that need no model: the floor, the ceiling and noise."""

import random
import re
from typing import Any

from deskgym import territory
from deskgym.agents.base import Agent, Attempt
from deskgym.errors import AgentError
from deskgym.spec.actions import Action, Back, Call, Click, Fill, Finish, Press, Scroll, Select
from deskgym.spec.control import Tool
from deskgym.spec.references import Replay
from deskgym.spec.task import Mode, Task

_CONTROLS = "link|button|tab|menuitem|option|checkbox|radio|textbox|searchbox|spinbutton|combobox"
_ELEMENT = re.compile(rf"^\s*- '?({_CONTROLS})\b.*\[ref=(\w+)\]", re.MULTILINE)
_OPTION = re.compile(r'- option "([^"]+)"')
_RANDOM_STEPS = 25


class Idle(Agent):
    scripted = True

    async def play(self, attempt: Attempt) -> Finish:
        return Finish()


class Reference(Agent):
    """Plays the task's own solution, and stops at the first action that fails."""

    scripted = True

    def actions(self, task: Task, mode: Mode) -> list[Action]:
        for solution in task.solutions:
            if solution.mode == mode:
                return solution.actions
        raise AgentError(f"{task.id} has no solution in {mode} mode.")

    async def play(self, attempt: Attempt) -> Finish:
        episode = attempt.episode
        task = await attempt.gym.task(episode.task, episode.seed, skin=episode.skin, company=episode.company)
        replay = Replay()
        for number, action in enumerate(self.actions(task, episode.mode), 1):
            if isinstance(action, Finish):
                return action
            try:
                step = await episode.step(replay.resolve(action))
            except LookupError as error:
                attempt.note = f"Action {number} failed: {error}"
                break
            replay.note(action, step.observation)
            if step.observation.error:
                attempt.note = f"Action {number} failed: {step.observation.error}"
            if step.done or attempt.note:
                break
        return Finish()


class FirstNearMiss(Reference):
    def actions(self, task: Task, mode: Mode) -> list[Action]:
        return next(miss.actions for miss in task.near_misses if miss.mode == mode)


class Baseline(Agent):
    """One of the strategies for running the territory."""

    scripted = True
    modes = ("tools",)

    def __init__(self, name: str) -> None:
        self._name = name

    async def play(self, attempt: Attempt) -> Finish:
        if attempt.episode.task != territory.TASK:
            raise AgentError(f"The agent {self._name} plays {territory.TASK} alone.")
        await territory.play(attempt.episode, territory.BASELINES[self._name])
        return Finish()


class Random(Agent):
    """The same task, seed and rollout give the same actions."""

    scripted = True

    async def play(self, attempt: Attempt) -> Finish:
        episode = attempt.episode
        if (episode.task, episode.mode) == (territory.TASK, "tools"):
            return await Baseline("random").play(attempt)
        dice = random.Random(f"{episode.task}/{episode.seed}/{attempt.rollout}")
        seen = await episode.observe()
        words = episode.prompt.split()
        met: dict[str, list[Any]] = {"id": [0], "object": ["accounts"]}
        for _ in range(_RANDOM_STEPS):
            _collect(seen.result, met)
            step = await episode.step(
                _any_call(dice, episode.tools, words, met)
                if episode.mode == "tools"
                else _any_action(dice, seen.tree or "", words)
            )
            if step.done:
                break
            seen = step.observation
        return Finish()


def _any_action(dice: random.Random, tree: str, words: list[str]) -> Action:
    elements, options = _ELEMENT.findall(tree), _OPTION.findall(tree)
    if not elements or dice.random() < 0.15:
        aimless: list[Action] = [Back(), Press(key="Enter"), Press(key="Escape"), Scroll(dy=400)]
        return dice.choice(aimless)
    role, ref = dice.choice(elements)
    if role == "combobox" and options:
        return Select(ref=ref, option=dice.choice(options))
    if role in ("textbox", "searchbox", "spinbutton", "combobox"):
        return Fill(ref=ref, text=dice.choice(words))
    return Click(ref=ref)


def _collect(result: object, met: dict[str, list[Any]]) -> None:
    """Keep the ids and object names that a result holds, so that later calls reach real records."""
    if isinstance(result, dict):
        for key in met.keys() & result.keys():
            met[key].append(result[key])
        result = list(result.values())
    for part in result if isinstance(result, list) else []:
        _collect(part, met)


def _any_call(dice: random.Random, tools: list[Tool], words: list[str], met: dict[str, list[Any]]) -> Call:
    def value(name: str, schema: Any) -> Any:
        if "enum" in schema or name == "object":
            return dice.choice(schema.get("enum") or met["object"])
        known = dice.choice(met["id"])
        by_type = {"integer": known, "array": [known], "object": {}, "boolean": dice.random() < 0.5}
        return by_type.get(str(schema.get("type")), dice.choice(words))

    tool = dice.choice(tools)
    schema: Any = tool.parameters
    arguments = {name: value(name, schema["properties"][name]) for name in schema.get("required", [])}
    return Call(tool=tool.name, arguments=arguments)
