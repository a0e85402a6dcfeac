"""What an episode's file holds beside the workplace. None of it is journalled, and none of it is a task."""

from django.db import models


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


class Served(models.Model):
    step = models.PositiveIntegerField()
    method = models.CharField(max_length=10)
    path = models.TextField()
    status = models.PositiveSmallIntegerField()
