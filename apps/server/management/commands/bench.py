"""The server's half of `deskgym bench`."""

import json
from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand

from apps.server.benchmarks import growth, resets
from apps.server.benchmarks.sample import Sample
from apps.server.wsgi import migrate_registry, spare_the_collector

BENCHMARKS = {
    each.__name__: each
    for each in (resets.reset, resets.reset_floor, growth.grade_growth, growth.page_growth)
}


class Command(BaseCommand):
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("names", nargs="+", choices=list(BENCHMARKS))
        parser.add_argument("--tasks", type=int, required=True)
        parser.add_argument("--growth", type=int, required=True)

    def handle(self, *args: Any, **options: Any) -> str:
        migrate_registry()
        sample, measured = Sample.of(options["tasks"], options["growth"]), {}
        spare_the_collector()
        for name in options["names"]:
            self.stderr.write(f"Measuring {name}. {BENCHMARKS[name].__doc__}", style_func=str)
            measured[name] = BENCHMARKS[name](sample)
        return json.dumps(measured)
