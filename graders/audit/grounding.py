"""Show that the reference knows nothing that an agent could not: it read each fact before it used it."""

import json
import re
from collections.abc import Iterator
from typing import Any

from django.db.models import TextField

from apps.workplace.nature import nature_of
from deskgym.spec import Entry, Observation, Task, Trace
from deskgym.spec.audit import Probe
from deskgym.spec.checks import AnyOf
from deskgym.spec.task import Computed
from graders import rows, values, wording
from graders.audit.guessing import facts_to_find
from graders.lookups import states
from graders.validation import flattened

NAME = "each fact was read before it was used"
_MARKUP = re.compile(r"\[(ref|cursor|level)=[^\]]*\]")
_ID = re.compile(r"\b\d{16}\b")
_OPERATOR = re.compile(r"\b(?:(?:has|in|is):\w+|(?:from|to|subject|label|before|after):)")
_PROPER = re.compile(r"(?<![.!?:\n\"] )(?<![\n\"])(?<!^)\b[A-Z][^\W\d_]+")
_NO_FACT = frozenset({"i", "ok", "am", "pm"})


class _Knowledge:
    """The prompt, and all that has been on a page so far."""

    def __init__(self, task: Task) -> None:
        self.task, self.ids = task, set[str]()
        self._lines: set[str] = set()
        self._deriving: list[Computed] = []
        self.words, self.values = set[str](), set[Any]()
        for text in (task.prompt, *task.files, *(c.decode(errors="ignore") for c in task.files.values())):
            self.learn(text)

    def learn(self, text: str) -> None:
        self.ids |= set(_ID.findall(text))
        plain = _MARKUP.sub("", re.sub(r"(?m)^\s*- /url:.*$", "", text)).replace("\\n", " ")
        # Most of a page is as it was a step ago.
        fresh = [line for line in plain.splitlines() if line not in self._lines]
        self._lines.update(fresh)
        plain = "\n".join(fresh)
        self.words |= {*values.words(plain), *re.findall(r"[^\W_]+", values.fold(plain))}
        self.values |= {_comparable(value) for _, value in values.spellings(plain)}

    def see(self, seen: Observation) -> None:
        self.learn(json.dumps(seen.result, ensure_ascii=False))
        self.learn(seen.tree or "")

    def unknown(self, text: str, *, every_word: bool) -> Iterator[str]:
        yield from (id for id in _ID.findall(text) if id not in self.ids)
        rest = _OPERATOR.sub(" ", _ID.sub(" ", text))
        for spelling, value in values.spellings(rest):
            if _comparable(value) not in self.values and not self._computed(spelling):
                yield spelling
            rest = re.sub(re.escape(spelling), " ", rest, flags=re.IGNORECASE)
        proper = {values.fold(word) for word in _PROPER.findall(rest)} - _NO_FACT
        for word in values.words(rest):
            is_fact = every_word or word in proper or re.search(r"[\d@]", word)
            if is_fact and not self._knows(word) and not self._computed(word):
                yield word

    def _knows(self, word: str) -> bool:
        # Typing a colleague's name suggests their address, so knowing the name is enough.
        name = re.split(r"[._]", word.partition("@")[0]) if "@" in word else [word]
        letters = {re.sub(r"\W", "", known) for known in self.words} if "@" in word else self.words
        return word in self.words or all(part in letters for part in name)

    def _computed(self, text: str) -> bool:
        declared = [each for each in self.task.computed if _covers(each.value, text)]
        return any(self._follows(each) for each in declared if each not in self._deriving)

    def _follows(self, declared: Computed) -> bool:
        """Nothing follows from itself."""
        self._deriving.append(declared)
        try:
            return all(map(self.has, declared.sources))
        finally:
            self._deriving.pop()

    def has(self, fact: Any) -> bool:
        if isinstance(fact, dict) and "any" in fact:
            return any(map(self.has, fact["any"]))
        text = fact if isinstance(fact, str) else str(next(iter(fact.values())))
        return not any(self.unknown(text, every_word=True))


