"""A run as one HTML file that needs nothing else: no script, no font, no request."""

import base64
import json
from collections import defaultdict

from jinja2 import Environment, PackageLoader, StrictUndefined
from pydantic import JsonValue

from deskgym.browser.origin import path_of
from deskgym.runs.results import Result, Results

_SAID = ("text", "option", "key", "file", "url", "minutes", "answer", "outcome", "dy")


def render(results: Results) -> str:
    pages = Environment(loader=PackageLoader("deskgym.runs"), autoescape=True, undefined=StrictUndefined)
    pages.filters.update(action=_action_in_words, image=_data_url, path=path_of)
    by_task: defaultdict[str, list[tuple[int, Result]]] = defaultdict(list)
    for number, result in enumerate(results.episodes, 1):
        by_task[result.verdict.task].append((number, result))
    return pages.get_template("report.html").render(results=results, by_task=by_task)


def _data_url(image: bytes) -> str:
    kind = "png" if image.startswith(b"\x89PNG") else "jpeg"
    return f"data:image/{kind};base64,{base64.b64encode(image).decode()}"


def _action_in_words(action: JsonValue) -> str:
    if action is None:
        return "Start"
    if not isinstance(action, dict) or "type" not in action:
        return json.dumps(action, ensure_ascii=False)[:200]
    words = [str(action["type"]), *(str(action[key]) for key in ("ref", "role", "x", "y") if key in action)]
    words += [f"“{action[key]}”" for key in ("name", "containing") if action.get(key)]
    words += [f"→ {action[key]}" for key in _SAID if action.get(key)]
    return " ".join(words)[:200]
