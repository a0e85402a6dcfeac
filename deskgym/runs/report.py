"""A run as one HTML file that needs nothing else: no script, no font, no request."""

import base64
import json
from collections import defaultdict

from jinja2 import Environment, PackageLoader, StrictUndefined
from pydantic import JsonValue

from deskgym.browser.origin import path_of
from deskgym.browser.tree import named
from deskgym.runs import means
from deskgym.runs.results import Result, Results
from deskgym.spec.control import TraceStep

_SAID = ("text", "option", "key", "file", "url", "minutes", "answer", "outcome", "dy")
_RESULT_CHARACTERS = 2000


def render(results: Results) -> str:
    pages = Environment(loader=PackageLoader("deskgym.runs"), autoescape=True, undefined=StrictUndefined)
    pages.filters.update(action=_action_in_words, image=_data_url, path=path_of)
    pages.filters.update(signed=means.signed, measures=means.measures)
    by_task: defaultdict[str, list[tuple[int, Result]]] = defaultdict(list)
    for number, result in enumerate(results.episodes, 1):
        by_task[result.verdict.task].append((number, result))
    return pages.get_template("report.html").render(results=results, by_task=by_task, rewards=results.rewards)


def abridged(steps: list[TraceStep], screenshots: int) -> list[TraceStep]:
    """What the report needs of a trace: no trees, the last few screenshots, and names in place of refs."""
    pictured = [step for step in steps if step.observation and step.observation.screenshot]
    shown = {step.number for step in pictured[::-1][:screenshots]}
    kept, tree = [], ""
    for step in steps:
        action, seen = named(step.action, tree), step.observation
        if seen:
            tree, picture = seen.tree or "", seen.screenshot if step.number in shown else None
            seen = seen.model_copy(update={"tree": None, "screenshot": picture, "result": _cut(seen.result)})
        kept.append(TraceStep(number=step.number, action=action, observation=seen))
    return kept


def _cut(result: JsonValue) -> str | None:
    if result is None:
        return None
    text = json.dumps(result, ensure_ascii=False)
    return text[:_RESULT_CHARACTERS] + "…" * (len(text) > _RESULT_CHARACTERS)


def _data_url(image: bytes) -> str:
    kind = "png" if image.startswith(b"\x89PNG") else "jpeg"
    return f"data:image/{kind};base64,{base64.b64encode(image).decode()}"


def _action_in_words(action: JsonValue) -> str:
    if action is None:
        return "Start"
    if not isinstance(action, dict) or "type" not in action:
        return json.dumps(action, ensure_ascii=False)[:200]
    if action["type"] == "call":
        return f"{action.get('tool')} {json.dumps(action.get('arguments', {}), ensure_ascii=False)}"[:600]
    words = [str(action["type"]), *(str(action[key]) for key in ("ref", "role", "x", "y") if action.get(key))]
    words += [f"“{action[key]}”" for key in ("name", "containing") if action.get(key)]
    words += [f"→ {action[key]}" for key in _SAID if action.get(key)]
    return " ".join(words)[:200]
