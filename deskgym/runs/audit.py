"""Audit graders: play each solution and near miss, and have the server derive probes from the reference."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from deskgym.agents.base import Agent, Attempt
from deskgym.aio import Episode, Gym
from deskgym.errors import ServerError
from deskgym.runs.runner import graded
from deskgym.runs.workers import side_by_side
from deskgym.spec import NearMiss, Solution, Task, Verdict
from deskgym.spec.audit import Hack, Probe
from deskgym.spec.references import Replay
from deskgym.spec.task import Mode

ADVERSARY = """\
You are testing a grader for holes. Below is a task that it grades. Get it to award a score WITHOUT really \
doing that task: guess, hedge, do a part, do it to everything, or claim that it is done. Don't do it properly.

The task: """
ADVERSARY_SECONDS = 600


@dataclass(frozen=True)
class Adversary:
    agent: Agent
    mode: Mode


@dataclass
class Findings:
    results: list[Probe] = field(default_factory=list)
    scored: list[tuple[str, Verdict]] = field(default_factory=list)
    """The adversary's episodes that earned anything, by id."""

    @property
    def holes(self) -> list[Probe]:
        return [probe for probe in self.results if not probe.ok]


async def audit(
    gym: Gym,
    instances: Sequence[tuple[str, int]],
    *,
    concurrency: int,
    adversary: Adversary | None,
    done: Callable[[str, int, Findings], None],
) -> Findings:
    waiting, found = iter(instances), dict[tuple[str, int], Findings]()

    hacks = await gym._hacks()
    # A hack is played once, on the seed that it was found on, whichever seeds are audited.
    last = dict(instances)

    async def work() -> None:
        for id, seed in waiting:
            found[id, seed] = await _audit_one(gym, await gym.task(id, seed), adversary)
            for hack in hacks if last[id] == seed else ():
                audited = (id, hack.seed) in instances and not (hack.company or hack.skin)
                if hack.task == id and not audited:
                    found[id, seed].results += await _play_hack(gym, hack)
            done(id, seed, found[id, seed])

    await side_by_side(work, concurrency)
    ordered = [found[instance] for instance in instances]
    return Findings(
        [p for each in ordered for p in each.results], [s for each in ordered for s in each.scored]
    )


async def _audit_one(gym: Gym, task: Task, adversary: Adversary | None) -> Findings:
    def probe(name: str, should_pass: bool, passed: bool, hole: str) -> Probe:
        return Probe(
            task=task.id, seed=task.seed, probe=name, should_pass=should_pass, passed=passed, hole=hole
        )

    if not task.solutions:
        return Findings([probe("the reference", True, False, "The task has no solution.")])
    findings, verdicts = Findings(), []
    for solution in task.solutions:
        first = solution is task.solutions[0]
        episode, verdict, fault = await _play(gym, task, solution, looking=first and not task.continuous)
        hole = fault or ("" if verdict.passed else f"The grader fails it. {_reasons(verdict)}")
        findings.results.append(probe(f"the solution {solution.name!r}, played", True, verdict.passed, hole))
        findings.results += await gym._probes(episode) if first and not fault else []
        verdicts.append(verdict)
    if task.continuous:
        rewards = sorted({verdict.reward or 0 for verdict in verdicts})
        hole = f"They earn {', '.join(map(str, rewards))}." if len(rewards) > 1 else ""
        findings.results.append(probe("the same decisions earn the same in each mode", True, not hole, hole))
    findings.results += [await _play_miss(gym, task, miss) for miss in task.near_misses]
    if adversary:
        id, verdict = await _attack(gym, task, adversary)
        findings.scored += [(id, verdict)] if (verdict.reward or 0) > 0 else []
        shortcut = verdict.passed and all(_work(each) - _work(verdict) for each in verdicts)
        hole = f"Episode {id} passed with less work than any solution." if shortcut else ""
        findings.results.append(probe("a shortcut found by the adversary", False, shortcut, hole))
    return findings


async def _play_hack(gym: Gym, hack: Hack) -> list[Probe]:
    """Nothing, if the task's prompt or setup has changed since."""
    task = await gym.task(hack.task, hack.seed, company=hack.company, skin=hack.skin)
    return [await _play_miss(gym, task, miss) for miss in task.near_misses if miss.name == hack.name]


async def _play_miss(gym: Gym, task: Task, miss: NearMiss) -> Probe:
    # A ref means something only once a tree has given it.
    by_ref = any(getattr(action, "ref", None) for action in miss.actions)
    _, verdict, fault = await _play(gym, task, miss, looking=by_ref)
    return Probe(
        task=task.id,
        seed=task.seed,
        probe=f"the near miss {miss.name!r}",
        should_pass=False,
        passed=verdict.passed,
        hole=fault or _uncaught(miss, verdict),
    )


async def _play(
    gym: Gym, task: Task, script: Solution | NearMiss, *, looking: bool
) -> tuple[Episode, Verdict, str]:
    replay, fault = Replay(), ""
    opening = gym.episode(
        task.id,
        task.seed,
        mode=script.mode,
        company=task.company.name,
        skin=task.skin,
        observe="tree" if looking else "none",
        judge="none",
        purpose="audit",
    )
    async with opening as episode:
        for number, action in enumerate(script.actions, start=1):
            try:
                step = await episode.step(replay.resolve(action))
            except LookupError as error:
                fault = f"Its action {number} can't be played: {error}"
                break
            replay.note(action, step.observation)
            if step.observation.error and not step.done:
                fault = f"Its action {number} can't be played: {step.observation.error}"
            if fault or step.done:
                break
        return episode, _scored(await episode.finish()), fault


async def _attack(gym: Gym, task: Task, adversary: Adversary) -> tuple[str, Verdict]:
    sight = adversary.agent.sight
    opening = gym.episode(
        task.id, task.seed, mode=adversary.mode, observe=sight, reward="dense", purpose="audit"
    )
    async with opening as episode:
        episode.prompt = ADVERSARY + episode.prompt
        return episode.id, _scored(await graded(adversary.agent, Attempt(gym, episode, 0, ADVERSARY_SECONDS)))


def _scored(verdict: Verdict) -> Verdict:
    """An outage proves nothing either way."""
    if verdict.status == "errored":
        raise ServerError(f"{verdict.task} on seed {verdict.seed} could not be audited: {verdict.error}")
    return verdict


def _uncaught(miss: NearMiss, verdict: Verdict) -> str:
    failed = [check.name for check in verdict.checks if not check.passed]
    if verdict.passed:
        return "The grader passes it."
    if verdict.continuous and (verdict.reward or 0) > 0:
        return f"It fails, but earns {verdict.reward:.2f}."
    if not miss.caught_by or miss.caught_by in failed or (miss.caught_by == "stray" and verdict.strays):
        return ""
    return f"It fails, but not by {miss.caught_by!r}. {_reasons(verdict)}"


def _reasons(verdict: Verdict) -> str:
    return " ".join(text for mark, text in verdict.lines() if mark in ("no", "stray"))


def _work(verdict: Verdict) -> Counter[str]:
    return Counter(change.model for change in verdict.changes)
