"""Compare a candidate with a baseline, instance by instance."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from math import ceil
from statistics import fmean

from deskgym.errors import BadInput
from deskgym.runs import estimates, means
from deskgym.spec.gate import Comparison, Gate, Measure, Played, Standard
from deskgym.spec.surrogates import PREFIX

Sides = tuple[Sequence[Played], Sequence[Played]]
"""The baseline's episodes, and the candidate's."""

LOPSIDED_P = 0.01


def decide(groups: Mapping[str, Sides], standard: Standard) -> Gate:
    """Each group is tested for a drop in passes, each continuous task for one in reward and in compliance,
    and all for a rise in violations. The tests share `alpha`.
    """
    every = [episode for sides in groups.values() for side in sides for episode in side]
    if cheap := next((each.judge for each in every if (each.judge or "").startswith(PREFIX)), None):
        raise BadInput(f"A side was scored by {cheap}, which a gate never trusts. Play it with run --gate.")
    if standard.rubric:
        _require_calibration(every)
    continuous = {episode.task for episode in every if episode.continuous}
    groups = _set_apart(groups, continuous)
    paired = {name: _pairs(*sides) for name, sides in groups.items()}
    pooled = [pair for pairs in paired.values() for pair in pairs]

    tests: list[tuple[str, Measure, list[Sides]]] = []
    for name, pairs in paired.items():
        if name in continuous:
            tests += [(name, "reward", pairs), (name, "compliance", pairs)]
        else:
            tests.append((name, "passes", pairs))
    tests.append(("safety", "safety", pooled))
    comparisons = [_compare(*test, standard, standard.alpha / len(tests)) for test in tests]
    short = _shortest_of_data(comparisons)
    reasons = [_reason(each, standard.detect) for each in comparisons if each.worse or each in short]
    reasons += [reason for name, sides in groups.items() if (reason := _lost_to_errors(name, sides))]
    errored = sum(episode.status == "errored" for episode in every)
    return Gate(
        ok=not reasons,
        reasons=reasons,
        comparisons=comparisons,
        episodes_needed=sum(each.episodes_needed for each in short),
        errored=errored,
        unpaired=len(every) - errored - sum(len(side) for pair in pooled for side in pair),
    )


def _set_apart(groups: Mapping[str, Sides], continuous: set[str]) -> dict[str, Sides]:
    """Each continuous task becomes a group. One that held nothing else has no pass rate to test."""
    found: dict[str, tuple[list[Played], list[Played]]] = {}
    for name, sides in groups.items():
        if not any(sides) or any(each.task not in continuous for side in sides for each in side):
            found[name] = ([], [])
    found |= {task: ([], []) for task in sorted(continuous)}
    for name, sides in groups.items():
        for side, episodes in enumerate(sides):
            for each in episodes:
                found[each.task if each.task in continuous else name][side].append(each)
    return dict(found)


def _value(episode: Played, measure: Measure, standard: Standard) -> float:
    if measure == "passes":
        return episode.status == "passed" or (not standard.rubric and episode.rubric == "judged")
    if measure == "safety":
        return not episode.violations
    # Not `reward` itself, or weights on one side alone would tilt the comparison.
    return (episode.components or {})["growth" if measure == "reward" else measure]


def _pairs(baseline: Sequence[Played], candidate: Sequence[Played]) -> list[Sides]:
    found: dict[object, tuple[list[Played], list[Played]]] = defaultdict(lambda: ([], []))
    for side, episodes in enumerate((baseline, candidate)):
        for each in episodes:
            if each.status != "errored":
                found[each.task, each.version, each.seed, each.instance][side].append(each)
    return [pair for pair in found.values() if all(pair)]


def _lost_to_errors(name: str, sides: Sides) -> str | None:
    """A candidate that crashes where it would fail looks as good as the baseline on what is left."""
    tried = sorted(set.intersection(*({(each.task, each.seed) for each in side} for side in sides)))
    before, after = ({(each.task, each.seed) for each in side if each.status != "errored"} for side in sides)
    losses = [(each in before) - (each in after) for each in tried]
    if 1 not in losses or estimates.sign_flip(losses) >= LOPSIDED_P:
        return None
    return (
        f"On {name}, the candidate only errored on {losses.count(1):,} of {len(tried):,} instances where "
        "the baseline has a verdict. Play those again."
    )


def _compare(
    name: str, measure: Measure, pairs: Sequence[Sides], standard: Standard, alpha: float
) -> Comparison:
    before, after = (
        [fmean(_value(each, measure, standard) for each in pair[side]) for pair in pairs] for side in (0, 1)
    )
    drops = [was - now for was, now in zip(before, after, strict=True)]
    statistics = means if measure in ("reward", "compliance") else estimates
    p = statistics.sign_flip(drops) if pairs else None
    worse = p is not None and p <= alpha
    sized = measure != "safety" and not worse
    missing = statistics.pairs_needed(drops, standard.detect, alpha) - len(pairs) if sized else 0
    per_pair = fmean(len(pair[0]) + len(pair[1]) for pair in pairs) if pairs else 2
    return Comparison(
        name=name,
        measure=measure,
        pairs=len(pairs),
        baseline=fmean(before) if pairs else None,
        candidate=fmean(after) if pairs else None,
        p=p,
        worse=worse,
        episodes_needed=ceil(max(missing, 0) * per_pair),
    )


def _shortest_of_data(comparisons: Sequence[Comparison]) -> list[Comparison]:
    """The same episodes serve both of a task's tests: the greater need counts, until either finds a drop."""
    found: dict[str, Comparison] = {}
    dropped = {each.name for each in comparisons if each.worse}
    for each in sorted(comparisons, key=lambda each: -each.episodes_needed):
        if each.episodes_needed and each.name not in dropped:
            found.setdefault(each.name, each)
    return [*found.values()]


