"""Which of the agent's changes a check or an allowance accounts for. What none does is a stray."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from apps.workplace.nature import nature_of
from graders import rows, schedules
from graders.evidence import Evidence
from graders.matching import Fit
from graders.netting import NetChange
from graders.rows import Key

EXISTENCE = ""
"""Stands beside field names for a row's being created or deleted."""


@dataclass
class Claims:
    evidence: Evidence
    held: dict[Key, set[str]] = field(default_factory=lambda: defaultdict(set))

    def __len__(self) -> int:
        return sum(len(names & aspects(self.evidence.changes[key])) for key, names in self.held.items())

    def add(self, other: "Claims") -> None:
        for key, names in other.held.items():
            self.held[key] |= names

    def unclaimed(self, change: NetChange) -> set[str]:
        return aspects(change) - self.held.get(change.key, set())

    def whole(self, key: Key) -> None:
        """Everything about a row and its parts."""
        if change := self.evidence.changes.get(key):
            self.held[key] |= aspects(change)
        for parts in self.evidence.parts.get(key, {}).values():
            for part in parts:
                self.whole(part.key)

    def deleted(self, key: Key) -> None:
        """A row's deletion, with that of its parts and the notices that go with it."""
        self.held[key].add(EXISTENCE)
        for parts in self.evidence.parts.get(key, {}).values():
            for part in parts:
                if part.op == "deleted":
                    self.deleted(part.key)
        self._incidentals(key)

    def fitted(self, key: Key, fit: Fit, free: Iterable[str] = (), *, new: bool) -> None:
        """What a fit vouches for. `free` names further fields and relations."""
        nature = nature_of(rows.model_of(key[0]))
        loose = {*free, *(nature.free if new else ())}
        if key in self.evidence.changes:
            made = {EXISTENCE, nature.part_of or EXISTENCE} if new else set()
            self.held[key] |= fit.fields | loose | made
        for relation, parts in self.evidence.parts.get(key, {}).items():
            for part in parts:
                if relation in fit.parts:
                    self._part(part, fit.parts[relation])
                elif relation in loose or relation in fit.fields & schedules.FIELDS:
                    self.whole(part.key)
        self._incidentals(key)

    def _part(self, part: NetChange, members: dict[int, set[str]]) -> None:
        if part.op == "deleted":
            self.deleted(part.key)
        elif part.pk in members:
            self.fitted(part.key, Fit(fields=members[part.pk]), new=part.op == "created")

    def _incidentals(self, key: Key) -> None:
        for parts in self.evidence.parts.get(key, {}).values():
            for part in parts:
                if part.nature.incidental and part.op == "created":
                    self.whole(part.key)


def aspects(change: NetChange) -> set[str]:
    """What there is to account for in a change."""
    return set(change.fields) | (set() if change.op == "changed" else {EXISTENCE})
