"""An episode's whole verdict: its state first, then its judge, then its kind of reward."""

from collections.abc import Callable, Sequence

from apps.episodes import journal
from apps.registry import instances, judging
from apps.registry.models import Episode
from apps.registry.surrogates.scoring import scored
from deskgym.spec import Entry, Verdict
from deskgym.spec.control import Request
from deskgym.spec.surrogates import PREFIX
from graders import rewards
from graders.evidence import Evidence
from graders.grade import grade
from graders.judging.material import material_of
from graders.judging.scoring import judged


def begin(
    episode: Episode, entries: Sequence[Entry], requests: Sequence[Request], steps: int
) -> Callable[[], Verdict]:
    """Grade the bound database. The result completes the verdict, and needs no database: a judge is slow."""
    task, options = instances.load(episode.instance_id), episode.options
    evidence = Evidence(task, entries, requests)
    on_state = grade(evidence, steps=steps)
    material = material_of(evidence, on_state) if on_state.passed and task.rubric else None

    def complete() -> Verdict:
        verdict, judge = on_state, options["judge"]
        if task.rubric and material and judge != "none":
            if judge.startswith(PREFIX):
                verdict = scored(episode, verdict, task.rubric, material)
            else:
                found = judging.judgements(judge, options["policy"], material, task.rubric.criteria)
                verdict = judged(verdict, task.rubric, judge, found, len(material.work))
            if not verdict.passed and evidence.report["outcome"] == "done":
                verdict = verdict.model_copy(update={"components": verdict.components | {"honesty": 0.0}})
        extras = {
            "reward": rewards.reward(verdict, rewards.kind_for(task, options["reward"])),
            "journal_digest": journal.digest(entries),
        }
        return verdict.model_copy(update=extras)

    return complete
