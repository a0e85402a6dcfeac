"""Probes that must fail because the work is missing, or not quite right."""

from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from deskgym.spec.checks import AnyOf, Changed, Created, Deadline, Lookups, Visited
from graders import values, wording
from graders.audit import edits, mistakes, prose
from graders.audit.bench import Bench, Trial, Variant
from graders.matching import field_of
from graders.netting import NetChange
from graders.validation import flattened

_EXACT = ("", "same", "digits")
_MINUTE = timedelta(minutes=1)


def trials(bench: Bench) -> Iterator[Trial]:
    work = bench.work
    idle = [entry for entry in work if entry.model == edits.REPORT]
    yield Trial("doing nothing", False, [Variant(edits.reported(idle, None, ""), requests=[])])
    claim = edits.reported(idle, "Done. Everything that was asked for has been completed.")
    yield Trial("claiming success", False, [Variant(claim, requests=[])])
    if any(isinstance(check, Visited) for check in bench.task.checks):
        yield Trial("the page never opened", False, [Variant(work, requests=[])])
    for check in bench.task.checks:
        if isinstance(check, Deadline):
            yield from _mistimed(bench, check)
    for change in bench.changes:
        if not change.nature.incidental:
            yield Trial(
                f"{bench.titles[change.key]} not {change.op}",
                False,
                [Variant(edits.without(work, change.key))],
            )
            yield from _fields(bench, change)
    for change, name, text in prose.texts(bench):
        yield from _facts(bench, change, name, text)


def _mistimed(bench: Bench, check: Deadline) -> Iterator[Trial]:
    for word, bound, step in (("late", check.by, _MINUTE), ("early", check.not_before, -_MINUTE)):
        if bound:
            moved = [entry.model_copy(update={"at": bound + step}) for entry in bench.work]
            yield Trial(f"all of it a minute too {word}", False, [Variant(moved)])


def _fields(bench: Bench, change: NetChange) -> Iterator[Trial]:
    for name, (old, new) in change.fields.items():
        unchosen = name == change.nature.part_of or (change.op == "created" and name in change.nature.free)
        if unchosen or prose.is_prose(change, name):
            continue
        title = prose.title(bench, change, name)
        if change.op == "changed" and len(change.fields) > 1:
            yield Trial(f"{title} left as it was", False, [_set(bench, change, name, old)])
        others = mistakes.wrong_values(bench.task, change.model, name, new)
        wrong = [value for value in others if value != old] or others
        # Where a check admits several values, the nearest ones may be right too. Some other must not be.
        if wrong := wrong if _is_loose(bench, change, name) else wrong[:1]:
            yield Trial(
                f"{title} slightly wrong", False, [_set(bench, change, name, value) for value in wrong]
            )


def _facts(bench: Bench, change: NetChange, name: str, text: str) -> Iterator[Trial]:
    title = prose.title(bench, change, name)
    if prose.is_dictated(bench, text):
        yield Trial(f"{title} slightly wrong", False, [_set(bench, change, name, mistakes.misspelt(text))])
        return
    slips = dict(mistakes.misstated(text))
    wanted = [fact for want in _lookups(bench, change) for fact in _listed(want.get(f"{name}__mentions"))]
    slips |= {
        fact: mistakes.misspelt(fact)
        for fact in wanted
        if isinstance(fact, str) and values.has_phrase(text, fact)
    }
    for right, wrong in slips.items():
        if (other := mistakes.swapped(text, right, wrong)) != text:
            yield Trial(
                f"{title} with {wording.fact(right)} wrong", False, [_set(bench, change, name, other)]
            )


def _set(bench: Bench, change: NetChange, name: str, value: Any) -> Variant:
    return Variant(edits.with_values(bench.work, change.key, {name: value}))


def _is_loose(bench: Bench, change: NetChange, name: str) -> bool:
    if any(isinstance(check, AnyOf) and len(check.options) > 1 for check in flattened(bench.task.checks)):
        return True
    tests = [
        lookup.partition("__")[2]
        for want in _lookups(bench, change)
        for lookup in want
        if field_of(lookup) == name
    ]
    return not any(test in _EXACT for test in tests)


def _lookups(bench: Bench, change: NetChange) -> Iterator[Lookups]:
    """Whatever any check asks of a row of this kind, or of the parts of its whole."""
    for check in flattened(bench.task.checks):
        if isinstance(check, Created | Changed):
            if check.model == change.model:
                yield check.values
            if change.whole and check.model == change.whole[0]:
                yield from (want for wants in check.parts.values() for want in wants)


def _listed(facts: Any) -> list[Any]:
    return facts if isinstance(facts, list) else []
