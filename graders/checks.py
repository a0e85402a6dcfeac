"""Decide each check, so that no new row satisfies two of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, product
from urllib.parse import parse_qsl, urlsplit

from deskgym.spec.checks import (
    Answer,
    AnyOf,
    Before,
    Changed,
    Check,
    Created,
    Deadline,
    Deleted,
    Goal,
    State,
    Visited,
    Withheld,
)
from deskgym.spec.verdict import CheckResult
from graders import answers, disclosure, rows, timing, wording
from graders.claims import Claims
from graders.evidence import Evidence
from graders.matching import Fit, field_of, fields_behind, fit, live, narrowed, pair_up
from graders.netting import NetChange
from graders.rows import incidental_parts

MAX_COMBINATIONS = 64

Simple = Created | Changed | Deleted | State | Answer | Visited | Before | Deadline | Withheld


@dataclass
class Finding:
    check: Check
    fault: str | None
    claims: Claims
    share: float = 0
    """How much of an unmet group of checks is met."""

    @property
    def progress(self) -> float:
        return self.share if self.fault else 1

    @property
    def breach(self) -> bool:
        """Something happened that must not, as opposed to something that has not happened yet."""
        forbids = isinstance(self.check, Withheld) or (isinstance(self.check, State) and not self.check.count)
        return forbids and self.fault is not None

    @property
    def result(self) -> CheckResult:
        return CheckResult(name=self.check.name, passed=self.fault is None, detail=self.fault or "")


def decide(checks: Sequence[Check], evidence: Evidence) -> list[Finding]:
    """One finding for each check, by the choice of alternatives that suits the agent's work best."""
    choices = [list(_choices(check, evidence)) for check in checks]
    outcomes = [
        _decide_all(checks, chosen, evidence) for chosen in islice(product(*choices), MAX_COMBINATIONS)
    ]
    return max(outcomes, key=_merit)


def _merit(findings: list[Finding]) -> tuple[int, int]:
    return sum(finding.fault is None for finding in findings), sum(
        len(finding.claims) for finding in findings
    )


def _choices(check: Check, evidence: Evidence) -> Iterator[list[Simple]]:
    """The ways in which a check could be met: those that hold, or else the one that comes closest."""
    if not isinstance(check, AnyOf):
        yield [check]
        return
    ways = [
        [simple for group in groups for simple in group]
        for option in check.options
        for groups in islice(product(*(_choices(inner, evidence) for inner in option)), MAX_COMBINATIONS)
    ]
    tried = [(way, _decide_simple(way, evidence)) for way in ways]
    tried.sort(key=lambda pair: _merit(pair[1]), reverse=True)
    yield from [way for way, findings in tried if not any(f.fault for f in findings)] or [tried[0][0]]


def _decide_all(checks: Sequence[Check], chosen: Sequence[list[Simple]], evidence: Evidence) -> list[Finding]:
    decided = iter(_decide_simple([simple for group in chosen for simple in group], evidence))
    findings = []
    for check, group in zip(checks, chosen, strict=True):
        inner = list(islice(decided, len(group)))
        finding = Finding(check, next((f.fault for f in inner if f.fault), None), Claims(evidence))
        goals = [part for part in inner if isinstance(part.check, Goal)]
        finding.share = sum(part.fault is None for part in goals) / (len(goals) + (len(goals) < len(inner)))
        for part in inner:
            finding.claims.add(part.claims)
        findings.append(finding)
    met = {finding.check.name: finding.claims for finding in findings if finding.fault is None}
    for finding in findings:
        if isinstance(finding.check, Before | Deadline):
            finding.fault = timing.fault(finding.check, met, evidence)
    return findings


def _decide_simple(checks: Sequence[Simple], evidence: Evidence) -> list[Finding]:
    fits = {n: _candidates(check, evidence) for n, check in enumerate(checks) if isinstance(check, Created)}
    paired = pair_up({n: [key for key, found in fits[n].items() if not found.faults] for n in fits})
    findings = []
    for n, check in enumerate(checks):
        claims, fault = Claims(evidence), None
        match check:
            case Created() if n in paired:
                claims.fitted(paired[n], fits[n][paired[n]], check.free, new=True)
            case Created():
                left = {key: found for key, found in fits[n].items() if key not in paired.values()}
                fault = _not_created(check, left, evidence)
            case Changed():
                fault = _changed(check, evidence, claims)
            case Deleted():
                fault = _deleted(check, evidence, claims)
            case State():
                fault = _state(check)
            case Answer():
                fault = answers.fault(check, evidence.report["answer"])
            case Visited():
                fault = _visited(check, evidence)
            case Withheld():
                fault = disclosure.withheld(check, evidence)
        findings.append(Finding(check, fault, claims))
    return findings


def _candidates(check: Created, evidence: Evidence) -> dict[rows.Key, Fit]:
    """The agent's new rows of the model, those with the fewest unasked-for fields first."""
    asked = {*map(field_of, check.values), *check.free}

    def surplus(change: NetChange) -> int:
        return len(change.fields.keys() - asked - set(change.nature.free))

    made = [c for c in evidence.changes.values() if c.model == check.model and c.op == "created"]
    return {
        c.key: fit(c.key, check.values, check.parts, check.spare_parts) for c in sorted(made, key=surplus)
    }


def _not_created(check: Created, left: dict[rows.Key, Fit], evidence: Evidence) -> str:
    if not left:
        return f"no {wording.kind(check.model).lower()} was created for this"
    nearest = min(left, key=lambda key: len(left[key].faults))
    return f"{wording.row(evidence.changes[nearest])} was created, but {'; '.join(left[nearest].faults)}"


def _changed(check: Changed, evidence: Evidence, claims: Claims) -> str | None:
    key = (check.model, check.pk)
    change = evidence.changes.get(key)
    if not live(check.model).filter(pk=check.pk).exists():
        deleted = change is not None and change.op == "deleted"
        return (
            f"{wording.row(change)} was deleted"
            if change and deleted
            else f"{wording.record(key)} is deleted"
        )
    found = fit(key, check.values, check.parts, check.spare_parts)
    asked = {*check.parts, *fields_behind(check.values)}
    if asked & {*evidence.parts.get(key, {}), *evidence.touched.get(key, set())} - incidental_parts(
        check.model
    ):
        claims.fitted(key, found, check.free, new=False)
    elif not found.faults:
        return f"{wording.record(key)} is like that, but not by the agent's doing"
    return f"{wording.record(key)}: {'; '.join(found.faults)}" if found.faults else None


def _deleted(check: Deleted, evidence: Evidence, claims: Claims) -> str | None:
    key = (check.model, check.pk)
    if key not in evidence.changes or evidence.changes[key].op != "deleted":
        return f"{wording.record(key)} was not deleted"
    claims.deleted(key)
    return None


def _state(check: State) -> str | None:
    count = narrowed(live(check.model), check.where).values("pk").distinct().count()
    plural = rows.model_of(check.model)._meta.verbose_name_plural
    return None if count == check.count else f"{count} {plural} match, where {check.count} should"


def _visited(check: Visited, evidence: Evidence) -> str | None:
    wanted = urlsplit(check.path)
    opened = [urlsplit(each.path) for each in evidence.requests if (each.method, each.status) == ("GET", 200)]
    same = (
        url.path == wanted.path and {*parse_qsl(wanted.query)} <= {*parse_qsl(url.query)} for url in opened
    )
    return None if any(same) else f"{check.path} was never opened"
