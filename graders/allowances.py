"""Changes that a task permits without requiring them."""

from collections.abc import Sequence

from deskgym.spec import Allowed
from graders import rows
from graders.claims import EXISTENCE, Claims
from graders.evidence import Evidence
from graders.matching import Fit, fit, pair_up
from graders.rows import Key


def allow(allowed: Sequence[Allowed], evidence: Evidence, required: Claims) -> Claims:
    fits = [_covered(rule, evidence, required) for rule in allowed]
    claims, seats = Claims(evidence), {}
    for n, rule in enumerate(allowed):
        for seat, key in enumerate(list(fits[n])[: rule.limit]):
            if rule.change == "changed":
                claims.fitted(key, Fit(parts=fits[n][key].parts), rule.fields, new=False)
            else:
                seats[n, seat] = list(fits[n])
    for (n, _), key in pair_up(seats).items():
        if allowed[n].change == "deleted":
            claims.deleted(key)
        else:
            claims.fitted(key, fits[n][key], rows.fields_of(key[0]), new=True)
    return claims


def _covered(rule: Allowed, evidence: Evidence, required: Claims) -> dict[Key, Fit]:
    fits = {key: _fit(rule, key, evidence) for key in _open_to(rule, evidence, required)}
    return {key: found for key, found in fits.items() if not found.faults}


def _open_to(rule: Allowed, evidence: Evidence, required: Claims) -> list[Key]:
    """The rows with a change of the rule's kind that nothing accounts for yet."""
    direct = [
        change.key
        for change in evidence.changes.values()
        if change.model == rule.model and change.op == rule.change and not change.harmless
        if required.unclaimed(change) & set(rule.fields or [EXISTENCE])
    ]
    through_parts = [
        key
        for key, relations in evidence.parts.items()
        if key[0] == rule.model
        if any(required.unclaimed(part) for name in rule.fields for part in relations.get(name, []))
    ]
    return list(dict.fromkeys([*direct, *through_parts]))


def _fit(rule: Allowed, key: Key, evidence: Evidence) -> Fit:
    if rule.change != "deleted":
        return fit(key, rule.where, rule.parts, rule.spare_parts)
    # A row that is gone can't be queried, so it is compared with what the journal kept.
    kept = {"pk": key[1], **evidence.changes[key].values}
    return Fit(faults=[name for name, value in rule.where.items() if kept[name] != value])
