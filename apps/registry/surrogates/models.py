"""Surrogates, what they have learned from, and the times that they stepped aside."""

from django.db import models


class Surrogate(models.Model):
    name = models.CharField(primary_key=True, max_length=60)
    source = models.CharField(max_length=10)
    judge = models.CharField(max_length=200)
    share = models.FloatField()
    threshold = models.FloatField()
    secret = models.CharField(max_length=64, help_text="Decides which texts are checked. It is never shown.")


class Head(models.Model):
    """A surrogate's part for one wording of one criterion, which earns and loses its place alone."""

    surrogate = models.ForeignKey(Surrogate, models.CASCADE, related_name="heads")
    criterion = models.CharField(max_length=60)
    version = models.CharField(max_length=12)

    fit = models.PositiveIntegerField(default=0)
    stint = models.PositiveIntegerField(default=0, help_text="How many times it has begun to score.")
    weights = models.TextField(blank=True, help_text="JSON.")
    digest = models.CharField(max_length=64, blank=True, help_text="Of the weights. Blank while it is aside.")
    reason = models.TextField(default="It has not been fitted yet.")
    held_back = models.JSONField(null=True)
    due = models.IntegerField(default=20, help_text="Labels still to come before it is fitted again.")

    since = models.BigIntegerField(default=0, help_text="Examples after this one came after its last drift.")
    doubted = models.BooleanField(null=True, help_text="The kind of text that it last drifted on.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["surrogate", "criterion", "version"], name="one_head")]


class Example(models.Model):
    """A text with its real label, or waiting for it. It keeps the text, so that it outlives the trace."""

    head = models.ForeignKey(Head, models.CASCADE, related_name="examples")
    mark = models.CharField(max_length=64)
    text = models.TextField()
    met = models.BooleanField(null=True)

    episode = models.CharField(max_length=16, blank=True, help_text="Blank if it came in a file.")
    lineage = models.CharField(max_length=200, blank=True)
    checkpoint = models.CharField(max_length=200, blank=True)
    stint = models.PositiveIntegerField(null=True, help_text="Of a check: when the head made its guess.")
    guess = models.BooleanField(null=True)

    class Meta:
        indexes = [models.Index(fields=["head", "stint", "met"])]
        constraints = [models.UniqueConstraint(fields=["head", "mark"], name="one_example")]


class Drift(models.Model):
    head = models.ForeignKey(Head, models.CASCADE, related_name="drifts")
    lineage = models.CharField(max_length=200, blank=True)
    before = models.CharField(max_length=200, blank=True)
    after = models.CharField(max_length=200, blank=True)
    text = models.TextField()
    at = models.DateTimeField(auto_now_add=True)
    cleared = models.BooleanField(default=False, help_text="Someone fitted it since, and it was scoring.")
