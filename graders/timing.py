"""Order and deadlines, read from the journal's sequence and its simulated clock."""

from collections.abc import Mapping

from django.utils import timezone

from deskgym.spec import Entry
from deskgym.spec.checks import Before, Deadline, Happening
from graders import rows, wording
from graders.claims import Claims
from graders.evidence import Evidence
from graders.matching import live, narrowed
from graders.netting import NetChange


def fault(check: Before | Deadline, met: Mapping[str, Claims], evidence: Evidence) -> str | None:
    """`met` holds the claims of the checks that passed, by name."""
    moments = (check.first, check.then) if isinstance(check, Before) else (check.what,)
    found = [_entries(moment, met, evidence) for moment in moments]
    for moment, entries in zip(moments, found, strict=True):
        if not entries:
            return f"{_in_words(moment)} never happened"
    if isinstance(check, Before):
        in_order = max(entry.batch for entry in found[0]) < min(entry.batch for entry in found[1])
        return None if in_order else f"{_in_words(check.then)} came first"
    for entry in found[0]:
        when = f"{timezone.localtime(entry.at):%Y-%m-%d %H:%M %Z}"
        if check.by and entry.at > check.by:
            return f"it was done too late, at {when}"
        if check.not_before and entry.at < check.not_before:
            return f"it was done too early, at {when}"
    return None


def _entries(moment: str | Happening, met: Mapping[str, Claims], evidence: Evidence) -> list[Entry]:
    """For each row concerned, the entry that brought it to the state in question."""
    wanted: dict[rows.Key, set[str] | None]
    if isinstance(moment, Happening):
        keys = narrowed(live(moment.model), moment.where).values_list("pk", flat=True)
        wanted = {(moment.model, pk): {moment.field} if moment.field else None for pk in keys}
    else:
        held = met[moment].held if moment in met else {}
        changes = [evidence.changes[key] for key in held if key in evidence.changes]
        # A mail's recipients may be typed long before it is sent, so a new record's parts go with it.
        wanted = {
            c.key: _completed_by(c, held[c.key])
            for c in changes
            if c.op != "created" or c.whole not in held or c.whole not in evidence.changes
        }
    latest: dict[rows.Key, Entry] = {}
    for entry in evidence.journal:
        key = (entry.model, entry.pk)
        if key in wanted and _brings_about(entry, wanted[key]):
            latest[key] = entry
    return list(latest.values())


def _completed_by(change: NetChange, claimed: set[str]) -> set[str]:
    """The fields whose last change completed a check's work on a row."""
    nature = change.nature
    if change.op == "changed":
        return claimed
    return {*(nature.final or ()), *filter(None, [nature.bin]), *(claimed - set(nature.free))}


def _brings_about(entry: Entry, fields: set[str] | None) -> bool:
    if entry.before is None or entry.after is None:
        return True
    before, after = rows.decode(entry.model, entry.before), rows.decode(entry.model, entry.after)
    return any(before[name] != after[name] for name in (fields or set()) & before.keys())


def _in_words(moment: str | Happening) -> str:
    if isinstance(moment, str):
        return f'"{moment}"'
    what = wording.kind(moment.model).lower()
    return (
        f"the change of the {what}'s {wording.field(moment.model, moment.field)}"
        if moment.field
        else f"the {what}"
    )
