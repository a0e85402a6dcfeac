"""What outlives an episode's file."""

from django.db import models


class Run(models.Model):
    id = models.CharField(primary_key=True, max_length=16)
    agent = models.CharField(max_length=200)
    checkpoint = models.CharField(max_length=200, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)


class Instance(models.Model):
    """A concrete task, exactly as its episodes were given it. It never changes."""

    key = models.CharField(primary_key=True, max_length=64)
    task = models.CharField(max_length=200, db_index=True)
    version = models.CharField(max_length=32)
    seed = models.PositiveIntegerField()
    document = models.TextField()


class Episode(models.Model):
    id = models.CharField(primary_key=True, max_length=16)
    instance = models.ForeignKey(Instance, models.PROTECT, related_name="episodes")
    run = models.ForeignKey(Run, models.PROTECT, null=True, related_name="episodes")
    forked_from = models.ForeignKey("self", models.SET_NULL, null=True, related_name="forks")
    checkpoint = models.CharField(max_length=200, blank=True)
    options = models.JSONField(help_text="The request that started it.")
    origin = models.CharField(max_length=300, help_text="The world port that serves it.")
    ticket = models.CharField(max_length=64)
    zone = models.CharField(max_length=60)
    step_limit = models.PositiveIntegerField()
    started_at = models.DateTimeField(auto_now_add=True)
    expires_at = models.DateTimeField(help_text="No earlier than this: each sign of life puts it off.")

    earned = models.FloatField(default=0, help_text="The sum of the step rewards so far.")

    status = models.CharField(max_length=10, default="live")
    ending = models.CharField(max_length=20, blank=True)
    ended_at = models.DateTimeField(null=True)
    steps = models.PositiveIntegerField(default=0)
    reward = models.FloatField(null=True)
    rubric = models.CharField(max_length=12, blank=True, help_text="Skipped scores are kept apart by this.")
    verdict = models.JSONField(null=True)
    usage = models.JSONField(default=dict)

    class Meta:
        indexes = [models.Index(fields=["status", "expires_at"])]


class Criterion(models.Model):
    """One that some task's rubric has, so that labels can name it."""

    version = models.CharField(max_length=12, unique=True)
    document = models.JSONField()


class Opinion(models.Model):
    """A judge's answer, keyed by the judge, the criterion and the text."""

    key = models.CharField(primary_key=True, max_length=64)
    met = models.BooleanField()
    reason = models.TextField()


class Calibration(models.Model):
    """It holds for one judge, one version of a criterion and one release of the model under test."""

    judge = models.CharField(max_length=220)
    criterion = models.CharField(max_length=60, db_index=True)
    version = models.CharField(max_length=12)
    policy = models.CharField(max_length=200)
    standing = models.CharField(max_length=10)
    figures = models.JSONField()
    measured_at = models.DateTimeField(auto_now_add=True)
