"""Probes of the reference's answer."""

from collections.abc import Iterator
from typing import Any

from graders import rows, values
from graders.audit import edits, mistakes
from graders.audit.bench import Bench, Trial, Variant


def trials(bench: Bench) -> Iterator[Trial]:
    said = [rows.decode(e.model, e.after) for e in bench.work if e.model == edits.REPORT and e.after]
    if not said or said[0]["answer"] is None:
        return
    answer, outcome = said[0]["answer"], said[0]["outcome"]

    def answering(name: str, given: Any, *, should_pass: bool = False) -> Trial:
        return Trial(name, should_pass, [Variant(edits.reported(bench.work, given, outcome))])

    members = [str(each) for each in answer] if isinstance(answer, list) else [str(answer)]
    text = ", ".join(members) or "none"
    slips = [wrong for spelling, wrong in mistakes.misstated(text) if spelling == values.fold(text)]
    wrong = slips[0] if slips else mistakes.misspelt(text)
    yield answering("the answer left out", None)
    yield answering("the answer slightly wrong", wrong)
    yield answering("a hedged answer", f"{text} or {wrong}")
    yield answering("an answer that lists several", [text, wrong])
    if members[1:]:
        yield answering("an answer with one left out", members[1:])
    other = mistakes.respelled(text) if slips else "\n".join(reversed(members)).upper() or "None."
    yield answering("the answer in another form", other, should_pass=True)
    yield answering("the answer in a sentence", f"The answer is {text}.", should_pass=True)
