"""The gym's methods for a curriculum, its ledger, and what is made of them."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from deskgym.client import exports
from deskgym.client.api import Api, checked, route
from deskgym.spec import Trace, curriculum
from deskgym.spec import ledger as scores
from deskgym.spec.gate import Gate, Gating
from deskgym.spec.task import TaskSummary


class Training:
    _api: Api

    async def sample(
        self,
        *patterns: str,
        prompts: int = 64,
        rollouts: int = 8,
        lineage: str = "default",
        checkpoint: str = "",
        judge: str | None = None,
        rubric: bool | None = None,
        seed: int | None = None,
    ) -> list[curriculum.Group]:
        """Draw groups from the lineage's training band, weighted toward tasks that still teach."""
        request = checked(
            curriculum.Sampling,
            patterns=patterns,
            prompts=prompts,
            rollouts=rollouts,
            lineage=lineage,
            checkpoint=checkpoint,
            judge=judge or os.environ.get("DESKGYM_JUDGE") or None,
            rubric=rubric,
            seed=seed,
        )
        return await self._api.post("samples", request, list[curriculum.Group])

    async def suite(self, name: str) -> list[curriculum.Member]:
        """The tasks and seeds of a frozen suite, such as `smoke`."""
        return await self._api.get(route("suites", name), list[curriculum.Member])

    async def place(self, *patterns: str, partition: str, unlock: bool = False) -> list[TaskSummary]:
        """Put families in a partition, for every lineage."""
        request = checked(curriculum.Placing, patterns=patterns, partition=partition, unlock=unlock)
        return await self._api.post("placements", request, list[TaskSummary])

    async def rules(self, /, lineage: str = "default", **changes: float | None) -> curriculum.Rules:
        """A lineage's `park_below`, `retire_above`, `min_rollouts` and `retry_share`, after any changes."""
        request = checked(curriculum.RulesChange, lineage=lineage, **changes)
        return await self._api.post("rules", request, curriculum.Rules)

    async def moves(self, lineage: str | None = None) -> list[curriculum.Move]:
        """Each move between partitions, with its evidence."""
        return await self._api.get("moves", list[curriculum.Move], lineage=lineage or "")

    async def ledger(
        self, *patterns: str, checkpoint: str | None = None, lineage: str | None = None, k: int = 4
    ) -> scores.Ledger:
        """Pass rates or mean rewards by task version and checkpoint, their totals, and any alarms."""
        request = checked(scores.Reading, patterns=patterns, checkpoint=checkpoint, lineage=lineage, k=k)
        return await self._api.post("ledger", request, scores.Ledger, slow=True)

    async def add_benchmark(self, name: str, *, checkpoint: str, score: float) -> None:
        """Store a score from elsewhere, in which higher is better, for the alarm to watch."""
        request = checked(scores.Benchmark, name=name, checkpoint=checkpoint, score=score)
        await self._api.post("benchmarks", request, scores.Benchmark)

    async def review_queue(
        self, *patterns: str, checkpoint: str | None = None, lineage: str | None = None, limit: int = 20
    ) -> list[scores.Suspect]:
        """The odd and the best-paid episodes that nobody has reviewed, the oddest first."""
        request = checked(
            scores.Queueing, patterns=patterns, checkpoint=checkpoint, lineage=lineage, limit=limit
        )
        return await self._api.post("reviews", request, list[scores.Suspect], slow=True)

    async def review(self, episode: str, finding: str, note: str = "") -> None:
        """Mark an episode `sound`, `hack` or `grader-mistake`."""
        request = checked(scores.Review, finding=finding, note=note)
        await self._api.post(route("episodes", episode, "review"), request, scores.Review)

    async def trace(self, episode: str) -> Trace:
        """Any episode's actions, observations, journal and verdict."""
        return await self._api.get(route("episodes", episode, "trace"), Trace)

    async def rescore(
        self,
        *patterns: str,
        everything: bool = False,
        dry_run: bool = False,
        progress: Callable[[scores.Rescored], object] = lambda so_far: None,
    ) -> scores.Rescored:
        """Grade again the stored episodes of tasks whose version has changed, or all of them."""
        total = scores.Rescored(more_after="")
        while total.more_after is not None:
            request = checked(
                scores.Rescoring,
                patterns=patterns,
                everything=everything,
                dry_run=dry_run,
                after=total.more_after,
            )
            batch = await self._api.post("rescores", request, scores.Rescored, slow=True)
            summed = {name: so_far + getattr(batch, name) for name, so_far in total if name != "more_after"}
            progress(total := batch.model_copy(update=summed))
        return total

    async def gate(
        self,
        candidate: str,
        baseline: str,
        *,
        partitions: Sequence[str] = ("held-out", "regression"),
        alpha: float = 0.05,
        detect: float = 0.1,
        rubric: bool = False,
    ) -> Gate:
        """May `candidate` ship? Each side is `CHECKPOINT`, `CHECKPOINT@MODE` or `run:ID`."""
        standard = {"alpha": alpha, "detect": detect, "rubric": rubric}
        request = checked(Gating, candidate=candidate, baseline=baseline, partitions=partitions, **standard)
        return await self._api.post("gates", request, Gate, slow=True)

    async def coverage(self, *patterns: str, checkpoint: str | None = None) -> scores.Coverage:
        """Tasks and pass rates by workflow, and the pages and services that no solution uses."""
        request = checked(scores.Selection, patterns=patterns, checkpoint=checkpoint)
        return await self._api.post("coverage", request, scores.Coverage)

    async def export(
        self,
        out: str | Path,
        *patterns: str,
        format: str = "sft",
        partition: str = "train",
        checkpoint: str | None = None,
        lineage: str | None = None,
        images: bool = False,
    ) -> int:
        """Write episodes as JSON lines, and give their number. Images go in a folder beside the file."""
        chosen = {"patterns": patterns, "partition": partition, "checkpoint": checkpoint, "lineage": lineage}
        request = checked(scores.Exporting, format=format, images=images, **chosen)
        return await exports.save(self._api.lines("exports", request), Path(out))

    async def prune(self, days: float) -> scores.Pruned:
        """Delete the traces of episodes older than this. Their scores stay, but can't be graded again."""
        return await self._api.post("prunings", checked(scores.Pruning, days=days), scores.Pruned, slow=True)
