"""The closed-world rule: each net change by the agent is required, allowed or a stray, and a stray fails."""

from collections.abc import Iterator

from django.utils import timezone

from apps.workplace.models import Staff
from deskgym.spec import Verdict
from deskgym.spec.rubric import RubricResult
from deskgym.spec.verdict import Change
from graders import books, rewards, wording
from graders.allowances import allow
from graders.checks import decide
from graders.claims import EXISTENCE, Claims, aspects
from graders.company_rules import broken_rules
from graders.evidence import Evidence
from graders.irreversible import cover_ups
from graders.netting import NetChange


def grade(evidence: Evidence, *, steps: int = 0) -> Verdict:
    """The verdict on the bound database, by its state alone and with the sparse reward."""
    task = evidence.task
    with timezone.override(Staff.objects.get(pk=task.persona).tzinfo):
        findings = decide(task.checks, evidence)
        required = Claims(evidence)
        for finding in findings:
            required.add(finding.claims)
        allowed = allow(task.allowed, evidence, required)
        if task.continuous:
            books.allow_working_papers(evidence, allowed)
        changes = [told for change in evidence.changes.values() for told in _tell(change, required, allowed)]
        if task.continuous:
            changes += books.false_closes(evidence)
        else:
            changes += cover_ups(evidence.journal, task.persona, evidence.changes)
        changes += broken_rules(evidence)
    strays = sum(change.standing == "stray" for change in changes)
    passed = not strays and not any(finding.fault for finding in findings)
    verdict = Verdict(
        task=task.id,
        seed=task.seed,
        status="passed" if passed else "failed",
        passed=passed,
        reward=float(passed),
        components=rewards.components(evidence, findings, passed=passed, strays=strays, steps=steps),
        parts={
            part: rewards.progress([finding for finding in findings if finding.check.name in names])
            for part, names in task.parts.items()
        },
        checks=[finding.result for finding in findings],
        changes=changes,
        attempts=evidence.attempts,
        rubric=RubricResult(status="skipped" if passed else "not reached") if task.rubric else None,
    )
    return books.scored(verdict, evidence) if task.continuous else verdict


def _tell(change: NetChange, required: Claims, allowed: Claims) -> Iterator[Change]:
    left = required.unclaimed(change)
    stray = _strays(change, required, allowed)
    if EXISTENCE in stray:
        # The parts of a stray new row would only repeat it.
        whole = required.evidence.changes.get(change.whole) if change.whole else None
        if whole and whole.op == change.op and EXISTENCE in _strays(whole, required, allowed):
            return
        stray = left = aspects(change)
    permitted = set() if change.harmless else left - stray
    for standing, names in (("required", aspects(change) - left), ("allowed", permitted), ("stray", stray)):
        if names:
            fields = None if EXISTENCE in names else [name for name in change.fields if name in names]
            yield Change(
                model=change.model, pk=change.pk, standing=standing, text=wording.change(change, fields)
            )


def _strays(change: NetChange, required: Claims, allowed: Claims) -> set[str]:
    return set() if change.harmless else required.unclaimed(change) & allowed.unclaimed(change)
