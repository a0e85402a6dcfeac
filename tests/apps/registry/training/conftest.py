"""An empty registry in this process, and made-up scores to fill it with."""

from datetime import UTC, datetime
from itertools import count

import pytest
from django.db import transaction

from apps.registry import models
from apps.registry.training import curriculum
from apps.server.wsgi import migrate_registry
from seeds import catalogue

_ids = count()


@pytest.fixture(scope="session")
def _migrated():
    migrate_registry()


@pytest.fixture(autouse=True)
def _registry(_migrated):
    with transaction.atomic():
        for model in (models.Score, models.Move, models.Placement, models.Lineage, models.Benchmark):
            model.objects.all().delete()
        models.Instance.objects.create(key="made-up", task="", version="", seed=0, document="")
        yield
        transaction.set_rollback(True)


@pytest.fixture
def add():
    """`add(task, passed, of)` stores so many scores, and lets their lineage think again."""

    def store(task, passed, of, *, seeds=1, **given):
        start = {"instance_id": "made-up", "options": {}, "step_limit": 1, "expires_at": datetime.now(UTC)}
        episodes = [models.Episode(id=f"{next(_ids):016x}", status="passed", **start) for _ in range(of)]
        usual = {
            "task": task,
            "version": catalogue.find(task).summary.version,
            "lineage": "main",
            "unseen": [],
        }
        usual |= {
            "checkpoint": "1",
            "purpose": "policy",
            "partition": "train",
            "mode": "tools",
            "judge": "none",
        }
        scores = []
        for n, episode in enumerate(models.Episode.objects.bulk_create(episodes)):
            outcome = {"status": "passed" if n < passed else "failed", "reward": float(n < passed)}
            fields = usual | outcome | {"seed": n % seeds, "instance": str(n % seeds)} | given
            scores.append(models.Score(episode=episode, **fields))
        models.Score.objects.bulk_create(scores, batch_size=5000)
        if scores[0].lineage:
            curriculum.reconsider(scores[0].lineage, task, scores[0].version)
        return scores

    return store
