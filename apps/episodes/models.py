"""What an episode's file holds beside the workplace. None of it tells of the task."""

from django.db import models

from apps.workplace.models import Row
from apps.workplace.nature import ALWAYS, Nature


class Report(Row):
    """What the agent said as it finished. It is a row, so that the journal is all the evidence there is."""

    answer = models.JSONField(null=True)
    outcome = models.CharField(max_length=10, blank=True)

    nature = Nature(harmless=ALWAYS)


class Header(models.Model):
    """One row."""

    secret = models.CharField(max_length=64)
    page_token = models.CharField(max_length=64)
    persona = models.BigIntegerField()
    skin = models.CharField(max_length=20)
    mode = models.CharField(max_length=10)
    request_limit = models.PositiveIntegerField()
    requests = models.PositiveIntegerField(default=0)
    seen = models.FloatField(default=0, help_text="Real time of the last request, which renews the lease.")


class Step(models.Model):
    """An action and what followed it. Kept here while the episode lives, so that a fork carries it."""

    number = models.PositiveIntegerField()
    counted = models.BooleanField()
    document = models.TextField()


class Served(models.Model):
    step = models.PositiveIntegerField()
    method = models.CharField(max_length=10)
    path = models.TextField()
    status = models.PositiveSmallIntegerField()
    services = models.JSONField(default=list)
