"""YAML as plain data: no tags, aliases or merges, so a file can neither build objects nor blow up."""

import re
from collections.abc import Iterator
from typing import Any

import yaml

MAX_DEPTH = 40
MAX_VALUES = 200_000

Place = tuple[str | int, ...]

_WORDS = {"null": None, "~": None, "": None, "true": True, "false": False}
_WHOLE = re.compile(r"-?(0|[1-9][0-9]{0,18})")
_FRACTION = re.compile(r"-?[0-9]{1,30}\.[0-9]{1,30}(e[-+][0-9]{1,3})?")


class BadYaml(ValueError):
    def __init__(self, line: int, problem: str) -> None:
        super().__init__(problem)
        self.line = line


def load(content: bytes) -> tuple[Any, dict[Place, int]]:
    """The one document, and the line of each value. `no`, `14:30` and `2026-10-21` stay text."""
    lines: dict[Place, int] = {}
    events = yaml.parse(content, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    try:
        next(events)
        if isinstance(next(events), yaml.StreamEndEvent):
            raise BadYaml(1, "The file is empty.")
        data = _value(next(events), events, (), lines)
        next(events)
        if not isinstance(after := next(events), yaml.StreamEndEvent):
            raise BadYaml(_line(after), "A file holds one document, and a second starts here.")
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise BadYaml(line, f"This is not YAML: {error.problem}.") from None
    except yaml.YAMLError:
        raise BadYaml(1, "This is not text in UTF-8.") from None
    return data, lines


def _value(event: Any, events: Iterator[Any], place: Place, lines: dict[Place, int]) -> Any:
    line = lines[place] = _line(event)
    if isinstance(event, yaml.AliasEvent):
        raise BadYaml(line, "Aliases are not allowed. Write the value out.")
    if event.tag:
        raise BadYaml(line, "Tags are not allowed. Write a plain value.")
    if len(place) > MAX_DEPTH:
        raise BadYaml(line, f"Values can be nested {MAX_DEPTH} deep at most.")
    if len(lines) > MAX_VALUES:
        raise BadYaml(line, f"A file can hold {MAX_VALUES:,} values at most.")
    if isinstance(event, yaml.ScalarEvent):
        return event.value if event.style else _plain(event.value)
    if isinstance(event, yaml.SequenceStartEvent):
        items: list[Any] = []
        while not isinstance(item := next(events), yaml.SequenceEndEvent):
            items.append(_value(item, events, (*place, len(items)), lines))
        return items
    pairs: dict[str, Any] = {}
    while not isinstance(key := next(events), yaml.MappingEndEvent):
        if not isinstance(key, yaml.ScalarEvent) or key.tag:
            raise BadYaml(_line(key), "A key must be plain text.")
        if key.value in pairs:
            raise BadYaml(_line(key), f"The key {key.value[:60]!r} is given twice.")
        pairs[key.value] = _value(next(events), events, (*place, key.value), lines)
        lines[(*place, key.value)] = _line(key)
    return pairs


def _line(event: Any) -> int:
    return int(event.start_mark.line) + 1


def _plain(text: str) -> Any:
    if text.lower() in _WORDS:
        return _WORDS[text.lower()]
    return int(text) if _WHOLE.fullmatch(text) else float(text) if _FRACTION.fullmatch(text) else text


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)

    def text(self, value: str) -> yaml.ScalarNode:
        # These characters are line ends to YAML, and survive only as escapes.
        escaped = re.search("[\x85\u2028\u2029]", value)
        style = '"' if escaped else "|" if "\n" in value else None if _plain(value) == value else "'"
        return self.represent_scalar("tag:yaml.org,2002:str", value, style)

    def mapping(self, value: dict[str, Any]) -> yaml.MappingNode:
        """An action, or any other short mapping, takes one line."""
        short = len(repr(value)) < 100 and "\\n" not in repr(value)
        return self.represent_mapping("tag:yaml.org,2002:map", value, flow_style=short)


_Dumper.add_representer(str, _Dumper.text)
_Dumper.add_representer(dict, _Dumper.mapping)


def dump(data: Any) -> str:
    return yaml.dump(data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=120)
