"""Read amounts, dates and answers out of what an author typed."""

from datetime import date, time
from typing import Any

from pydantic import JsonValue

from deskgym.spec.checks import Answer
from graders import values

ANSWER = "The answer is right"


def found_in(text: str, today: date) -> list[JsonValue]:
    """Each phone number, date, time and amount, as `mentions` takes it."""
    found: list[JsonValue] = []
    for number in (each for each in values.PHONE.findall(text) if each.startswith("+")):
        found.append({"phone": number})
        text = text.replace(number, " ")
    found += filter(None, (_fact(value, today) for _, value in values.spellings(text)))
    return [fact for n, fact in enumerate(found) if fact not in found[:n]]


def of_line(line: str, today: date) -> JsonValue:
    """A line that is one value is compared by value, and `a | b` is either. Any other is a phrase."""
    if len(options := [each.strip() for each in line.split("|") if each.strip()]) > 1:
        return {"any": [of_line(option, today) for option in options]}
    if line.startswith("+") and values.PHONE.fullmatch(line):
        return {"phone": line}
    whole = [value for spelling, value in values.spellings(line) if spelling == values.fold(line).rstrip(".")]
    return (_fact(whole[0], today) if whole else None) or line


def as_line(fact: Any) -> str:
    if isinstance(fact, str):
        return fact
    ((kind, value),) = fact.items()
    return " | ".join(map(as_line, value)) if kind == "any" else str(value)


def test_of_text(field: str) -> str:
    """The lookup that compares the whole of such a text."""
    return "digits" if field in ("phone", "mobile") else "same"


def answer_of(typed: str) -> JsonValue:
    """Several lines are a list."""
    lines: list[JsonValue] = [line.strip() for line in typed.splitlines() if line.strip()]
    return lines if lines[1:] else next(iter(lines), None)


def answer_check(answer: JsonValue, today: date) -> Answer:
    if isinstance(answer, list):
        return Answer(name=ANSWER, type="set", value=[*map(str, answer)])
    text = str(answer)
    if values.fold(text).rstrip(".") == "none":
        return Answer(name=ANSWER, type="none")
    match of_line(text, today):
        case {"date": str(day)}:
            return Answer(name=ANSWER, type="date", value=day)
        case {"number": str(number)}:
            return Answer(name=ANSWER, type="number", value=number)
        case {"money": str(amount)}:
            currency = next(iter(values.read(text).amounts)).currency
            return Answer(name=ANSWER, type="money", value=amount, currency=currency)
    return Answer(name=ANSWER, type="name", value=text)


def _fact(value: values.Day | time | values.Amount, today: date) -> JsonValue:
    if isinstance(value, time):
        return {"time": value.isoformat("minutes")}
    if isinstance(value, values.Amount):
        return None if value.value is None else {"money" if value.currency else "number": f"{value.value:f}"}
    try:
        return {"date": date(value.year or today.year, value.month, value.day).isoformat()}
    except ValueError:
        return None
