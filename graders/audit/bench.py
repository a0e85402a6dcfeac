"""Where probes are tried: the task's opening state, to which each returns."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count

from django.db import IntegrityError, transaction
from django.utils import timezone

from apps.workplace.models import Staff
from apps.workplace.transactions import WORLD, state, writing
from deskgym.spec import Entry, Task, Verdict
from deskgym.spec.audit import Probe
from deskgym.spec.control import Request
from graders import wording
from graders.evidence import Evidence
from graders.grade import grade
from graders.netting import NetChange
from graders.rows import Key


@dataclass(frozen=True)
class Variant:
    """An episode: `before` acts on the database, `entries` are played, and `after` acts on the result."""

    entries: Sequence[Entry]
    before: Callable[[], object] = lambda: None
    after: Callable[[], object] = lambda: None
    requests: Sequence[Request] | None = None


@dataclass(frozen=True)
class Trial:
    """A probe to run. With several variants, one of which should fail, it holds if any does."""

    name: str
    should_pass: bool
    variants: Sequence[Variant]


@dataclass
class Bench:
    task: Task
    work: Sequence[Entry]
    """The reference's journal, after the setup."""
    requests: Sequence[Request]
    play: Callable[[Sequence[Entry]], None]
    read: Callable[[], list[Entry]]
    _ids: Iterator[int] = field(default_factory=lambda: count(1))

    @cached_property
    def persona(self) -> Staff:
        return Staff.objects.get(pk=self.task.persona)

    @cached_property
    def changes(self) -> list[NetChange]:
        """What the reference did that counts. All of it is taken to be necessary."""
        with self.reached(Variant(self.work)) as evidence:
            shown = {(change.model, change.pk) for change in grade(evidence).changes}
            return [
                change for change in evidence.changes.values() if change.key in shown or not change.harmless
            ]

    @cached_property
    def titles(self) -> dict[Key, str]:
        changes = self.changes
        with self.reached(Variant(self.work)):
            return {change.key: wording.row(change) for change in changes}

    def new_id(self) -> int:
        """Below every drawn id, so it is free."""
        return next(self._ids)

    @contextmanager
    def reached(self, variant: Variant) -> Iterator[Evidence]:
        with timezone.override(self.persona.tzinfo), writing("agent"), transaction.atomic(using=WORLD):
            variant.before()
            self.play(variant.entries)
            current = state()
            current.now, current.batch = max([current.now, *(e.at for e in variant.entries)]), 10**9
            current.save(update_fields=["now", "batch"])
            variant.after()
            yield Evidence(
                self.task, self.read(), self.requests if variant.requests is None else variant.requests
            )
            transaction.set_rollback(True, using=WORLD)

    def verdict(self, variant: Variant) -> Verdict | None:
        """None for a state that the database itself refuses."""
        try:
            with self.reached(variant) as evidence:
                return grade(evidence)
        except IntegrityError:
            return None

    def run(self, trial: Trial) -> Probe:
        verdicts = (self.verdict(variant) for variant in trial.variants)
        failure = next((each for each in verdicts if each is None or not each.passed), True)
        passed, hole = failure is True, ""
        if passed and not trial.should_pass:
            hole = "The grader passes it."
        elif not passed and trial.should_pass:
            reasons = (
                [text for mark, text in failure.lines() if mark != "ok"]
                if isinstance(failure, Verdict)
                else []
            )
            hole = f"The grader fails it. {' '.join(reasons)}".strip()
        task = self.task
        return Probe(
            task=task.id,
            seed=task.seed,
            probe=trial.name,
            should_pass=trial.should_pass,
            passed=passed,
            hole=hole,
        )
