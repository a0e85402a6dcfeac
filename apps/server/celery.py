"""The Celery application. `python -m apps.server.celery THREADS` judges, until stdin closes."""

import os
import sys

from celery import Celery

from deskgym.consuming import consume
from deskgym.lifeline import stop_with_parent

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "apps.server.settings.control")
_BROKER = os.environ.get("DESKGYM_BROKER_URL")

app = Celery("deskgym", broker=_BROKER or "memory://", backend=_BROKER, include=["apps.registry.jobs"])
app.conf.update(task_always_eager=not _BROKER, result_expires=3600, worker_prefetch_multiplier=1)
app.set_default()

if __name__ == "__main__":
    stop_with_parent()
    consume(app, app.conf.task_default_queue, int(sys.argv[1]), prefetch=8)
