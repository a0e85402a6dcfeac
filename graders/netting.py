"""Reduce the journal to the agent's net changes, field by field. A corrected slip leaves nothing."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from django.utils import timezone

from apps.workplace import clock
from apps.workplace.nature import ALWAYS, Nature, nature_of
from deskgym.spec import Entry
from graders import rows
from graders.rows import Key, Values


@dataclass(frozen=True)
class NetChange:
    model: str
    pk: int
    op: Literal["created", "changed", "deleted"]
    fields: dict[str, tuple[Any, Any]]
    """Old and new values. For a new row: the fields that are not at their default."""
    values: Values
    """The row as it last stood."""
    last: Entry
    """The agent's last entry that altered it."""
    harmless: bool = False

    @property
    def key(self) -> Key:
        return self.model, self.pk

    @property
    def nature(self) -> Nature:
        return nature_of(rows.model_of(self.model))

    @property
    def whole(self) -> Key | None:
        """The row that this one is a part of."""
        link = self.nature.part_of
        return rows.linked(self.model, link, self.values) if link else None


@dataclass
class _History:
    """One row's entries, folded in order."""

    label: str
    persona: int
    values: Values = field(default_factory=dict)
    base: Values = field(default_factory=dict)
    """For each field that the agent set: what it held before, or its default."""
    last: Entry | None = None
    inserted_by: Entry | None = None
    gone: bool = False

    def add(self, entry: Entry) -> None:
        before = rows.decode(self.label, entry.before) if entry.before else None
        after = rows.decode(self.label, entry.after) if entry.after else None
        self.values, self.gone = after or before or {}, after is None
        if before is None:
            self.inserted_by, before = entry, self._defaults(entry)
        altered = [name for name in rows.judged_fields(self.label) if after and before[name] != after[name]]
        if is_deliberate(entry):
            self.base = {name: before[name] for name in altered} | self.base
            if altered or entry.before is None or after is None:
                self.last = entry
        elif after is None:
            self.last = None
        else:
            # Someone else's later write stands in place of the agent's.
            self.base = {name: value for name, value in self.base.items() if name not in altered}

    def net(self, pk: int) -> NetChange | None:
        if self.last is None:
            return None
        nature = nature_of(rows.model_of(self.label))
        fields = {
            name: (old, self.values[name]) for name, old in self.base.items() if old != self.values[name]
        }
        binned = nature.bin in fields and fields[nature.bin][0] is None
        change = NetChange(
            self.label, pk, "changed", fields, self.values, self.last, nature.harmless is ALWAYS
        )
        if self.gone or binned:
            own = self.inserted_by is not None and self.inserted_by.actor == "agent"
            return None if own else replace(change, op="deleted", fields={}, values=self.values | self.base)
        if self.inserted_by and is_deliberate(self.inserted_by):
            return replace(change, op="created", harmless=rows.holds(nature.harmless, self.values))
        return change if fields else None

    def _defaults(self, entry: Entry) -> Values:
        own = nature_of(rows.model_of(self.label)).own
        moments = {clock.now: entry.at, clock.today: timezone.localdate(entry.at)}
        return {
            name: self.persona if name in own else moments.get(field.default) or rows.default_of(field)
            for name, field in rows.fields_of(self.label).items()
        }


def is_deliberate(entry: Entry) -> bool:
    return entry.actor == "agent" and not entry.derived


def net_changes(journal: Iterable[Entry], persona: int) -> dict[Key, NetChange]:
    histories: dict[Key, _History] = {}
    for entry in journal:
        key = (entry.model, entry.pk)
        if key in histories or entry.actor == "agent":
            histories.setdefault(key, _History(entry.model, persona)).add(entry)
    changes = {key: change for key, history in histories.items() if (change := history.net(key[1]))}
    _cancel_replacements(changes)

    def withdrawn(key: Key) -> bool:
        """The agent made this row and then binned it."""
        history = histories.get(key)
        made = history is not None and history.inserted_by is not None and is_deliberate(history.inserted_by)
        return made and key not in changes

    def harmless(change: NetChange) -> bool:
        whole = changes.get(change.whole) if change.whole else None
        return change.harmless or (whole is not None and whole.op == "created" and harmless(whole))

    return {
        key: replace(change, harmless=harmless(change))
        for key, change in changes.items()
        if not (change.op == "created" and change.whole and withdrawn(change.whole))
    }


def _cancel_replacements(changes: dict[Key, NetChange]) -> None:
    """A row that was removed and added again under the same natural key is one row, changed or not."""
    removed: dict[tuple[Any, ...], list[NetChange]] = defaultdict(list)

    def identity(change: NetChange) -> tuple[Any, ...]:
        return (change.model, *(change.values[name] for name in change.nature.key))

    for change in changes.values():
        if change.op == "deleted" and change.nature.key:
            removed[identity(change)].append(change)
    for new in [change for change in changes.values() if change.op == "created"]:
        if removed.get(identity(new)):
            old = removed[identity(new)].pop()
            pairs = {name: (old.values[name], new.values[name]) for name in rows.judged_fields(new.model)}
            del changes[old.key], changes[new.key]
            if fields := {name: pair for name, pair in pairs.items() if pair[0] != pair[1]}:
                changes[new.key] = replace(new, op="changed", fields=fields)
