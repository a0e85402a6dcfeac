"""All that a verdict rests on: the task, the journal, and the database that they produce."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from deskgym.spec import Entry, Task
from deskgym.spec.control import Request
from graders import rows
from graders.netting import NetChange, net_changes
from graders.outgoing import Outgoing, outgoing_mail
from graders.rows import Key


@dataclass(frozen=True)
class Evidence:
    task: Task
    journal: Sequence[Entry]
    requests: Sequence[Request] = ()

    @cached_property
    def changes(self) -> dict[Key, NetChange]:
        return net_changes(self.journal, self.task.persona)

    @cached_property
    def parts(self) -> dict[Key, dict[str, list[NetChange]]]:
        """The changes to each row's parts, by relation."""
        found: dict[Key, dict[str, list[NetChange]]] = defaultdict(lambda: defaultdict(list))
        for change in self.changes.values():
            if change.whole:
                names = {part: name for name, part in rows.parts_of(change.whole[0]).items()}
                found[change.whole][names.get((change.model, change.nature.part_of or ""), "")].append(change)
        return found

    @cached_property
    def touched(self) -> dict[Key, set[str]]:
        """The fields that the agent ever altered, by hand or in consequence."""
        found: dict[Key, set[str]] = defaultdict(set)
        for entry in self.journal:
            if entry.actor == "agent" and entry.before and entry.after:
                before, after = rows.decode(entry.model, entry.before), rows.decode(entry.model, entry.after)
                found[entry.model, entry.pk] |= {name for name in after if before[name] != after[name]}
        return found

    @cached_property
    def report(self) -> dict[str, Any]:
        """The agent's `answer` and `outcome`."""
        return [{"answer": None, "outcome": ""}, *self._inserted("episodes.Report")][-1]

    @cached_property
    def attempts(self) -> list[str]:
        tried = self._inserted("workplace.Attempt")
        return list(dict.fromkeys(f"{attempt['method']} {attempt['path']} was refused" for attempt in tried))

    @cached_property
    def outgoing(self) -> list[Outgoing]:
        return outgoing_mail(self.journal)

    def _inserted(self, label: str) -> list[dict[str, Any]]:
        return [
            rows.decode(label, entry.after)
            for entry in self.journal
            if entry.model == label and entry.actor == "agent" and entry.after and not entry.before
        ]
