"""Agents that need no model: the floor, the ceiling and noise."""

import random
import re

from deskgym.agents.base import Agent, Attempt
from deskgym.errors import AgentError
from deskgym.spec.actions import Action, Back, Click, Fill, Finish, Press, Scroll, Select
from deskgym.spec.task import Task

_CONTROLS = "link|button|tab|menuitem|option|checkbox|radio|textbox|searchbox|spinbutton|combobox"
_ELEMENT = re.compile(rf"^\s*- '?({_CONTROLS})\b.*\[ref=(\w+)\]", re.MULTILINE)
_OPTION = re.compile(r'- option "([^"]+)"')
_RANDOM_STEPS = 25


class Idle(Agent):
    async def play(self, attempt: Attempt) -> Finish:
        return Finish()


class Reference(Agent):
    """Plays the task's own solution, and stops at the first action that fails."""

    def actions(self, task: Task) -> list[Action]:
        for solution in task.solutions:
            if solution.mode == "browser":
                return solution.actions
        raise AgentError(f"{task.id} has no solution for the browser.")

    async def play(self, attempt: Attempt) -> Finish:
        episode = attempt.episode
        task = await attempt.gym.task(episode.task, episode.seed)
        for number, action in enumerate(self.actions(task), 1):
            if isinstance(action, Finish):
                return action
            step = await episode.step(action)
            if step.observation.error:
                attempt.note = f"Action {number} failed: {step.observation.error}"
            if step.done or attempt.note:
                break
        return Finish()


class FirstNearMiss(Reference):
    def actions(self, task: Task) -> list[Action]:
        return task.near_misses[0].actions


class Random(Agent):
    """The same task, seed and rollout give the same actions."""

    async def play(self, attempt: Attempt) -> Finish:
        episode = attempt.episode
        dice = random.Random(f"{episode.task}/{episode.seed}/{attempt.rollout}")
        seen = await episode.observe()
        for _ in range(_RANDOM_STEPS):
            step = await episode.step(_any_action(dice, seen.tree or "", episode.prompt.split()))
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
