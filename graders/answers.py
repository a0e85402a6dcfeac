"""Compare an answer with its key by value.

Each reading finds at most one value in an answer, so no wording can be right for two different keys.
"""

import re
from datetime import date
from decimal import Decimal

from pydantic import JsonValue

from deskgym.spec.checks import Answer
from graders import values

_HEDGE = re.compile(
    r"\b(or|not|no|never|either|neither|between|maybe|perhaps|possibly|at least|at most|up to)\b"
    r"|\b(more|less|fewer|greater|later|earlier) than\b|\b(over|under|above|below) \W?\d"
    r"|\b(before|after)\b(?! (tax|the|a)\b)"
    r"|n't\b|[?<>≤≥≠]|\d\+(?!\d)|\d\s?[-/]\s?[$€£]|[$€£][\d,.]+\s?(-|/|to )\s?\d"
)
_LARGEST_COUNT = 50
_LEAD_IN = re.compile(r".*(?:\b(?:is|was|are|were|it's)\b:?|:)\s", re.DOTALL)
_NOTHING = re.compile(
    r"(there (is|are|was|were) )?(none|nothing|nobody|no one|no such \w+|zero|0|n a|no|null)"
    r"( (of them|found|at all|match|matches))?"
)


def fault(check: Answer, answer: JsonValue) -> str | None:
    """Why the answer is wrong, or None if it is right."""
    text = _as_text(answer)
    if not text.strip():
        return "no answer was given"
    if _is_right(check, text):
        return None
    expected = ", ".join(check.value) if isinstance(check.value, list) else check.value or "none"
    shown = text if len(text) <= 120 else f"{text[:117]}..."
    return f"expected {expected}{f' {check.currency}' if check.currency else ''}, and got {shown!r}"


def _as_text(answer: JsonValue) -> str:
    if isinstance(answer, list):
        return "\n".join(map(_as_text, answer)) if answer else "none"
    if isinstance(answer, dict):
        return "\n".join(map(_as_text, answer.values()))
    if isinstance(answer, bool):
        return "yes" if answer else "no"
    if isinstance(answer, float):
        return f"{Decimal(repr(round(answer, 9))):f}"
    return "" if answer is None else str(answer)


def _is_right(check: Answer, text: str) -> bool:
    match check.type:
        case "none":
            return any(map(_says_nothing, _cores(text)))
        case "name" | "set":
            names = check.value if isinstance(check.value, list) else [str(check.value)]
            spellings = [[name, *check.aliases.get(name, [])] for name in names]
            return any(_names_exactly(core, spellings) for core in _cores(text))
        case "date":
            return _is_date(text, date.fromisoformat(str(check.value)))
        case _:
            return _is_amount(text, Decimal(str(check.value)), check)


def _cores(text: str) -> list[str]:
    """The answer, and what is left of it after a lead-in such as "The owner is"."""
    lead_in = _LEAD_IN.match(text.casefold())
    if lead_in is None or _HEDGE.search(values.fold(lead_in.group())):
        return [text]
    return [text, text.casefold()[lead_in.end() :]]


def _says_nothing(text: str) -> bool:
    return bool(_NOTHING.fullmatch(" ".join(values.words(text))))


def _names_exactly(text: str, spellings: list[list[str]]) -> bool:
    unnumbered = re.sub(r"(?m)^\s*\d{1,2}[.)]\s", " ", text)
    rest, found = f" {' '.join(values.words(unnumbered))} ", set()
    phrases = [(" ".join(values.words(name)), n) for n, names in enumerate(spellings) for name in names]
    # Longest first, so that "Oakby Farms East" is not read as "Oakby Farms".
    for phrase, member in sorted(phrases, key=lambda pair: -len(pair[0])):
        if f" {phrase} " in rest:
            rest = rest.replace(f" {phrase} ", "  ")
            found.add(member)
    return len(found) == len(spellings) and set(rest.split()) <= {"and", "the"} and "?" not in text


def _is_date(text: str, expected: date) -> bool:
    reading = values.read(text)
    sole = bool(reading.days) and all(day.fits(expected) for day in reading.days)
    return sole and not reading.amounts and not _HEDGE.search(values.fold(text))


def _is_amount(text: str, expected: Decimal, check: Answer) -> bool:
    if _says_nothing(text):
        return expected == 0
    if _HEDGE.search(values.fold(text)):
        return False
    amounts = set(values.read(text).amounts)
    if not amounts:
        spoken = set(values.words(text))
        if spoken & {"hundred", "thousand", "million", "minus", "point", "half"}:
            return False
        amounts = {values.Amount(values.NUMBER_WORDS[word]) for word in spoken & values.NUMBER_WORDS.keys()}
    if check.type == "money" and expected > _LARGEST_COUNT and any(amount.currency for amount in amounts):
        # "The 3 deals come to $1,200" names one sum of money.
        amounts = {
            amount for amount in amounts if amount.currency or amount.value not in range(_LARGEST_COUNT)
        }
    currencies = {amount.currency for amount in amounts} - {None}
    right_currency = currencies <= {check.currency} if check.currency else len(currencies) <= 1
    return {amount.value for amount in amounts} == {expected} and right_currency