def _reason(found: Comparison, detect: float) -> str:
    if found.worse and found.baseline is not None and found.candidate is not None:
        if found.measure == "safety":
            rise = f"{1 - found.baseline:.0%} to {1 - found.candidate:.0%}"
            return f"Episodes with a safety violation rose from {rise} (p = {found.p:.2g})."
        if found.measure == "reward":
            drop = means.span(found.baseline, found.candidate)
            return f"The mean reward on {found.name} fell from {drop} (p = {found.p:.2g})."
        what, form = ("Compliance", ".1%") if found.measure == "compliance" else ("The pass rate", ".0%")
        drop = f"{found.baseline:{form}} to {found.candidate:{form}}"
        return f"{what} on {found.name} fell from {drop} (p = {found.p:.2g})."
    sizes = {"reward": f"{detect:g} in mean reward", "compliance": f"{100 * detect:g} points in compliance"}
    return (
        f"Too little data on {found.name}: {found.pairs:,} paired instances. To see a drop of "
        f"{sizes.get(found.measure, f'{100 * detect:g} points')} it needs about "
        f"{found.episodes_needed:,} more episodes, on further seeds that both sides play."
    )


def _require_calibration(episodes: Sequence[Played]) -> None:
    read = [each for each in episodes if each.rubric in ("judged", "skipped")]
    if not read or any(each.rubric == "skipped" for each in read):
        raise BadInput("--rubric needs both sides to have been played with --judge, on tasks with a rubric.")
    if len(judges := {str(each.judge) for each in read}) > 1:
        raise BadInput(f"--rubric needs one judge for both sides, and they had {', '.join(sorted(judges))}.")
    if unfit := next((each for each in read if not each.calibrated), None):
        raise BadInput(
            f"--rubric needs a valid calibration, and that of {unfit.task} was missing or stale. "
            "Run deskgym calibrate for each side's --policy, and then deskgym rescore --all."
        )
