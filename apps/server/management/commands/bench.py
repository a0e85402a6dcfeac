"""The server's half of `deskgym bench`."""

import json
from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand

from apps.server.benchmarks import BENCHMARKS
from apps.server.wsgi import migrate_registry


class Command(BaseCommand):
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("names", nargs="+", choices=list(BENCHMARKS))

    def handle(self, *args: Any, **options: Any) -> str:
        migrate_registry()
        measured = {}
        for name in options["names"]:
            self.stderr.write(f"Measuring {name}. {BENCHMARKS[name].__doc__}", style_func=str)
            measured[name] = BENCHMARKS[name]()
        return json.dumps(measured)
