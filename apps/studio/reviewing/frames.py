"""An episode as a film. Each frame is an action, on the page that its player saw before it."""

import json
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache

from django.utils import timezone
from django.utils.text import Truncator
from pydantic import JsonValue

from apps.episodes.scenes import scene
from apps.registry import instances, traces
from apps.registry.models import Episode
from apps.registry.rewinding import is_finish
from apps.studio.authoring import sentences
from apps.studio.playing.plays import local
from apps.studio.reviewing import effects
from apps.studio.reviewing.effects import Effect
from deskgym.browser.tree import named
from deskgym.spec import Entry, Observation, Trace, Verdict, parse_action
from deskgym.spec.actions import Action, Ask, Call, Drag, Target
from deskgym.spec.control import Mark, TraceStep, Viewport
from graders.evidence import Evidence

MAX_SHOWN = 20_000
ICONS = {
    "click": "mouse-pointer-click",
    "hover": "mouse-pointer-2",
    "drag": "move",
    "fill": "text-cursor-input",
    "type": "keyboard",
    "select": "list",
    "press": "keyboard",
    "scroll": "mouse",
    "upload": "upload",
    "goto": "link",
    "back": "arrow-left",
    "wait": "hourglass",
    "ask": "message-circle-question-mark",
    "call": "braces",
    "finish": "flag",
}
_ENDINGS = {
    "step_limit": "The step limit was reached",
    "time_limit": "The time ran out",
    "request_limit": "The request limit was reached",
    "task": "The task came to its end",
    "aborted": "The episode was given up",
    "expired": "The episode expired",
}
_OUTCOMES = {"declined": ", as declined", "could_not": ", as not done"}


@dataclass(frozen=True)
class Box:
    style: str
    """Where an action landed, as CSS in shares of the screenshot."""
    scrolled: bool


@dataclass(frozen=True)
class Frame:
    number: int
    words: str
    icon: str
    before: Observation | None
    at: datetime
    effects: list[Effect]
    last: bool = False
    action: Action | None = None
    given: str = ""
    """The action as it was sent."""
    result: str = ""
    reply: str = ""
    error: str = ""
    boxes: list[Box] = field(default_factory=list)

    @property
    def page(self) -> str:
        return local(self.before.url) if self.before and self.before.url else ""

    @property
    def tone(self) -> str:
        standings = {effect.standing for effect in self.effects}
        if standings & {"stray", "refused"}:
            return "red"
        return "amber" if self.error else "green" if "required" in standings else "blue" if standings else ""


def of(episode: Episode) -> list[Frame]:
    """Of an ended episode. A pruned one has none."""
    if episode.pruned:
        return []
    play = getattr(episode, "play", None)
    return _framed(episode, json.dumps(episode.verdict), timed=play is None or bool(play.replayed))


@lru_cache(maxsize=8)
def _framed(episode: Episode, verdict: str, *, timed: bool) -> list[Frame]:
    """Each screenshot is a request of its own. Without `timed`, the journal's steps can't be trusted."""
    task, trace = instances.load(episode.instance_id), traces.trace(episode)
    acts = [step for step in trace.steps if step.action is not None and not is_finish(step)]
    end = acts[-1].number + 1 if acts else 1
    by_step: dict[int, list[Entry]] = defaultdict(list)
    for entry in trace.journal[len(task.setup) :]:
        by_step[min(max(entry.step, 1), end) if timed else end].append(entry)
    graded = Verdict.model_validate_json(verdict)
    with (
        scene(task.company.digest, salt="", start=task.start, entries=trace.journal or task.setup),
        timezone.override(episode.zone),
    ):
        changed = {number: effects.of(entries, task.persona, graded) for number, entries in by_step.items()}
    frames, before, at = [], None, task.start
    for step in trace.steps:
        if step.action is not None and not is_finish(step):
            frames.append(_frame(step, before, at, changed.get(step.number, []), trace.episode.viewport))
        before, at = step.observation or before, step.at or at
    words = _ENDINGS.get(episode.ending) or _finish(trace, Evidence(task, trace.journal).report["outcome"])
    return [*frames, Frame(end, words, ICONS["finish"], before, at, changed.get(end, []), last=True)]


def _frame(
    step: TraceStep, before: Observation | None, at: datetime, changed: list[Effect], viewport: Viewport
) -> Frame:
    after, action = step.observation, _parsed(step.action)
    told = _parsed(named(step.action, before.tree or "" if before else "")) or action
    asked = isinstance(action, Ask)
    if told:
        words = sentences.action(told)
    else:
        words = Truncator(step.action if isinstance(step.action, str) else _json(step.action)).chars(90)
    return Frame(
        step.number,
        words,
        ICONS[action.type] if action else "circle-dashed",
        before,
        at,
        changed,
        action=action,
        given=_json(action.arguments if isinstance(action, Call) else _unpadded(step.action)),
        result=_json(after.result) if after and after.result is not None else "",
        reply=str(after.result.get("reply", ""))
        if asked and after and isinstance(after.result, dict)
        else "",
        error=(after and after.error) or "",
        boxes=[_box(mark, viewport) for mark in step.marks or _points(action)],
    )


def _parsed(given: JsonValue) -> Action | None:
    try:
        return parse_action(given)
    except ValueError:
        return None


def _unpadded(given: JsonValue) -> JsonValue:
    return (
        {key: value for key, value in given.items() if value is not None}
        if isinstance(given, dict)
        else given
    )


def _points(action: Action | None) -> list[Mark]:
    """Another harness stores no marks, but may aim by points."""
    targets = [action, action.to] if isinstance(action, Drag) else [action]
    aimed = [target for target in targets if isinstance(target, Target)]
    return [Mark(x=each.x, y=each.y) for each in aimed if each.x is not None and each.y is not None]


def _box(mark: Mark, viewport: Viewport) -> Box:
    """One that lies off the screen is drawn at the edge that the page was scrolled past."""
    left, width = _on_screen(mark.x, mark.width, viewport.width)
    top, height = _on_screen(mark.y, mark.height, viewport.height)
    return Box(f"left: {left:.2%}; top: {top:.2%}; width: {width:.2%}; height: {height:.2%}", mark.scrolled)


def _on_screen(start: float, length: float, whole: int) -> tuple[float, float]:
    first, last = (min(max(edge / whole, 0), 1) for edge in (start, start + length))
    return first, last - first


def _finish(trace: Trace, outcome: str) -> str:
    return sentences.action(parse_action({"type": "finish", "answer": trace.answer})) + _OUTCOMES.get(
        outcome, ""
    )


def _json(value: JsonValue) -> str:
    text = json.dumps(value, ensure_ascii=False, indent=2)
    return text[:MAX_SHOWN] + "\n…" * (len(text) > MAX_SHOWN)
