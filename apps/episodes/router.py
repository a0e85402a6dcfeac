"""Keep the world's tables in the bound file, and everything else in the registry."""

from typing import Any

from django.conf import settings
from django.db.models import Model

from apps.workplace.transactions import WORLD

WORLD_LABELS = frozenset(name.removeprefix("apps.") for name in settings.WORLD_APPS)


class WorldRouter:
    def db_for_read(self, model: type[Model], **hints: Any) -> str:
        return WORLD if model._meta.app_label in WORLD_LABELS else "default"

    db_for_write = db_for_read

    def allow_migrate(self, db: str, app_label: str, **hints: Any) -> bool:
        return (db == WORLD) == (app_label in WORLD_LABELS)
