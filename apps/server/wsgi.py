"""The two WSGI applications. Each runs in processes of its own, with settings of its own."""

import gc
import logging
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.core.wsgi import get_wsgi_application
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.urls import get_resolver
from filelock import FileLock

SWEEP_SECONDS = 1
REGISTRY_LABELS = ("registry", "importing", "studio", "sessions")


def world() -> WSGIHandler:
    application = _application("world")
    from apps.episodes import binding

    _repeat(binding.release_deleted, SWEEP_SECONDS)
    return application


def control() -> WSGIHandler:
    application = _application("control")
    from apps.registry import dispatching, reaper

    migrate_registry()
    _repeat(reaper.sweep, SWEEP_SECONDS)
    _repeat(dispatching.dispatch, SWEEP_SECONDS)
    _repeat(reaper.clear_leftovers, 600)
    return application


def migrate_registry() -> None:
    with FileLock(settings.HOME / "registry.lock"), _alone_among_nodes():
        executor = MigrationExecutor(connection)
        targets = [node for node in executor.loader.graph.leaf_nodes() if node[0] in REGISTRY_LABELS]
        if plan := executor.migration_plan(targets):
            executor.migrate(targets, plan)


@contextmanager
def _alone_among_nodes() -> Iterator[None]:
    """Nodes that share PostgreSQL share no lock file."""
    if connection.vendor != "postgresql":
        yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(hashtext('deskgym'))")
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(hashtext('deskgym'))")


def _application(side: str) -> WSGIHandler:
    os.environ["DJANGO_SETTINGS_MODULE"] = f"apps.server.settings.{side}"
    application = get_wsgi_application()
    # Import the views now, so that a broken one stops the start and the first request is not slow.
    get_resolver().check()
    spare_the_collector()
    return application


def spare_the_collector() -> None:
    """What is loaded by now lives for ever, so collections need not walk it."""
    gc.freeze()
    gc.set_threshold(20_000)


def _repeat(job: Callable[[], None], seconds: float) -> None:
    def loop() -> None:
        while True:
            try:
                job()
            except Exception:
                logging.getLogger(__name__).exception("Clean-up failed, and will be tried again.")
                # The registry may have been restarted.
                connection.close()
            time.sleep(seconds)

    threading.Thread(target=loop, name=job.__name__, daemon=True).start()
