"""Writes docs/families.md."""

from typing import Any

from django.core.management import BaseCommand

from seeds.catalogue import catalogue

HEADING = """\
# Task families

Made by `python manage.py list_families > docs/families.md`.

| Id | Tier | Does | Tags |
|---|---|---|---|
"""


class Command(BaseCommand):
    help = "Print the task families as Markdown."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> str:
        tasks = [family.summary for family in catalogue().values()]
        return HEADING + "".join(
            f"| `{t.id}` | {t.tier} | {t.title} | {', '.join(t.tags)} |\n" for t in tasks
        )