def probe(task: Task, trace: Trace) -> Probe:
    knowledge, missing = _Knowledge(task), dict[str, int]()
    prose = {value for entry in trace.journal[len(task.setup) :] for value in _free_texts(entry)}
    for step in trace.steps:
        for text in _used(step.action):
            whole = values.fold(text) not in prose
            missing = dict.fromkeys(knowledge.unknown(text, every_word=whole), step.number) | missing
        if seen := step.observation:
            knowledge.see(seen)
    listed = ", ".join(f"{wording.fact(fact)} at step {number}" for fact, number in missing.items())
    hole = f"It uses {listed}, which no page had shown. Open that page first, or declare it as computed."
    return Probe(
        task=task.id,
        seed=task.seed,
        probe=NAME,
        should_pass=True,
        passed=not missing,
        hole=hole if missing else "",
    )


def unseen_facts(task: Task, trace: Trace) -> list[str]:
    """What a pass needed that none of its observations held. Screenshots alone can't be read."""
    seen = [step.observation for step in trace.steps if step.observation]
    if not trace.steps or (trace.episode.mode == "browser" and not any(each.tree for each in seen)):
        return []
    if trace.episode.mode == "tools" and len(trace.requests) > len(seen) + 1:
        return []  # Its own harness called the API, and recorded nothing of the answers.
    knowledge = _Knowledge(task)
    alternatives = any(
        isinstance(check, AnyOf) and len(check.options) > 1 for check in flattened(task.checks)
    )
    needed = [] if alternatives else facts_to_find(task)
    missed = []
    for step in trace.steps:
        # Once the agent has typed a fact, pages echo it.
        typed = [fact for fact in needed if states(json.dumps(step.action, ensure_ascii=False), fact)]
        missed += [fact for fact in typed if not knowledge.has(fact)]
        if step.observation:
            knowledge.see(step.observation)
    unseen = [wording.fact(fact) for fact in needed if fact in missed or not knowledge.has(fact)]
    return list(dict.fromkeys([*unseen, *_unread_policies(task, trace)]))[:5]


def _unread_policies(task: Task, trace: Trace) -> Iterator[str]:
    """Pages whose numbers were drawn for this instance, and which every solution opens."""
    opened = " ".join([*(each.path for each in trace.requests), *(json.dumps(s.action) for s in trace.steps)])
    routes = [solution.model_dump_json() for solution in task.solutions]
    for entry in task.setup:
        if entry.model == "policies.Policy" and entry.after:
            slug, title = str(entry.after["slug"]), str(entry.after["title"])
            if slug not in opened and all(slug in route or title in route for route in routes):
                yield f'the policy "{title}"'


def _used(action: Any) -> Iterator[str]:
    """What an action types, picks or answers. A picklist shows its options, so opening it is reading them."""
    if not isinstance(action, dict):
        return
    if isinstance(action.get("text"), str):
        yield action["text"]
    yield from _ID.findall(action.get("url") or "")
    answer = action.get("answer")
    for member in answer if isinstance(answer, list) else [answer]:
        if member not in (None, "none", "yes", "no"):
            yield str(member)


def _free_texts(entry: Entry) -> Iterator[str]:
    free = nature_of(rows.model_of(entry.model)).free
    for name, field in rows.fields_of(entry.model).items():
        value = (entry.after or {}).get(str(field.column))
        if isinstance(value, str) and (name in free or isinstance(field, TextField)):
            yield values.fold(value)


def _covers(declared: Any, text: str) -> bool:
    return (
        text in values.words(declared) or text in values.fold(declared)
        if isinstance(declared, str)
        else states(text, declared)
    )


def _comparable(value: Any) -> Any:
    if isinstance(value, values.Day):
        return value.month, value.day
    return value.value if isinstance(value, values.Amount) else value
