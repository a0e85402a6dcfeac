"""An episode as a chat: what `openai:MODEL` is shown, and what exports hold."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from deskgym.spec.actions import ACTION_TYPES, Observation, actions_of
from deskgym.spec.control import Tool

Message = dict[str, Any]

MAX_CHARACTERS = 60_000
_BY_ROLE = ("role", "name", "containing", "within", "nth")
_INSTRUCTIONS = {
    "browser": """\
You work in a company's web workplace, which has a CRM, an inbox, a calendar and written policies.
Do the request below, and change nothing else. Follow the company's policies.
Each turn shows the current page. Call exactly one tool. Aim at an element by its ref in the current tree.
Earlier pages are not shown again, so write down the facts that you will need before you call the tool.
When you are done, call finish. If you were asked a question, give the value alone as the answer.""",
    "tools": """\
You work in a company that has a CRM, an inbox, a calendar and written policies, which you reach by tools.
Do the request below, and change nothing else. Follow the company's policies.
Call one tool at a time. get_context says who you are and what time it is.
When you are done, call finish. If you were asked a question, give the value alone as the answer.""",
}


def opening(mode: str, prompt: str, files: Mapping[str, bytes]) -> list[Message]:
    asked = request(mode, prompt, files)
    return [{"role": "system", "content": _INSTRUCTIONS[mode]}, {"role": "user", "content": asked}]


def request(mode: str, prompt: str, files: Mapping[str, bytes]) -> str:
    """The prompt, and what the agent must know of the task's files."""
    if mode == "tools":
        texts = (f"\n\nThe file {name}:\n{file.decode(errors='replace')}" for name, file in files.items())
        prompt += "".join(text[:MAX_CHARACTERS] for text in texts)
    elif files:
        prompt += f"\n\nFiles that you can upload: {', '.join(files)}"
    return prompt


def tools(mode: str, own: Sequence[Tool], *, by_role: bool = False) -> list[Message]:
    """Without `by_role`, a model aims by ref or by point, which keeps each schema short."""
    functions = [tool.model_dump() for tool in own]
    functions += [_function(name, by_role) for name in actions_of(mode) if name != "call"]
    return [{"type": "function", "function": function} for function in functions]


def _function(name: str, by_role: bool) -> Message:
    schema = ACTION_TYPES[name].model_json_schema()
    text, number = {"type": "string"}, {"type": "number"}
    scope = dict.fromkeys(("role", "name", "containing"), text)
    aim: Message = {"ref": text, "x": number, "y": number}
    aim |= scope | {"within": {"type": "object", "properties": scope}, "nth": number} if by_role else {}
    simpler = aim | {
        "to": {"type": "object", "properties": aim},
        "answer": text,
        "outcome": {"type": "string", "enum": ["done", "declined", "could_not"]},
    }
    properties = {
        key: simpler.get(key) or {part: field[part] for part in ("type", "enum") if part in field}
        for key, field in schema["properties"].items()
        if key != "type" and (by_role or key not in _BY_ROLE)
    }
    parameters = {"type": "object", "properties": properties, "required": schema.get("required", [])}
    return {"name": name, "description": schema["description"], "parameters": parameters}


def action(name: str, arguments: str | Message, mode: str) -> Message | str:
    """A tool call as an action. A broken one stays text, which the episode counts as malformed."""
    try:
        given = json.loads(arguments or "{}") if isinstance(arguments, str) else arguments
        if mode == "tools" and name not in ("wait", "ask", "finish"):
            return {"type": "call", "tool": name, "arguments": given}
        return {key: value for key, value in given.items() if value is not None} | {"type": name}
    except (ValueError, TypeError, AttributeError, RecursionError):
        return f"{name}({arguments})"


def page(seen: Observation) -> str:
    tree = seen.tree or ""
    cut = "\n(The rest of the page is left out.)" * (len(tree) > MAX_CHARACTERS)
    return f"The current page is {seen.url}\n{tree[:MAX_CHARACTERS]}{cut}"


def outcome(seen: Observation) -> str:
    if seen.error or seen.result is None:
        return f"Error: {seen.error}" if seen.error else f"Done. The page is {seen.url}"
    text = json.dumps(seen.result, ensure_ascii=False, separators=(",", ":"))
    return text[:MAX_CHARACTERS] + "\n(The rest is left out.)" * (len(text) > MAX_CHARACTERS)
