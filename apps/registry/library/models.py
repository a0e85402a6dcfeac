"""Published tasks, and the drafts that become them."""

from django.db import models


class StoredTask(models.Model):
    """One edition of a task. It never changes, and the highest number is the task as it stands."""

    task = models.CharField(max_length=200)
    number = models.PositiveIntegerField()
    document = models.TextField()
    listed = models.BooleanField(default=True, help_text="A draft is stored unlisted while it is audited.")
    by = models.CharField(max_length=200, blank=True)
    origin = models.CharField(max_length=200, blank=True, help_text="The imported case that it covers.")
    at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["task", "number"], name="one_edition_a_number")]


class Draft(models.Model):
    id = models.CharField(primary_key=True, max_length=16)
    by = models.CharField(max_length=200)
    title = models.CharField(max_length=200, blank=True)
    origin = models.CharField(max_length=200, blank=True)
    source = models.CharField(max_length=200, blank=True, help_text="The task that it was made from.")
    edits = models.PositiveIntegerField(null=True, help_text="The edition of its source that it follows.")
    document = models.TextField()
    proof = models.TextField(blank=True)
    changed_at = models.DateTimeField(auto_now=True)


class KnownMiss(models.Model):
    """An episode that must not pass. It is a near miss of every task that is set in its scene."""

    episode = models.OneToOneField("registry.Episode", models.PROTECT, primary_key=True, related_name="miss")
    scene = models.CharField(max_length=16, db_index=True)
    document = models.TextField()
    by = models.CharField(max_length=200, blank=True)
