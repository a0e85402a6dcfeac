"""Made-up runs and scores, for pages that only count them."""

import secrets
from datetime import UTC, datetime, timedelta

from apps.registry import models
from seeds import catalogue

TRAIN, OTHER, HELD_OUT = "crm.new-mobile", "crm.new-account", "calendar.find-a-room"


def forget_all():
    """Other tests' servers share this registry. The test's transaction brings their rows back."""
    for model in (models.Score, models.Move, models.Placement, models.Lineage, models.Calibration):
        model.objects.all().delete()
    models.Episode.objects.update(run=None, status="errored", ended_at=None)


def new_run(agent="openai:model", **fields):
    return models.Run.objects.create(id=secrets.token_hex(8), agent=agent, **fields)


def score(task, passed, failed, *, errored=0, live=0, run=None, ago=timedelta(), **given):
    version, at = catalogue.find(task).summary.version, datetime.now(UTC) - ago
    instance, _ = models.Instance.objects.get_or_create(key=task, task=task, version=version, seed=0)
    partition = given.pop("partition", "held-out" if task == HELD_OUT else "train")
    usual = {
        "checkpoint": "step-1",
        "lineage": "main",
        "purpose": "policy",
        "mode": "browser",
        "judge": "none",
    }
    start = {"options": {}, "step_limit": 1, "expires_at": at + timedelta(days=99), "ended_at": at}
    statuses = ["passed"] * passed + ["failed"] * failed + ["errored"] * errored + ["live"] * live
    episodes = models.Episode.objects.bulk_create(
        models.Episode(
            id=secrets.token_hex(8), instance=instance, run=run, partition=partition, status=s, **start
        )
        for s in statuses
    )
    known = {"task": task, "version": version, "seed": 0, "partition": partition, "unseen": []}
    models.Score.objects.bulk_create(
        models.Score(
            episode=each, status=each.status, **{"reward": each.status == "passed"} | known | usual | given
        )
        for each in episodes
        if each.status != "live"
    )


def earn(task, rewards, **given):
    """Scores of a continuous task, each on an instance of its own."""
    for number, reward in enumerate(rewards):
        own = {"reward": reward, "instance": str(number), "components": {"profit": 1000 * reward}}
        score(task, int(reward > 0), int(reward <= 0), continuous=True, **own | given)
        instance, _ = models.Instance.objects.get_or_create(key=f"{task} {number}", task=task, seed=number)
        newest = models.Episode.objects.filter(scores=models.Score.objects.latest("id"))
        newest.update(reward=reward, instance=instance)
