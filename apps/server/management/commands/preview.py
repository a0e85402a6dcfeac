"""Open the seeded workplace as each role, with no task and no grader."""

import signal
import threading
from argparse import ArgumentParser
from contextlib import ExitStack, suppress
from typing import Any

from django.core.management import BaseCommand

from apps.episodes.files import EpisodeFile
from apps.server.preview import as_world, serving
from apps.workplace.models import Staff
from apps.workplace.rights import Role
from seeds import pool


class Command(BaseCommand):
    help = "Serve a copy of a seeded company for each role, and print their sign-in URLs."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=0)
        parser.add_argument("--company", default=pool.name_for(0))
        parser.add_argument("--skin", default="harbor")

    def handle(self, *args: Any, **options: Any) -> None:
        digest = pool.company(options["company"]).digest
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with as_world(), serving(options["port"]) as origin, ExitStack() as files:
            for role in Role:
                file = EpisodeFile.copy_of(digest)
                files.callback(file.delete)
                with file.bound():
                    persona = Staff.objects.filter(role=role)[0].pk
                ticket = file.admit(
                    persona=persona, skin=options["skin"], mode="browser", request_limit=10**9
                )
                self.stdout.write(f"{role.value:<14} {origin}/enter/{ticket}")
            self.stdout.flush()
            with suppress(KeyboardInterrupt):
                threading.Event().wait()
