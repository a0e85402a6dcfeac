"""Generates families on many seeds, and names errors, ties, wrong tiers and guesses that work."""

import gc
from collections import Counter
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from seeds.catalogue import UnknownTask, matching
from seeds.survey import survey


class Command(BaseCommand):
    help = "Generate families on many seeds, and test that guessing does no better than chance."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("patterns", nargs="*")
        parser.add_argument("--seeds", type=int, default=200, help="How many, from 0.")

    def handle(self, *args: Any, patterns: list[str], seeds: int, **options: Any) -> None:
        try:
            families = matching(patterns)
        except UnknownTask as error:
            raise CommandError(error, returncode=2) from None
        gc.freeze()
        gc.set_threshold(20_000)
        tries, hits, chances, faulty = Counter[str](), Counter[str](), dict[str, float](), 0
        for family in families:
            found = survey(family, range(seeds))
            problems = list(found.problems())
            faulty += bool(problems)
            self.stdout.write("\n      ".join([f"{'no' if problems else 'ok'}    {family.id}", *problems]))
            for (habit, _), outcomes in found.guesses.items():
                tries[habit] += len(outcomes)
                hits[habit] += sum(hit for hit, _ in outcomes)
                chances[habit] = chances.get(habit, 0) + sum(chance for _, chance in outcomes)
        for habit, count in tries.items():
            rates = f"{hits[habit] / count:.1%} of {count:,} choices; chance {chances[habit] / count:.1%}"
            self.stdout.write(f"Taking {habit}: right in {rates}.")
        if faulty:
            raise CommandError(f"{faulty} of {len(families)} families have problems.")
