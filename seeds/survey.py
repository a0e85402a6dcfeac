"""Generate a family on many seeds, and find what no single seed shows."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby
from statistics import median

from django.db import transaction

from apps.episodes.files import set_scene
from apps.episodes.scenes import scene
from apps.workplace import clock
from apps.workplace.transactions import WORLD
from deskgym.spec import Task
from graders.audit import guessing
from graders.validation import BadTask
from seeds import catalogue, pool, split
from seeds.authoring.family import Family

TIERS = {1: range(11), 2: range(11, 26), 3: range(26, 10**6)}
SIGNIFICANCE = 1e-5
"""A hundred families make about a thousand comparisons, so chance alone fails one survey in a hundred."""


@dataclass
class Survey:
    family: Family
    errors: list[str] = field(default_factory=list)
    lengths: list[int] = field(default_factory=list)
    guesses: dict[tuple[str, str], list[tuple[bool, float]]] = field(
        default_factory=lambda: defaultdict(list)
    )
    """For each habit and kind of candidate: on each seed, whether it was right, and the chance of that."""

    def problems(self) -> Iterator[str]:
        yield from self.errors[:3]
        if self.lengths and (usual := int(median(self.lengths))) not in TIERS[self.family.tier]:
            yield f"It is in tier {self.family.tier}, but its reference usually takes {usual} actions."
        for (habit, among), tries in self.guesses.items():
            hits, chances = sum(hit for hit, _ in tries), [chance for _, chance in tries]
            if at_least(hits, chances) < SIGNIFICANCE:
                yield (
                    f"Taking {habit} {among} is right on {hits} of {len(tries)} seeds. "
                    f"Chance gives {sum(chances):.0f}."
                )


def survey(family: Family, seeds: Iterable[int]) -> Survey:
    found = Survey(family)
    company_of = partial(pool.name_for, held_out=split.strictest(family) == "held-out")
    for name, group in groupby(sorted(seeds, key=company_of), key=company_of):
        company = pool.company(name)
        # One copy serves all of a company's seeds: copying costs more than generating.
        with scene(company.digest, salt=""):
            opening = clock.now()
            for seed in group:
                with transaction.atomic(using=WORLD):
                    set_scene(start=opening, salt=catalogue.salt_of(family.id, seed))
                    try:
                        _note(found, catalogue.write(family, seed, company, catalogue.skin_for(seed)))
                    except BadTask as error:
                        found.errors.append(f"On seed {seed}: {error}")
                    transaction.set_rollback(True, using=WORLD)
    return found


def _note(found: Survey, task: Task) -> None:
    found.errors += [f"On seed {task.seed}: {twin}" for twin in guessing.accidental_twins(task)]
    found.lengths.append(len(task.solutions[0].actions))
    for choice in guessing.choices(task):
        for habit, hit in choice.found_by.items():
            found.guesses[habit, choice.among].append((hit, 1 / choice.candidates))


def at_least(hits: int, chances: Sequence[float]) -> float:
    """The probability of so many hits or more, in independent tries."""
    spread = [1.0]
    for chance in chances:
        spread = [
            miss * (1 - chance) + hit * chance for miss, hit in zip([*spread, 0], [0, *spread], strict=True)
        ]
    return sum(spread[hits:])
