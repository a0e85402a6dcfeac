"""What each step changed, in plain words. The episode's last state must be bound."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from django.db.models import BinaryField
from django.utils.text import capfirst

from apps.workplace.nature import ALWAYS
from deskgym.spec import Entry, Verdict
from graders import rows, wording
from graders.netting import NetChange, net_changes

ATTEMPT = "workplace.Attempt"
_MACHINERY = (ATTEMPT, "episodes.", "simulation.", "territory.", "workplace.Timer")
_DETAILS = 8


@dataclass(frozen=True)
class Effect:
    text: str
    standing: str
    """`required`, `allowed` or `stray` as the verdict has it; `refused`; `world`; or else blank."""
    details: tuple[str, ...] = ()


def of(entries: Sequence[Entry], persona: int, verdict: Verdict) -> list[Effect]:
    """Of one step's entries: the agent's changes, and then those of simulated people."""
    refusals = [entry.after for entry in entries if entry.model == ATTEMPT and entry.after]
    found = [Effect(f"{tried['method']} {tried['path']} was refused", "refused") for tried in refusals]
    told = [entry for entry in entries if not entry.model.startswith(_MACHINERY)]
    for change, details in _net([entry for entry in told if entry.actor == "agent"], persona):
        found += [Effect(text, standing, details) for text, standing in _judged(change, verdict)]
    # Netting reads the agent's entries alone.
    others = [entry.model_copy(update={"actor": "agent"}) for entry in told if entry.actor == "world"]
    return found + [Effect(wording.change(each), "world", details) for each, details in _net(others, persona)]


def _net(entries: Sequence[Entry], persona: int) -> Iterator[tuple[NetChange, tuple[str, ...]]]:
    """Each change with its details. What can never matter, such as a recent item, is left out."""
    changes = [each for each in net_changes(entries, persona).values() if each.nature.harmless is not ALWAYS]
    wholes = {change.key for change in changes if change.op != "changed"}
    for change in changes:
        if change.whole not in wholes:
            parts = [part for part in changes if part.whole == change.key]
            yield change, _details(change, parts) if change.op == "created" else ()


def _judged(change: NetChange, verdict: Verdict) -> Iterator[tuple[str, str]]:
    """One save can hold a required field, a stray one, and one that was put right later."""
    graded = [each for each in verdict.changes if (each.model, each.pk) == change.key and not change.harmless]
    whole = next((each.standing for each in graded if each.text.endswith((" created", " deleted"))), "")
    if change.op != "changed":
        yield wording.change(change), whole
        return
    by_standing: dict[str, list[str]] = defaultdict(list)
    for name in change.fields:
        field = wording.field(change.model, name)
        named = (each.standing for each in graded if f": {field} " in each.text or f"; {field} " in each.text)
        by_standing[next(named, whole)].append(name)
    for standing, names in by_standing.items():
        yield wording.change(change, names), standing


def _details(change: NetChange, parts: Sequence[NetChange]) -> tuple[str, ...]:
    title, fields = wording.row(change), rows.fields_of(change.model)
    values = {
        wording.field(change.model, name): wording.value(change.model, name, change.values[name])
        for name in change.fields
        if "html" not in name and name != "signature" and not isinstance(fields[name], BinaryField)
    }
    lines = [wording.row(part).removesuffix(f" of {wording.record(change.key)}") for part in parts]
    lines += [f"{capfirst(field)} {value}" for field, value in values.items() if not title.endswith(value)]
    return (*lines[:_DETAILS], *([f"and {len(lines) - _DETAILS} more"] if lines[_DETAILS:] else []))
