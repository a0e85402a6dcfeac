"""The Celery application: `celery --app apps.server.celery worker`."""

import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "apps.server.settings.control")
_BROKER = os.environ.get("DESKGYM_BROKER_URL")

app = Celery("deskgym", broker=_BROKER or "memory://", backend=_BROKER, include=["apps.registry.jobs"])
app.conf.update(task_always_eager=not _BROKER, result_expires=3600, worker_prefetch_multiplier=1)
app.set_default()
